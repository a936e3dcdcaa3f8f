"""Finds or creates each guild's calendar, and deals its questions."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bot.core.keyed_locks import KeyedLocks
from bot.games.adapter import GameAdapter
from bot.games.game import CREATOR_SEAT, Game
from bot.games.serialization import GameDeserializationError
from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.i18n.translation import LANGUAGES, N_, _
from bot.interactions.context import InteractionContext
from bot.question_bank.service import QuestionService
from bot.repositories.games import GameRepository
from engine.daily.calendar import (
    CALENDAR_RULES,
    CalendarState,
    Deal,
    PostDue,
    SetTimeZone,
    create_calendar,
)
from engine.daily.quiz import QUESTION_COUNT, REQUESTED_COUNTS
from engine.game import Command, ErasePlayer, RuleViolationError
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.question import QuestionFilter

type Calendar = Game[CalendarState]

POST_JOB = "daily.post"
RETENTION_DAYS = 3


class CalendarAdapter(GameAdapter[CalendarState]):
    """The hooks of a guild's calendar, a game without players."""

    rules = CALENDAR_RULES
    title = N_("Daily quiz")
    display_order = 40
    counts_toward_game_limit = False

    def format_violation(self, violation: RuleViolationError, game: Calendar) -> str:
        """Explain the calendar's only violation."""
        return _("I have too few questions for a daily quiz. Please tell whoever runs this bot.")

    def before_save(self, transaction: GameTransaction[CalendarState]) -> None:
        """Enqueue the daily post when it is due."""
        for event in transaction.events:
            if isinstance(event, PostDue):
                transaction.enqueue_job(POST_JOB, day=event.day)

    @property
    def retention_days(self) -> int:
        """The retention period of a stopped calendar."""
        return RETENTION_DAYS

    def export_player_data(self, state: CalendarState, seat: int) -> dict[str, Any]:
        """Return no text, because a calendar has no seats."""
        return {"written": []}

    def build_erasure_command(self, seat: int) -> Command:
        """Return a command that erases nothing, because a calendar has no seats."""
        return ErasePlayer(seat=seat)


@dataclass(eq=False, kw_only=True)
class CalendarService:
    """Provides the calendar of a guild. Only the process that owns the guild creates one."""

    game_service: GameService
    game_repository: GameRepository
    question_service: QuestionService
    adapter: CalendarAdapter
    _locks: KeyedLocks = field(init=False, default_factory=KeyedLocks)

    async def find_calendar(self, guild_id: int) -> Calendar | None:
        """Return the guild's calendar, recovered from any outage, or None if it has none."""
        rows = await self.game_repository.list_active_games(
            kind=CALENDAR_RULES.name, guild_id=guild_id
        )
        if not rows:
            return None
        calendar = await self.game_service.get_game(self.adapter, rows[0].id)
        await self.game_service.recover_if_interrupted(calendar)
        return calendar

    async def open_calendar(self, ctx: InteractionContext) -> Calendar:
        """Return the guild's calendar, created if needed and advanced to today in its time zone."""
        guild_id, time_zone = ctx.require_guild_id(), ctx.guild_settings.time_zone
        calendar = await self.find_calendar(guild_id)
        if calendar is None:
            async with self._locks.get_lock(guild_id):
                calendar = await self.find_calendar(guild_id) or await self._create_calendar(ctx)
        if calendar.state.time_zone != time_zone or ctx.received_at >= calendar.state.closes_at:
            await self.game_service.apply_command(calendar, SetTimeZone(time_zone=time_zone))
        return calendar

    async def deal_questions(self, calendar: Calendar, categories: tuple[str, ...]) -> None:
        """Select the day's questions from `categories` and save them, unless it has some."""
        async with self._locks.get_lock(calendar.guild_id):
            if calendar.state.dealt_day != calendar.state.day:
                batch = await self._select_questions(calendar, categories)
                await self.game_service.apply_command(calendar, Deal(batch=batch))

    async def list_reserved_question_ids(self, guild_id: int) -> list[str]:
        """Return the IDs of the guild's open quiz, which another game would spoil."""
        # A corrupt calendar must not stop other games.
        with suppress(GameDeserializationError):
            calendar = await self.find_calendar(guild_id)
            if calendar and calendar.state.dealt_day == calendar.state.day:
                return calendar.state.recent_question_ids[-QUESTION_COUNT:]
        return []

    async def _create_calendar(self, ctx: InteractionContext) -> Calendar:
        """Create and store the guild's calendar game, with the creator's seat left empty."""
        return await self.game_service.create_game(
            self.adapter,
            create_calendar(secrets.randbits(63), ctx.guild_settings.time_zone, ctx.received_at),
            guild_id=ctx.require_guild_id(),
            channel_id=ctx.channel_id,
            language=ctx.guild_language,
            creator=ctx.participant,
            # It belongs to the guild: the erasure of its only participant would stop it.
            initialize=lambda transaction: transaction.assign_seat(CREATOR_SEAT, None),
        )

    async def _select_questions(
        self, calendar: Calendar, categories: tuple[str, ...]
    ) -> QuestionBatch:
        """Select questions that no recent quiz used, or else the least recently used."""
        excluded_ids = calendar.state.recent_question_ids
        while True:
            batch = await self.question_service.select_questions(
                calendar.guild_id,
                QuestionFilter(categories=categories),
                REQUESTED_COUNTS,
                LANGUAGES,
                calendar.state.seed + calendar.state.day,
                excluded_ids,
            )
            if len(batch.selected) + len(batch.fallback) >= QUESTION_COUNT or not excluded_ids:
                return batch
            excluded_ids = excluded_ids[len(excluded_ids) // 2 + 1 :]
