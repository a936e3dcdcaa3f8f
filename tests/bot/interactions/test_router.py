import asyncio

import pytest

from benchmarks.fake_discord import Fault
from bot.core.errors import UserFacingError
from bot.interactions import router
from bot.interactions.command_tree import RoutedCommandTree
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_text_screen,
)
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from engine.game import RuleViolationError
from tests.bot.counter_game import SCRIPT

ORIGINAL_REGISTER = RoutedCommandTree.sync_if_changed
BUTTON_SCREEN = build_container_screen(build_action_row(build_button("Go", SCRIPT())))


@pytest.fixture
async def public_message(connected_bot):
    return connected_bot.channel.messages[
        await connected_bot.bot.rest_client.send_message(
            connected_bot.channel.id, BUTTON_SCREEN, "button"
        )
    ]


@pytest.fixture
def short_defer_timeout(connected_bot, monkeypatch):
    monkeypatch.setattr(router, "AUTO_DEFER_SECONDS", 0.01)


def respond_after_deferral(wire, respond):
    async def handle_interaction(ctx):
        await wire.discord.wait_until(lambda: ctx.is_answered)
        await respond(ctx)

    wire.cog.script = handle_interaction


def wait_for_text(wire, expected_text):
    return wire.ann.wait_for_message(wire.channel, lambda message: expected_text in message.text)


@pytest.mark.parametrize(
    ("error", "expected_text", "is_logged"),
    [
        (UserFacingError("Not now."), "Not now.", False),
        (RuleViolationError("no_seat"), "out of date", False),
        (KeyError("inside"), "went wrong", True),
    ],
)
async def test_handler_error_gets_ephemeral_response(
    connected_bot, public_message, caplog, error, expected_text, is_logged
):
    async def raise_error(_ctx):
        raise error

    connected_bot.cog.script = raise_error
    for interaction in (
        connected_bot.ann.click_component(public_message, SCRIPT()),
        connected_bot.ann.run_slash_command(connected_bot.channel, "script"),
    ):
        message = (await interaction).message
        assert (expected_text in message.text, message.ephemeral_recipient) == (
            True,
            connected_bot.ann.user,
        )
        assert "inside" not in message.text
    assert ("inside" in caplog.text) == is_logged


async def test_deferred_command_edits_its_placeholder(connected_bot, short_defer_timeout):
    respond_after_deferral(
        connected_bot, lambda ctx: ctx.send_ephemeral(build_text_screen("At last"))
    )
    reply = await connected_bot.ann.run_slash_command(connected_bot.channel, "script")
    assert await wait_for_text(connected_bot, "At last") is reply.message


@pytest.mark.parametrize("method_name", ["update_message", "send_ephemeral", "show_screen"])
async def test_deferred_click_edits_public_message_only_on_update(
    connected_bot, public_message, short_defer_timeout, method_name
):
    respond_after_deferral(
        connected_bot, lambda ctx: getattr(ctx, method_name)(build_text_screen("At last"))
    )
    await connected_bot.ann.click_component(public_message, SCRIPT())
    message = await wait_for_text(connected_bot, "At last")
    assert (message is public_message, message.ephemeral_recipient is None) == (
        method_name == "update_message",
    ) * 2


async def test_modal_after_deferral_sends_error_message(
    connected_bot, public_message, short_defer_timeout
):
    modal = build_modal(
        "Late", SCRIPT(), build_modal_field("Name", build_text_input("name", max_length=5))
    )
    respond_after_deferral(connected_bot, lambda ctx: ctx.send_modal(modal))
    await connected_bot.ann.click_component(public_message, SCRIPT())
    await wait_for_text(connected_bot, "took too long")
    assert not connected_bot.discord.call_log.rejected


async def test_modal_submission_cannot_open_modal(connected_bot, public_message):
    modal = build_modal(
        "Again", SCRIPT(), build_modal_field("Name", build_text_input("name", max_length=5))
    )
    connected_bot.cog.script = lambda ctx: ctx.send_modal(modal)
    reply = await connected_bot.ann.submit_modal(
        await connected_bot.ann.click_component(public_message, SCRIPT()), {}
    )
    assert "out of date" in reply.message.text


async def test_defer_is_skipped_while_response_is_in_flight(connected_bot, public_message):
    done = asyncio.Event()

    async def send_and_defer(ctx):
        await asyncio.gather(ctx.send_ephemeral(build_text_screen("First")), ctx.defer_response())
        done.set()

    connected_bot.cog.script = send_and_defer
    connected_bot.discord.faults.add_fault(Fault("slow", ["callback"], seconds=0.05))
    assert (
        await connected_bot.ann.click_component(public_message, SCRIPT())
    ).message.text == "First"
    await done.wait()
    assert connected_bot.discord.call_log.calls["callback"] == 1


async def test_update_succeeds_after_deferral_with_lost_response(
    connected_bot, public_message, short_defer_timeout
):
    respond_after_deferral(
        connected_bot, lambda ctx: ctx.update_message(build_text_screen("At last"))
    )
    connected_bot.discord.faults.add_fault(Fault("reset", ["callback"], times=3, after_effect=True))
    await connected_bot.ann.click_component(public_message, SCRIPT())
    assert await wait_for_text(connected_bot, "At last") is public_message


async def test_ephemeral_screen_never_replaces_public_response(connected_bot):
    connected_bot.cog.script = lambda ctx: ctx.send_ephemeral(BUTTON_SCREEN)
    ephemeral_message = (
        await connected_bot.ann.run_slash_command(connected_bot.channel, "script")
    ).message

    async def post_then_show(ctx):
        await ctx.send_public(build_text_screen("For all"))
        await ctx.show_screen(build_text_screen("A secret"))

    connected_bot.cog.script = post_then_show
    await connected_bot.ann.click_component(ephemeral_message, SCRIPT())
    assert (
        await wait_for_text(connected_bot, "A secret")
    ).ephemeral_recipient is connected_bot.ann.user


async def test_excess_interactions_from_one_user_are_dropped_but_answered(
    connected_bot, public_message
):
    release = asyncio.Event()

    async def respond_when_released(ctx):
        await release.wait()
        await ctx.send_ephemeral(build_text_screen("Done"))

    connected_bot.cog.script = respond_when_released
    responses = asyncio.gather(
        *(connected_bot.ann.click_component(public_message, SCRIPT()) for _ in range(12))
    )
    await connected_bot.discord.wait_until(
        lambda: connected_bot.discord.call_log.calls["callback"] == 4
    )
    release.set()
    assert (
        sum(reply.message.text == "Done" for reply in await responses)
        == router.MAX_CONCURRENT_INTERACTIONS
    )


async def test_close_finishes_running_handlers_and_rejects_new_ones(connected_bot, public_message):
    started, release = asyncio.Event(), asyncio.Event()

    async def respond_when_released(ctx):
        started.set()
        await release.wait()
        await ctx.send_ephemeral(build_text_screen("Finished"))

    connected_bot.cog.script = respond_when_released
    command = asyncio.create_task(
        connected_bot.ann.run_slash_command(connected_bot.channel, "script")
    )
    await started.wait()
    closing = asyncio.create_task(connected_bot.bot.router.close(grace_seconds=60))
    assert (
        "restarting"
        in (await connected_bot.ann.click_component(public_message, SCRIPT())).message.text
    )
    assert not closing.done()
    release.set()
    await asyncio.gather(closing, command, wait_for_text(connected_bot, "Finished"))


async def test_commands_are_synced_only_when_changed(connected_bot):
    calls = connected_bot.discord.call_log.calls
    before = calls["register_commands"]
    await connected_bot.bot.remove_cog(connected_bot.cog.qualified_name)
    await ORIGINAL_REGISTER(connected_bot.bot.tree, connected_bot.bot.database)
    await ORIGINAL_REGISTER(connected_bot.bot.tree, connected_bot.bot.database)
    assert calls["register_commands"] == before + 1
