"""Handlers that create a night and edit its settings."""

import math
import secrets
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.core.errors import StaleComponentError, UserFacingError
from bot.core.keyed_locks import KeyedLocks
from bot.database.connection import Database
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import require_can_start_game
from bot.interactions.quotas import HOSTED_GAMES
from bot.question_bank.service import QuestionService
from bot.repositories.drafts import DraftModel, DraftRepository
from bot.ui.components import build_text_screen
from bot.ui.modals import build_modal
from cogs.tournament import routes
from cogs.tournament.error_messages import format_violation
from cogs.tournament.handlers.base import TournamentCog
from cogs.tournament.jobs.announcements import enqueue_announcement
from cogs.tournament.routes import DRAFT_ID, SettingsSection
from cogs.tournament.screens import settings_modals
from cogs.tournament.screens.management import (
    SECTION_LABELS,
    render_management_screen,
    render_setup_screen,
)
from engine.game import RuleViolationError
from engine.tournament.mechanics.schedule import validate_start
from engine.tournament.model.commands import ChangeSettings
from engine.tournament.model.settings import TournamentSettings, to_local_time
from engine.tournament.model.state import TournamentState
from engine.tournament.rules import create_night
from engine.trivia.model.question import QuestionFilter

MAX_NIGHTS_PER_GUILD = 10
_MIN_DEFAULT_LEAD_SECONDS = 900
_DEFAULT_START_INTERVAL_SECONDS = 1800


class TournamentDraft(DraftModel):
    """The settings of a night that has not been announced."""

    storage_key = "tournament"

    settings: TournamentSettings


@dataclass(eq=False, kw_only=True)
class SetupCog(TournamentCog):
    """Handles the setup screen and the settings modals."""

    client: discord.Client
    database: Database
    question_service: QuestionService
    _guild_locks: KeyedLocks = field(init=False, default_factory=KeyedLocks)

    async def show_setup(self, ctx: InteractionContext) -> None:
        """Replace the user's draft with the default settings, and show the setup screen.

        The default start is the first half hour at least 15 minutes ahead. Raises
        `UserFacingError` if the user may not create a tournament.
        """
        await self._require_can_create(ctx)
        interval, time_zone = _DEFAULT_START_INTERVAL_SECONDS, ctx.guild_settings.time_zone
        starts_at = math.ceil((ctx.received_at + _MIN_DEFAULT_LEAD_SECONDS) / interval) * interval
        available_categories = self.question_service.list_categories()
        categories = (
            name for name in ctx.guild_settings.categories if name in available_categories
        )
        settings = TournamentSettings(
            local_start=to_local_time(starts_at, time_zone),
            time_zone=time_zone,
            question_filter=QuestionFilter(categories=tuple(categories)),
        )
        await self._save_draft(ctx, settings)

    @routes.CREATE.handler
    async def create_tournament(self, ctx: InteractionContext) -> None:
        """Create a night from the user's draft, delete the draft and announce the night here.

        Consumes the user's quota of hosted games.
        """

        def announce_night(transaction: GameTransaction[TournamentState]) -> None:
            """Enqueue the announcement and delete the setup draft."""
            enqueue_announcement(transaction)
            transaction.add_write(self._get_drafts(ctx).delete_draft)

        # A double click waits, and then finds no draft.
        async with self._guild_locks.get_lock(ctx.require_guild_id()):
            await self._require_can_create(ctx)
            settings = await self._load_settings(ctx, DRAFT_ID)
            _require_valid_start(settings, ctx.received_at)
            ctx.consume_quota(HOSTED_GAMES)
            await self.game_service.create_game(
                self.tournament,
                create_night(secrets.randbits(62), settings, ctx.received_at),
                guild_id=ctx.require_guild_id(),
                channel_id=ctx.channel_id,
                language=ctx.guild_language,
                creator=ctx.participant,
                initialize=announce_night,
            )
        await ctx.show_screen(
            build_text_screen(
                _("Announced. It starts by itself, and `/tournament manage` changes it.")
            )
        )

    @routes.EDIT.handler
    async def open_settings_modal(
        self, ctx: InteractionContext, game_id: int, section: SettingsSection
    ) -> None:
        """Open the modal for `section` of night `game_id`, or of the draft."""
        settings = await self._load_settings(ctx, game_id)
        match section:
            case SettingsSection.SCHEDULE:
                fields = settings_modals.build_schedule_fields(
                    settings, ctx.guild_settings.time_zone, ctx.received_at
                )
            case SettingsSection.ROUNDS:
                fields = settings_modals.build_round_fields(settings)
            case SettingsSection.QUESTIONS:
                fields = settings_modals.build_question_fields(
                    settings.question_filter,
                    self.question_service.list_categories(),
                    await self.question_service.list_playable_packs(ctx.require_guild_id()),
                )
        await ctx.send_modal(
            build_modal(_(SECTION_LABELS[section]), routes.SUBMIT_EDIT(game_id, section), *fields)
        )

    @routes.SUBMIT_EDIT.handler
    async def submit_settings_modal(
        self, ctx: InteractionContext, game_id: int, section: SettingsSection
    ) -> None:
        """Save the submitted `section` in night `game_id` or the draft, and show the settings."""
        previous = await self._load_settings(ctx, game_id)
        changes = await self._parse_section(ctx, section)
        settings = previous.model_copy(update=changes)
        if settings.role_id and settings.role_id != previous.role_id:
            self._require_mentionable(ctx, settings.role_id)
        if game_id == DRAFT_ID:
            if section is SettingsSection.SCHEDULE:
                _require_valid_start(settings, ctx.received_at)
            await self._save_draft(ctx, settings)
            return
        night = await self.get_managed_night(ctx, game_id)
        await self.game_service.run_transaction(
            night,
            lambda transaction: transaction.apply_command(
                ChangeSettings(settings=transaction.state.settings.model_copy(update=changes))
            ),
        )
        await ctx.show_screen(render_management_screen(night, _("Saved.")))

    async def _parse_section(
        self, ctx: InteractionContext, section: SettingsSection
    ) -> dict[str, Any]:
        """Parse the submitted modal of `section` into changed settings by field name."""
        match section:
            case SettingsSection.SCHEDULE:
                return settings_modals.parse_schedule_fields(ctx)
            case SettingsSection.ROUNDS:
                return settings_modals.parse_round_fields(ctx)
            case SettingsSection.QUESTIONS:
                packs = await self.question_service.list_playable_packs(ctx.require_guild_id())
                categories = self.question_service.list_categories()
                return settings_modals.parse_question_fields(ctx, categories, packs)

    def _require_mentionable(self, ctx: InteractionContext, role_id: int) -> None:
        """Refuse a role that the bot cannot notify, or that the host could not."""
        guild = self.client.get_guild(ctx.require_guild_id())
        role = guild.get_role(role_id) if guild else None
        can_mention_all = all(
            permissions.administrator or permissions.mention_everyone
            for permissions in (ctx.permissions, ctx.bot_permissions)
        )
        if role is None or role.is_default() or not (role.mentionable or can_mention_all):
            message = _("I cannot notify {role}. Choose a role that anyone is allowed to mention.")
            raise UserFacingError(message.format(role=f"<@&{role_id}>"))

    async def _require_can_create(self, ctx: InteractionContext) -> None:
        """Raise unless the user may start a game and the guild is below its tournament limit."""
        guild_id, kind = ctx.require_guild_id(), self.tournament.rules.name
        game_count = await self.game_service.count_limited_games(guild_id, is_practice=False)
        require_can_start_game(self.client, ctx, kind, game_count)
        night_rows = await self.game_repository.list_active_games(kind=kind, guild_id=guild_id)
        if len(night_rows) >= MAX_NIGHTS_PER_GUILD:
            message = _(
                "A server can plan {count} tournaments. Cancel one in `/tournament manage`."
            )
            raise UserFacingError(message.format(count=MAX_NIGHTS_PER_GUILD))

    async def _load_settings(self, ctx: InteractionContext, game_id: int) -> TournamentSettings:
        """Load a managed night's settings, or the draft's if `game_id` is DRAFT_ID."""
        if game_id != DRAFT_ID:
            return (await self.get_managed_night(ctx, game_id)).state.settings
        if (draft := await self._get_drafts(ctx).load_draft()) is None:
            raise StaleComponentError
        return draft.settings

    async def _save_draft(self, ctx: InteractionContext, settings: TournamentSettings) -> None:
        """Save `settings` as the user's draft and show the setup screen."""
        await self._get_drafts(ctx).save_draft(TournamentDraft(settings=settings), ctx.received_at)
        await ctx.show_screen(render_setup_screen(settings))

    def _get_drafts(self, ctx: InteractionContext) -> DraftRepository[TournamentDraft]:
        """Return the repository of the user's tournament draft in this channel."""
        return DraftRepository(
            self.database,
            TournamentDraft,
            ctx.user_id,
            ctx.require_guild_id(),
            topic=str(ctx.channel_id),
        )


def _require_valid_start(settings: TournamentSettings, now: float) -> None:
    """Raise UserFacingError if `settings.starts_at` is not a valid start time at `now`."""
    try:
        validate_start(settings.starts_at, now)
    except RuleViolationError as violation:
        raise UserFacingError(format_violation(violation)) from None
