"""The routes that an interaction token authorizes."""

from benchmarks.fake_discord.messages import MessageInput
from benchmarks.fake_discord.models import Json
from benchmarks.fake_discord.routes.registry import RequestContext, register_route


@register_route("POST /interactions/*/*/callback", None)
def callback(call: RequestContext) -> Json | None:
    """Handle an interaction's initial response."""
    draft = MessageInput(call.body.get("data") or {}, call.files)
    interaction = call.discord.interactions.handle_response(call.args[1], call.body, draft)
    if call.query.get("with_response", "").lower() not in ("1", "true"):
        return None
    summary: Json = {"id": str(interaction.id), "type": interaction.type}
    resource = {"type": call.body["type"]}
    if message := interaction.original:
        summary["response_message_id"] = str(message.id)
        summary["response_message_loading"] = message.is_loading
        summary["response_message_ephemeral"] = message.ephemeral_recipient is not None
        resource["message"] = message.data
    return {"interaction": summary, "resource": resource}


@register_route("POST /webhooks/*/*", "token")
def follow_up(call: RequestContext) -> Json:
    """Send a follow-up message, or complete a deferred response."""
    discord, draft = call.discord, MessageInput(call.body, call.files)
    interaction = discord.interactions.authorize_token(call.args[1])
    if interaction.original and interaction.original.is_loading:
        return discord.messages.edit_message(interaction.original, draft).data
    discord.limiter.consume_quota("follow_up", interaction.channel.id, "shared")
    message = discord.messages.create_message(
        interaction.channel, discord.bot, draft, interaction.user
    )
    discord.follow_ups[message] = interaction
    return message.data


@register_route("GET /webhooks/*/*/messages/*", "token")
def token_fetch(call: RequestContext) -> Json:
    """Fetch a message with an interaction token."""
    return call.get_webhook_message().data


@register_route("PATCH /webhooks/*/*/messages/*", "token")
def token_edit(call: RequestContext) -> Json:
    """Edit a message with an interaction token."""
    discord, message = call.discord, call.get_webhook_message()
    if discord.limits.shared_edit_limit:
        discord.limiter.consume_quota("follow_up", message.channel.id, "shared")
    return discord.messages.edit_message(message, MessageInput(call.body, call.files)).data


@register_route("DELETE /webhooks/*/*/messages/*", "token")
def token_delete(call: RequestContext) -> None:
    """Delete a message with an interaction token."""
    call.discord.messages.delete_message(call.get_webhook_message())
