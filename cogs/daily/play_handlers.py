"""The `/daily` command, and the controls of an attempt."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from discord import app_commands

from bot.cog import GameCog, Interaction
from bot.core.clock import Clock
from bot.core.errors import GameNotFoundError, StaleComponentError, UserFacingError
from bot.database.connection import Database
from bot.discord_api.rest_client import API_ERRORS
from bot.discord_api.uploads import RequiredUploadError
from bot.games.service import CommandRejectedError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import N_, _, use_language
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_moderator
from bot.question_bank.service import QuestionService
from bot.repositories.daily import DailyRepository, DuplicateAttemptError
from bot.repositories.erasure_log import has_erasure_since
from bot.ui.components import build_text_screen
from bot.ui.markdown import format_relative_time
from cogs.daily import routes, screens
from cogs.daily.adapter import DailyAdapter
from cogs.daily.calendars import Calendar, CalendarService
from cogs.daily.question_screens import Attempt, render_review_screen
from cogs.profiles.sharing import require_can_share
from cogs.questions.reporting import submit_report
from engine.daily.attempt import (
    AttemptState,
    Begin,
    DelayTimer,
    ShowQuestion,
    SubmitAnswer,
    WithdrawQuestion,
    create_attempt,
)
from engine.daily.calendar import compute_streak, compute_timestamp

_MIN_COMPENSATED_DELAY_SECONDS = 1
"""A faster delivery is not worth a second write."""


@dataclass(eq=False, kw_only=True)
class DailyCog(GameCog):
    """Handles playing the daily quiz, and its result."""

    clock: Clock
    database: Database
    daily: DailyAdapter
    calendars: CalendarService
    repository: DailyRepository
    question_service: QuestionService

    @app_commands.command(name="daily", description=N_("Today's five questions: one try each"))
    @app_commands.guild_only()
    async def run_daily_command(self, interaction: Interaction) -> None:
        """Handle `/daily`: show the user's attempt, their result or the introduction."""
        await self.open_quiz(InteractionContext.from_interaction(interaction))

    @routes.OPEN.handler
    async def open_quiz(self, ctx: InteractionContext) -> None:
        """Show the user's unfinished attempt, today's result, or else the introduction."""
        calendar = await self.calendars.open_calendar(ctx)
        attempt = await self._find_attempt(ctx, calendar)
        if attempt is None:
            summary = await self._load_summary(ctx, calendar, calendar.state.day)
            await ctx.show_screen(screens.render_introduction_screen(summary))
        elif attempt.state.is_over:
            await self._show_result(ctx, calendar, attempt)
        else:
            await self.game_service.recover_if_interrupted(attempt)
            await self._show_attempt(ctx, attempt)

    @routes.START.handler
    async def start_attempt(self, ctx: InteractionContext) -> None:
        """Create the user's attempt and show its first question, or reopen an existing attempt.

        The day's first attempt also selects the day's questions.
        """
        calendar = await self.calendars.open_calendar(ctx)
        await self._require_no_erasure_today(ctx, calendar)
        await self.calendars.deal_questions(calendar, ctx.guild_settings.categories)
        try:
            attempt = await self._create_attempt(ctx, calendar)
        except DuplicateAttemptError:
            await self.open_quiz(ctx)
        else:
            await self._deliver_question(ctx, attempt)

    @routes.NEXT.handler
    async def show_next_question(self, ctx: InteractionContext, game_id: int, index: int) -> None:
        """Show question `index` and start its timer. An outdated button only redraws the screen."""
        attempt = await self._get_own_attempt(ctx, game_id)
        try:
            await self.game_service.apply_command(attempt, ShowQuestion(index=index))
        except CommandRejectedError:
            await self._show_attempt(ctx, attempt)
        else:
            await self._deliver_question(ctx, attempt)

    @routes.ANSWER.handler
    async def submit_answer(
        self, ctx: InteractionContext, game_id: int, index: int, option: int
    ) -> None:
        """Record the answer to question `index`, unless it is outdated, and show the outcome."""
        attempt = await self._get_own_attempt(ctx, game_id)
        with suppress(CommandRejectedError):
            await self.game_service.apply_command(attempt, SubmitAnswer(index=index, option=option))
        await self._show_attempt(ctx, attempt)

    @routes.RESULT.handler
    async def show_result(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the score, streak and rank of the finished attempt."""
        attempt = await self._get_finished_attempt(ctx, game_id)
        await self._show_result(ctx, await self.calendars.open_calendar(ctx), attempt)

    @routes.REVIEW.handler
    async def show_review(self, ctx: InteractionContext, game_id: int, index: int) -> None:
        """Show question `index` of the finished attempt with its answer."""
        attempt = await self._get_finished_attempt(ctx, game_id)
        _require_closed_question(attempt, index)
        await ctx.show_screen(render_review_screen(attempt, index))

    @routes.REPORT.handler
    async def report_question(self, ctx: InteractionContext, game_id: int, index: int) -> None:
        """Report the closed question `index` to the guild's hosts, and confirm it to the user."""
        attempt = await self._get_own_attempt(ctx, game_id)
        _require_closed_question(attempt, index)
        question_id = attempt.state.quiz.get_question(index).id
        text = await submit_report(ctx, self.question_service, question_id)
        await ctx.send_ephemeral(build_text_screen(text))

    @routes.SHARE.handler
    async def share_result(self, ctx: InteractionContext, game_id: int) -> None:
        """Post the result of the finished attempt in the channel, without any question."""
        attempt = await self._get_finished_attempt(ctx, game_id)
        require_can_share(ctx)
        streak = await self._load_streak(ctx, await self.calendars.open_calendar(ctx))
        with use_language(ctx.guild_language):
            screen = screens.render_shared_result_screen(attempt, ctx.participant.name, streak)
        await ctx.send_public(screen)

    async def _require_no_erasure_today(self, ctx: InteractionContext, calendar: Calendar) -> None:
        """Raise `UserFacingError` if an erasure may have deleted the user's attempt of today."""
        state = calendar.state
        opened_at = compute_timestamp(state.day, 0, state.time_zone)
        if await has_erasure_since(self.database, ctx.user_id, opened_at):
            message = _(
                "You deleted your data today, so I cannot tell whether you have had your try. "
                "The next quiz opens {when}."
            )
            raise UserFacingError(message.format(when=format_relative_time(state.closes_at)))

    async def _create_attempt(self, ctx: InteractionContext, calendar: Calendar) -> Attempt:
        """Create an attempt with its first question open, and extend the user's streak.

        Raises `DuplicateAttemptError` if they already have one that day.
        """
        calendar_state = calendar.state
        player = await self.repository.load_player(calendar.guild_id, ctx.user_id)
        streak = compute_streak(player.streak, player.last_day, calendar_state) + 1

        def open_first_question(transaction: GameTransaction[AttemptState]) -> None:
            """Begin the attempt and add a write that inserts it with the player's streak."""
            transaction.apply_command(Begin(questions=calendar_state.quiz.questions))
            transaction.add_write(
                partial(
                    self.repository.insert_attempt,
                    guild_id=calendar.guild_id,
                    game_id=transaction.game.id,
                    day=transaction.state.day,
                    player=ctx.participant,
                    streak=streak,
                    best_streak=max(streak, player.best_streak),
                )
            )

        return await self.game_service.create_game(
            self.daily,
            create_attempt(secrets.randbits(63), calendar_state),
            guild_id=calendar.guild_id,
            channel_id=ctx.channel_id,
            language=ctx.language,
            creator=ctx.participant,
            initialize=open_first_question,
        )

    async def _show_attempt(self, ctx: InteractionContext, attempt: Attempt) -> None:
        """Show the current screen of `attempt`. A withdrawn first question has none, so opens."""
        if attempt.state.answers or attempt.state.shown_at is not None:
            await self.daily.show_attempt(ctx, attempt)
        else:
            await self.show_next_question(ctx, attempt.id, 0)

    async def _deliver_question(self, ctx: InteractionContext, attempt: Attempt) -> None:
        """Show the question that was just opened, and extend its timer by a slow delivery.

        If the response fails, the attempt is marked as interrupted, which removes the time limit.
        """
        index, shown_at = len(attempt.state.answers), attempt.state.shown_at
        try:
            await self.daily.show_attempt(ctx, attempt)
        except RequiredUploadError:
            # Not an interruption: a player could cause this one, to remove the time limit.
            await self.game_service.apply_command(attempt, WithdrawQuestion(index=index))
            raise
        except API_ERRORS:
            self.game_service.record_interruption(attempt.id, shown_at)
            raise
        if shown_at and (delay := self.clock.now() - shown_at) >= _MIN_COMPENSATED_DELAY_SECONDS:
            await self.game_service.apply_command(attempt, DelayTimer(index=index, seconds=delay))
            self.daily.on_recovered(attempt)

    async def _show_result(
        self, ctx: InteractionContext, calendar: Calendar, attempt: Attempt
    ) -> None:
        """Show the attempt's result with the user's rank and streak and the day's leaders."""
        guild_id, day = attempt.guild_id, attempt.state.day
        await ctx.show_screen(
            screens.render_result_screen(
                attempt,
                await self._load_summary(ctx, calendar, day),
                await self.repository.compute_rank(guild_id, day, attempt.state.compute_score()),
                await self.repository.list_ranking(guild_id, day, 0, screens.LEADER_COUNT),
            )
        )

    async def _load_summary(
        self, ctx: InteractionContext, calendar: Calendar, day: int
    ) -> screens.DaySummary:
        """Load the user's streak and moderator status and the count of finishers on `day`."""
        return screens.DaySummary(
            calendar=calendar,
            user_id=ctx.user_id,
            streak=await self._load_streak(ctx, calendar),
            player_count=await self.repository.count_finished(calendar.guild_id, day),
            is_moderator=is_moderator(ctx),
        )

    async def _load_streak(self, ctx: InteractionContext, calendar: Calendar) -> int:
        """Return the user's streak in days, or 0 if it has ended."""
        player = await self.repository.load_player(calendar.guild_id, ctx.user_id)
        return compute_streak(player.streak, player.last_day, calendar.state)

    async def _find_attempt(self, ctx: InteractionContext, calendar: Calendar) -> Attempt | None:
        """Return the user's attempt of today, or else an unfinished one, or None."""
        game_id = await self.repository.find_attempt_id(
            calendar.guild_id, calendar.state.day, ctx.user_id
        )
        return await self.game_service.get_game(self.daily, game_id) if game_id else None

    async def _get_own_attempt(self, ctx: InteractionContext, game_id: int) -> Attempt:
        """Return the attempt; raise GameNotFoundError unless the user created it."""
        attempt = await self.get_accessible_game(ctx, self.daily, game_id)
        if not attempt.was_created_by(ctx.user_id):
            raise GameNotFoundError
        return attempt

    async def _get_finished_attempt(self, ctx: InteractionContext, game_id: int) -> Attempt:
        """Return the user's attempt with live messages cleared; raise if it is not over."""
        attempt = await self._get_own_attempt(ctx, game_id)
        if not attempt.state.is_over:
            raise StaleComponentError
        # The message shows other screens from now on, which no redraw may replace.
        attempt.live_messages.clear()
        return attempt


def _require_closed_question(attempt: Attempt, index: int) -> None:
    """Raise StaleComponentError unless question `index` has a recorded answer."""
    if not 0 <= index < len(attempt.state.answers):
        raise StaleComponentError
