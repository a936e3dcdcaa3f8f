"""Outbox handlers for channel announcements. A failed post never blocks the game."""

import asyncio
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.discord_api.errors import MISSING_ACCESS_CODE, ApiErrorKind, classify_error
from bot.discord_api.rest_client import API_ERRORS
from bot.discord_api.shards import ShardTracker
from bot.games.service import GameService
from bot.i18n.translation import _, use_language
from bot.interactions.permissions import THREAD_PERMISSIONS
from bot.messaging.sender import MAX_DEFERRAL_SECONDS, MessageSender
from bot.messaging.updater import MessageUpdater
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.games import MessageLocation
from bot.repositories.outbox import OutboxJob
from bot.ui.screen import Attachment, Screen
from cogs.countdown.adapter import CountdownAdapter
from cogs.countdown.game_type import (
    DELETED_CHANNEL_SLOT,
    INACCESSIBLE_CHANNEL_SLOT,
    THREAD_SLOT,
    CountdownGame,
    build_render_context,
    can_post_to_channel,
    get_public_language,
    list_missing_channel_permissions,
)
from cogs.countdown.jobs import ANNOUNCEMENT_JOB, CREATE_THREAD_JOB, AnnouncementKind
from cogs.countdown.notifications.direct_messages import DmNotifier
from cogs.countdown.screens.announcements import (
    format_extension,
    format_first_turn_announcement,
    format_pre_game_announcement,
    format_resumption,
    render_announcement_screen,
    render_report_notice_screen,
    render_vacancy_screen,
)
from cogs.countdown.screens.common.chart_loader import (
    render_game_chart,
)
from cogs.countdown.screens.common.render_context import RenderContext
from cogs.countdown.screens.common.status_lines import format_game_title, format_schedule
from cogs.countdown.screens.direct_messages import render_notice_dm
from cogs.countdown.screens.public.digest import render_digest_screen
from cogs.countdown.screens.public.game_recap import (
    format_game_result,
    format_own_result,
    render_recap_screen,
)
from engine.countdown.model.enums import Phase

_THREAD_AUTO_ARCHIVE_MINUTES = 10_080
_EARLY_TURN_SLOT_PREFIX = "early:"
_PERSONAL_KINDS = (
    AnnouncementKind.ABSENCE_WARNING,
    AnnouncementKind.ABSENT,
    AnnouncementKind.RETURNED,
)
"""Announcements that are posted only if their player got no DM."""


@dataclass(eq=False, kw_only=True)
class ChannelNotifier:
    """Posts a game's announcements and creates its discussion thread."""

    client: discord.Client
    game_service: GameService
    shard_tracker: ShardTracker
    message_updater: MessageUpdater
    message_sender: MessageSender
    countdown: CountdownAdapter
    dm_notifier: DmNotifier
    # Render one chart at a time: concurrent renders compete with interactions for the GIL.
    _render_lock: asyncio.Lock = field(init=False, default_factory=asyncio.Lock)

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(ANNOUNCEMENT_JOB, self._publish_announcement)
        outbox.register_handler(CREATE_THREAD_JOB, self._create_discussion_thread)

    async def _publish_announcement(self, job: OutboxJob) -> None:
        """Post the job's announcement in the game's channel, or update the early-turn post."""
        game = await self.game_service.get_game(self.countdown, job.game_id)
        kind, render_context = AnnouncementKind(job.payload["what"]), build_render_context(game)
        with use_language(get_public_language(game)):
            if "early" in job.payload:
                await self._update_early_turn_post(game, render_context, job.payload["early"])
            elif screen := await self._prepare_announcement(game, render_context, kind, job):
                await self._post_to_channel(game, screen, game.build_idempotency_key(job.key))

    async def _update_early_turn_post(
        self, game: CountdownGame, render_context: RenderContext, turn: int
    ) -> None:
        """Post once that `turn` runs early, and edit that post when this is canceled or renewed."""
        public_state, slot = render_context.public_state, f"{_EARLY_TURN_SLOT_PREFIX}{turn}"
        if public_state.turn != turn or public_state.phase is Phase.OVER:
            return
        is_canceled = public_state.early_at is None
        screen = render_announcement_screen(
            render_context,
            [
                _("The early turn is called off.") if is_canceled else None,
                format_schedule(public_state),
            ],
        )
        if (location := game.locations.get(slot)) and location.message_id:
            await self.message_sender.edit_message(location.channel_id, location.message_id, screen)
        elif not is_canceled and (
            message_id := await self._post_to_channel(
                game, screen, game.build_idempotency_key("early", turn)
            )
        ):
            for old_slot in [
                name for name in game.locations if name.startswith(_EARLY_TURN_SLOT_PREFIX)
            ]:
                await self.message_updater.save_location(game, old_slot, None)
            await self.message_updater.save_location(
                game, slot, MessageLocation(game.channel_id, message_id)
            )

    async def _prepare_announcement(
        self,
        game: CountdownGame,
        render_context: RenderContext,
        kind: AnnouncementKind,
        job: OutboxJob,
    ) -> Screen | None:
        """Return the screen to post, or None if it is obsolete or unnecessary.

        Players whom a notice concerns are sent a DM; the screen mentions those who got none.
        """
        public_state = render_context.public_state
        if kind is AnnouncementKind.DIGEST:
            if (
                not public_state.digest
                or public_state.digest.turn != job.payload["turn"]
                or public_state.ending
            ):
                return None  # a later post supersedes it
            # In a short turn, the players need the news before a trivia game could end.
            if (public_state.deadline or 0) > job.due_at + 2 * MAX_DEFERRAL_SECONDS:
                self.message_sender.defer_job_under_panel(job, game.channel_id)
            return render_digest_screen(
                render_context, public_state.digest, await self._render_chart(game, render_context)
            )
        seat = job.payload.get("seat")
        if kind is AnnouncementKind.VACANCY:
            return render_vacancy_screen(render_context, job.payload["seat"])
        if kind is AnnouncementKind.MESSAGE_REPORTED:
            return render_report_notice_screen(game.id)
        if kind is AnnouncementKind.REMOVED:
            return render_announcement_screen(
                render_context,
                [_("You have been removed from this game.")],
                [job.payload["user_id"]],
            )
        if "deadlines" in job.payload and public_state.phase is not Phase.OVER:
            previous_deadline, deadline = job.payload["deadlines"]
            change = (
                format_extension(previous_deadline, deadline)
                if kind is AnnouncementKind.EXTENDED
                else format_resumption(deadline != previous_deadline)
            )
            return render_announcement_screen(
                render_context, [change, format_schedule(public_state)]
            )
        if not _format_announcement(render_context, kind, seat):
            return None
        notifies_all = kind in (
            AnnouncementKind.PRE_GAME,
            AnnouncementKind.DISSOLVED,
            AnnouncementKind.RECAP,
        )
        mentioned_user_ids = [
            render_context.user_ids[player_seat]
            for player_seat in render_context.user_ids
            if (notifies_all or player_seat == seat)
            and not await self.dm_notifier.try_send_notice(
                game, player_seat, job, partial(_render_notice_dm, game, player_seat, kind, seat)
            )
        ]
        if kind is AnnouncementKind.RECAP and public_state.turn:
            chart = await self._render_chart(game, render_context)
            return render_recap_screen(render_context, chart, mentioned_user_ids)
        if kind in _PERSONAL_KINDS and not mentioned_user_ids:
            return None
        return render_announcement_screen(
            render_context, _format_announcement(render_context, kind, seat), mentioned_user_ids
        )

    async def _render_chart(
        self, game: CountdownGame, render_context: RenderContext
    ) -> Attachment | None:
        """Render the game's chart, or return None if the bot cannot post it in the channel."""
        if not can_post_to_channel(
            self.client, self.shard_tracker, game
        ) or list_missing_channel_permissions(self.client, game):
            return None
        async with self._render_lock:
            return await render_game_chart(render_context.public_state)

    async def _post_to_channel(
        self, game: CountdownGame, screen: Screen, idempotency_key: str
    ) -> int | None:
        """Post `screen` in the game's channel; return its ID, or None if it is not posted.

        A deleted or inaccessible channel is recorded in the game's locations. If AutoMod blocks
        `screen`, only the schedule is posted.
        """
        if not can_post_to_channel(self.client, self.shard_tracker, game):
            return None
        channel_id = game.channel_id
        try:
            message_id = await self.message_sender.send_message(channel_id, screen, idempotency_key)
        except API_ERRORS as error:
            error_kind = classify_error(error)
            if error_kind is ApiErrorKind.CHANNEL_GONE:
                await self.message_updater.save_location(
                    game, DELETED_CHANNEL_SLOT, MessageLocation(channel_id)
                )
            elif error_kind is ApiErrorKind.CONTENT_BLOCKED:
                render_context = build_render_context(game)
                fallback_screen = render_announcement_screen(
                    render_context,
                    [format_schedule(render_context.public_state)],
                    screen.mentioned_user_ids,
                )
                await self.message_sender.send_message(channel_id, fallback_screen, idempotency_key)
            else:
                if isinstance(error, discord.HTTPException) and error.code == MISSING_ACCESS_CODE:
                    await self.message_updater.save_location(
                        game, INACCESSIBLE_CHANNEL_SLOT, MessageLocation(channel_id)
                    )
                raise
            return None
        if INACCESSIBLE_CHANNEL_SLOT in game.locations:
            await self.message_updater.save_location(game, INACCESSIBLE_CHANNEL_SLOT, None)
        return message_id

    async def _create_discussion_thread(self, job: OutboxJob) -> None:
        """Create and record the game's thread, and update the summary message with its link.

        Do nothing if the thread exists or the channel disallows it.
        """
        game = await self.game_service.get_game(self.countdown, job.game_id)
        channel = self.client.get_channel(game.channel_id)
        supports_thread = isinstance(channel, discord.TextChannel) and can_post_to_channel(
            self.client, self.shard_tracker, game
        )
        if (
            THREAD_SLOT in game.locations
            or not supports_thread
            or list_missing_channel_permissions(self.client, game, THREAD_PERMISSIONS)
        ):
            return
        with use_language(get_public_language(game)):
            name = _("{game} talk").format(game=format_game_title(game.id))
        thread_id = await self.message_sender.create_thread(
            game.channel_id, name, auto_archive_minutes=_THREAD_AUTO_ARCHIVE_MINUTES
        )
        await self.message_updater.save_location(game, THREAD_SLOT, MessageLocation(thread_id))
        self.countdown.update_summary_message(game)


def _render_notice_dm(
    game: CountdownGame, recipient_seat: int, kind: AnnouncementKind, seat: int | None
) -> Screen:
    """Render the announcement about `seat` as a DM. A recap adds the recipient's own result."""
    render_context = build_render_context(game, recipient_seat)
    lines = _format_announcement(render_context, kind, seat)
    if kind is AnnouncementKind.RECAP and render_context.public_state.turn:
        lines.append(format_own_result(render_context))
    return render_notice_dm(render_context, lines)


def _format_announcement(
    render_context: RenderContext, kind: AnnouncementKind, seat: int | None
) -> list[str | None]:
    """Return the lines of the announcement, or an empty list if it is obsolete."""
    public_state = render_context.public_state
    if kind in (AnnouncementKind.DISSOLVED, AnnouncementKind.RECAP):
        return [format_game_result(render_context)]
    if public_state.phase is Phase.OVER:
        return []
    if kind is AnnouncementKind.PRE_GAME:
        return format_pre_game_announcement(render_context)
    if kind is AnnouncementKind.FIRST_TURN:
        return format_first_turn_announcement(render_context)
    if seat is None:
        return [format_schedule(public_state)]
    if seat not in render_context.user_ids:
        return []
    if kind is AnnouncementKind.ABSENCE_WARNING:
        message = _("Press Play this turn, or the computer will stand in for you at **{project}**.")
    elif kind is AnnouncementKind.ABSENT:
        message = _("You have been away, so the computer plays **{project}** until you return.")
    elif kind is AnnouncementKind.RETURNED:
        message = _("Welcome back: **{project}** is yours again, and needs your orders.")
    elif kind is AnnouncementKind.CLAIMED:
        message = _("{player} has claimed **{project}**.")
    else:
        message = _("A moderator has given **{project}** to {player}.")
    return [
        message.format(
            project=render_context.names.format_project(seat),
            player=render_context.format_mention(seat),
        )
    ]
