"""The routes of the bot's own guilds, application, gateway and commands."""

from benchmarks.fake_discord import payload_validation, payloads
from benchmarks.fake_discord.errors import ApiError, ErrorCode
from benchmarks.fake_discord.models import Json, generate_snowflake
from benchmarks.fake_discord.routes.registry import RequestContext, register_route


@register_route("GET /users/@me/guilds", None)
def list_guilds(call: RequestContext) -> list[Json]:
    after, bot_id = int(call.query.get("after", 0)), call.discord.bot.id
    return [
        {
            "id": str(guild.id),
            "name": guild.name,
            "permissions": str(
                guild.everyone_permissions | guild.granted_permissions.get(bot_id, 0)
            ),
        }
        for guild in call.discord.guilds.values()
        if guild.id > after and bot_id in guild.members
    ][: int(call.query["limit"])]


@register_route("GET /guilds/*")
def fetch_guild(call: RequestContext) -> Json:
    guild = payloads.build_guild(call.get_guild(), include_members=False)
    return {key: guild[key] for key in guild.keys() - {"members", "channels", "threads"}}


@register_route("GET /guilds/*/channels")
def list_channels(call: RequestContext) -> list[Json]:
    channels = call.get_guild().channels.values()
    return [payloads.build_channel(channel) for channel in channels if not channel.parent]


@register_route("GET /guilds/*/members/*")
def fetch_member(call: RequestContext) -> Json:
    """Fetch a guild member."""
    guild = call.get_guild()
    if (user := guild.members.get(int(call.args[1]))) is None:
        raise ApiError(ErrorCode.UNKNOWN_MEMBER)
    return payloads.build_member(guild, user)


@register_route("GET /users/@me", None)
def log_in(call: RequestContext) -> Json:
    """Return the bot's user."""
    return payloads.build_user(call.discord.bot)


@register_route("GET /oauth2/applications/@me", None)
@register_route("GET /applications/@me", None)
def application(call: RequestContext) -> Json:
    """Return the bot's application."""
    return payloads.build_application(call.discord.bot)


@register_route("GET /gateway/bot", None)
def find_gateway(call: RequestContext) -> Json:
    """Return the gateway URL, the shard count and the session start limit."""
    remaining = 1000 - call.discord.call_log.identify_count
    start_limit = {
        "total": 1000,
        "remaining": remaining,
        "reset_after": 3_600_000,
        "max_concurrency": 1,
    }
    discord = call.discord
    return {
        "url": discord.gateway_url,
        "shards": discord.shard_count,
        "session_start_limit": start_limit,
    }


@register_route("GET /applications/*/commands")
@register_route("GET /applications/*/guilds/*/commands")
def list_commands(call: RequestContext) -> list[Json]:
    """List the registered slash commands."""
    return list(call.discord.commands.get(_get_command_scope(call), {}).values())


@register_route("PUT /applications/*/commands")
@register_route("PUT /applications/*/guilds/*/commands")
def register_commands(call: RequestContext) -> list[Json]:
    """Replace the registered slash commands, keeping the IDs of existing ones."""
    payload_validation.check_commands(call.body)
    existing = call.discord.commands.get(_get_command_scope(call), {})
    defaults = {"application_id": call.args[0], "version": "1", "description": "", "type": 1}
    registered = {
        command["name"]: defaults
        | command
        | {"id": existing.get(command["name"], {}).get("id") or str(generate_snowflake())}
        for command in call.body
    }
    call.discord.commands[_get_command_scope(call)] = registered
    return list(registered.values())


def _get_command_scope(call: RequestContext) -> int | None:
    return int(call.args[1]) if len(call.args) == 2 else None
