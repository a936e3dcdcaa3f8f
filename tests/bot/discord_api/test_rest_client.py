"""Tests of `RestClient` and `MessageSender` against the fake server's validation."""

import pytest
from discord import InteractionResponseType

from benchmarks.fake_discord import Fault, Permission
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.rest_client import API_ERRORS
from bot.ui.components import build_container_screen, build_image, build_text, build_text_screen
from bot.ui.screen import Attachment

IMAGE = Attachment("chart.png", b"not really a picture")


def build_image_screen():
    return build_container_screen(build_image(IMAGE, "A chart"), files=[IMAGE])


async def test_message_pings_only_listed_users_even_after_edit(connected_bot):
    api, channel, ann = (
        connected_bot.bot.rest_client,
        connected_bot.channel,
        connected_bot.ann.user.id,
    )
    mentions = build_text(f"<@{ann}> <@1> <@&2> @everyone")
    message = await api.send_message(
        channel.id, build_container_screen(mentions, mentioned_user_ids=[ann]), "first"
    )
    await api.edit_message(channel.id, message, build_container_screen(mentions))
    assert [ping.target for ping in connected_bot.discord.call_log.pings] == [ann]


async def test_idempotency_key_posts_once_after_lost_response(connected_bot):
    api, channel = connected_bot.bot.rest_client, connected_bot.channel
    connected_bot.discord.faults.add_fault(Fault("reset", ["send"], after_effect=True))
    with pytest.raises(API_ERRORS) as error:
        await api.send_message(channel.id, build_text_screen("Hello"), "a long occasion " * 10)
    assert classify_error(error.value) is ApiErrorKind.TRANSIENT
    ids = [
        await api.send_message(channel.id, build_text_screen("Hello"), key)
        for key in ("a long occasion " * 10, "next")
    ]
    assert ids == list(channel.messages)


async def test_files_survive_retry_and_are_removed_by_next_edit(connected_bot):
    api, channel = connected_bot.bot.rest_client, connected_bot.channel
    connected_bot.discord.faults.add_fault(Fault(429, ["send"], seconds=0.01))
    message = channel.messages[await api.send_message(channel.id, build_image_screen(), "chart")]
    assert list(connected_bot.discord.messages.files.values()) == [IMAGE.data]
    await api.edit_message(channel.id, message.id, build_text_screen("No chart"))
    assert message.data["attachments"] == []


async def test_interaction_responses_carry_files_without_bot_token(connected_bot):
    async def send_responses(ctx):
        await ctx.send_ephemeral(build_image_screen())
        await ctx.send_ephemeral(build_image_screen())
        token = ctx.token
        await connected_bot.bot.rest_client.edit_with_token(
            token.value, build_text_screen("Edited"), token.followup_id
        )

    connected_bot.cog.script, call_log = send_responses, connected_bot.discord.call_log
    before = call_log.bot_token_calls
    first = (await connected_bot.ann.run_slash_command(connected_bot.channel, "script")).message
    second = await connected_bot.ann.wait_for_message(
        connected_bot.channel, lambda message: message.text == "Edited"
    )
    assert (len(first.data["attachments"]), second.ephemeral_recipient) == (
        1,
        connected_bot.ann.user,
    )
    assert (call_log.bot_token_calls, call_log.rejected) == (before, [])


@pytest.mark.parametrize("fault_type", ["reset", 429, 500])
@pytest.mark.parametrize("after_effect", [False, True])
async def test_failed_initial_response_is_posted_once_and_returns_id(
    connected_bot, fault_type, after_effect
):
    ids = []

    async def post_greeting(ctx):
        ids.append(await ctx.send_public(build_text_screen("Hello")))

    connected_bot.cog.script = post_greeting
    connected_bot.discord.faults.add_fault(
        Fault(fault_type, ["callback"], after_effect=after_effect, seconds=0.01)
    )
    connected_bot.discord.faults.add_fault(Fault("reset", ["token_edit"]))
    await connected_bot.ann.run_slash_command(connected_bot.channel, "script")
    assert await connected_bot.discord.wait_until(lambda: ids) == list(
        connected_bot.channel.messages
    )


@pytest.mark.parametrize("fault_type", ["reset", 429, 500])
async def test_failed_direct_response_is_retried_once(connected_bot, fault_type):
    async def send_deferral(ctx):
        await ctx.defer_response()

    connected_bot.cog.script = send_deferral
    connected_bot.discord.faults.add_fault(Fault(fault_type, ["callback"], seconds=0.01))
    response = await connected_bot.ann.run_slash_command(connected_bot.channel, "script")
    assert response.is_answered
    assert connected_bot.discord.call_log.calls["callback"] == 2


async def test_rejected_direct_response_raises_without_retry(connected_bot):
    with pytest.raises(API_ERRORS) as error:
        await connected_bot.bot.rest_client.send_initial_response(
            "1", "expired", InteractionResponseType.message_update, build_text_screen("a")
        )
    assert classify_error(error.value) is ApiErrorKind.TOKEN_EXPIRED
    assert connected_bot.discord.call_log.calls["callback"] == 1


async def test_classify_error_distinguishes_rejections(connected_bot):
    api, channel = connected_bot.bot.rest_client, connected_bot.channel

    async def get_error_kind(request):
        with pytest.raises(API_ERRORS) as error:
            await request
        return classify_error(error.value)

    assert (
        await get_error_kind(api.edit_message(channel.id, 1, build_text_screen("a")))
        is ApiErrorKind.MESSAGE_GONE
    )
    assert (
        await get_error_kind(api.send_message(1, build_text_screen("a"), "1"))
        is ApiErrorKind.CHANNEL_GONE
    )
    assert (
        await get_error_kind(api.send_message(channel.id, build_text_screen("a" * 4001), "2"))
        is ApiErrorKind.INVALID_REQUEST
    )
    assert (
        await get_error_kind(api.edit_with_token("old", build_text_screen("a")))
        is ApiErrorKind.TOKEN_EXPIRED
    )
    thread = await api.create_thread(channel.id, "A long name " * 20, 60)
    connected_bot.discord.update_thread(
        connected_bot.discord.channels[thread], archived=True, locked=True
    )
    assert (
        await get_error_kind(api.send_message(thread, build_text_screen("a"), "3"))
        is ApiErrorKind.THREAD_CLOSED
    )
    connected_bot.discord.deny_permissions(channel, Permission.SEND_MESSAGES)
    assert (
        await get_error_kind(api.send_message(channel.id, build_text_screen("a"), "4"))
        is ApiErrorKind.FORBIDDEN
    )


async def test_send_dm_opens_channel_once_and_tries_closed_dms_once(connected_bot):
    ann, call_log = connected_bot.ann, connected_bot.discord.call_log
    await connected_bot.bot.user_settings.upsert_settings(ann.user.id, reminders=True)
    sent = [
        await connected_bot.bot.message_sender.send_dm(ann.user.id, build_text_screen("Hi"), str(n))
        for n in range(2)
    ]
    ann.user.accepts_dms = False
    sent += [
        await connected_bot.bot.message_sender.send_dm(ann.user.id, build_text_screen("Hi"), str(n))
        for n in range(2, 5)
    ]
    assert sent == [True, True, False, False, False]
    assert (call_log.calls["open_dm"], len(call_log.rejected), len(ann.dm.messages)) == (1, 1, 2)
