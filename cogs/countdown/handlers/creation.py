"""Handlers that configure and create a Countdown game."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from bot.core.clock import Clock
from bot.core.errors import UserFacingError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import can_start_game, require_can_start_game
from bot.interactions.quotas import HOSTED_GAMES, PRACTICE_GAMES
from bot.interactions.route import parse_argument
from bot.repositories.countdown.attributes import list_past_attributes
from bot.repositories.drafts import DraftRepository
from cogs.countdown import routes
from cogs.countdown.drafts import format_stale_draft_warning, matches_checksum
from cogs.countdown.game_type import CountdownGame
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.creation_modals import parse_options_modal
from cogs.countdown.handlers.signup import get_default_project_name, seat_participant
from cogs.countdown.jobs import INVITATION_JOB
from cogs.countdown.presets import GameSetupDraft, OptionsSection, Preset
from cogs.countdown.routes import Tab
from cogs.countdown.screens.signup.creation import build_options_modal, render_setup_screen
from cogs.countdown.screens.signup.join import render_domains_screen, render_past_attributes_screen
from cogs.countdown.text.error_messages import format_violation
from cogs.countdown.text.vocabulary import build_vocabulary
from engine.countdown.lifecycle.creation import create_game
from engine.countdown.model.commands import Join
from engine.countdown.model.enums import Domain
from engine.countdown.model.state import CountdownState
from engine.countdown.rules import RULES
from engine.game import RuleViolationError

_INVITATION_DELAY_SECONDS = 3
"""Delay that lets the game summary be posted before the invitations that link to it."""


@dataclass(eq=False, kw_only=True)
class CountdownCreationCog(CountdownCog):
    """Handles the game setup screen, game creation and solo practice."""

    clock: Clock

    async def start_setup(
        self, ctx: InteractionContext, preset: Preset | None, **overrides: object
    ) -> None:
        """Create a setup draft from `preset` and the settings in `overrides`, and show it.

        Without `preset`, a user who may not host gets the practice preset.
        """
        can_host = can_start_game(ctx, RULES.name)
        preset = preset or (Preset.MONTH if can_host else Preset.PRACTICE)
        await self._require_can_start(ctx, preset is Preset.PRACTICE)
        setup = (
            GameSetupDraft()
            .with_preset(preset)
            .with_settings(time_zone=ctx.guild_settings.time_zone)
        )
        await self._save_and_show_setup(ctx, setup.with_settings(**overrides))

    @routes.SETUP.handler
    async def show_setup(self, ctx: InteractionContext) -> None:
        """Show the user's stored setup draft."""
        await self._save_and_show_setup(ctx, await self._load_setup(ctx))

    @routes.SELECT_PRESET.handler
    async def select_preset(self, ctx: InteractionContext) -> None:
        """Apply the selected preset to the setup draft."""
        preset = parse_argument(Preset, ctx.selected_value)
        await self._save_and_show_setup(ctx, (await self._load_setup(ctx)).with_preset(preset))

    @routes.OPEN_OPTIONS_MODAL.handler
    async def open_options_modal(self, ctx: InteractionContext, section: OptionsSection) -> None:
        """Open the modal for one `section` of the game options."""
        attribute_history = await list_past_attributes(self.database, ctx.require_guild_id())
        await ctx.send_modal(
            build_options_modal(
                section, await self._load_setup(ctx), attribute_history, ctx.received_at
            )
        )

    @routes.SUBMIT_OPTIONS_MODAL.handler
    async def submit_options_modal(self, ctx: InteractionContext, section: OptionsSection) -> None:
        """Apply a submitted options modal to the setup draft."""
        await self._save_and_show_setup(
            ctx, parse_options_modal(ctx, section, await self._load_setup(ctx))
        )

    @routes.SET_AUTO_HANDOVER.handler
    async def set_auto_handover(self, ctx: InteractionContext, is_enabled: bool) -> None:
        """Set whether the computer takes over the projects of absent players."""
        setup = await self._load_setup(ctx)
        await self._save_and_show_setup(ctx, setup.with_settings(auto_handover=is_enabled))

    @routes.PAST_ATTRIBUTES.handler
    async def show_past_attributes(
        self, ctx: InteractionContext, game_id: int, page: int = 0
    ) -> None:
        """Show the attributes of the guild's earlier games.

        `game_id` is 0 when the list is opened from the setup screen.
        """
        if game_id:
            guild_id = (await self.load_game_context(ctx, game_id)).game.guild_id
        else:
            guild_id = ctx.require_guild_id()
        attribute_history = await list_past_attributes(self.database, guild_id, limit=None)
        await ctx.show_screen(render_past_attributes_screen(attribute_history, page, game_id))

    @routes.CREATE.handler
    async def create_game(self, ctx: InteractionContext, checksum: int) -> None:
        """Create a game from the setup draft, and show its domains.

        Raise `UserFacingError` if the draft no longer matches `checksum`, or if it is the user's
        second practice game.
        """

        def open_sign_up(transaction: GameTransaction[CountdownState]) -> None:
            """Delete the setup draft and, except in practice, enqueue the invitation job."""
            transaction.add_write(self._get_setup_draft(ctx).delete_draft)
            if not transaction.state.board.options.practice:
                transaction.enqueue_job(
                    INVITATION_JOB, due=transaction.now + _INVITATION_DELAY_SECONDS
                )

        async with self.get_user_lock(ctx):
            setup = await self._load_setup(ctx)
            if not matches_checksum(setup, checksum):
                await self._save_and_show_setup(ctx, setup)
                raise UserFacingError(format_stale_draft_warning())
            if setup.settings.practice and await self._find_practice_game(ctx):
                raise UserFacingError(
                    _("You have a practice game already. End it with `/countdown manage`.")
                )
            game = await self._create_from_setup(ctx, setup, open_sign_up)
        game_context = self.build_context(ctx, game)
        if not setup.settings.practice:
            game_context.set_success_notice(
                _("Your game is open. Pick a domain if you will play in it too.")
            )
        await game_context.show_screen(render_domains_screen(game_context.build_render_context()))

    @routes.START_PRACTICE.handler
    async def start_practice(self, ctx: InteractionContext) -> None:
        """Open the user's practice game, creating it if they have none."""
        join_command = Join(name=get_default_project_name(ctx), domain=Domain.COM, is_creator=True)
        async with self.get_user_lock(ctx):
            game = await self._find_practice_game(ctx) or await self._create_from_setup(
                ctx,
                GameSetupDraft().with_preset(Preset.PRACTICE),
                lambda transaction: seat_participant(transaction, ctx.participant, join_command),
            )
        await (await self.load_game_context(ctx, game.id)).show_tab(Tab.HOME)

    async def _create_from_setup(
        self,
        ctx: InteractionContext,
        setup: GameSetupDraft,
        initial_transaction: Callable[[GameTransaction[CountdownState]], None],
    ) -> CountdownGame:
        """Check permissions and settings, consume quota, and create the game from `setup`."""
        await self._require_can_start(ctx, setup.settings.practice)
        attribute_history = await list_past_attributes(self.database, ctx.require_guild_id())
        setup = setup.with_settings(
            past_attributes=tuple(
                attribute.name for attribute in attribute_history if attribute.game_count
            ),
            vocabulary=build_vocabulary(
                ctx.language if setup.settings.practice else ctx.guild_language
            ),
        )
        now = self.clock.now()
        try:
            state = create_game(setup.resolve_settings(now), secrets.randbits(63), now)
        except RuleViolationError as error:
            raise UserFacingError(format_violation(error)) from None
        ctx.consume_quota(PRACTICE_GAMES if state.is_practice else HOSTED_GAMES)
        return await self.game_service.create_game(
            self.countdown,
            state,
            guild_id=ctx.require_guild_id(),
            channel_id=ctx.channel_id,
            language=ctx.language if state.is_practice else ctx.guild_language,
            creator=ctx.participant,
            initialize=initial_transaction,
        )

    async def _require_can_start(self, ctx: InteractionContext, is_practice: bool) -> None:
        """Raise unless the user may start a game here, within the guild's game limit."""
        game_count = await self.game_service.count_limited_games(
            ctx.require_guild_id(), is_practice=is_practice
        )
        require_can_start_game(self.client, ctx, RULES.name, game_count, practice=is_practice)

    async def _find_practice_game(self, ctx: InteractionContext) -> CountdownGame | None:
        """Return the user's active practice game in this guild, or None."""
        user_games = await self.load_readable_games(
            await self.list_active_games(ctx.require_guild_id(), ctx.user_id)
        )
        return next((game for game in user_games if game.state.board.options.practice), None)

    def _get_setup_draft(self, ctx: InteractionContext) -> DraftRepository[GameSetupDraft]:
        """Return the repository of the user's setup draft in this guild."""
        return DraftRepository(self.database, GameSetupDraft, ctx.user_id, ctx.require_guild_id())

    async def _load_setup(self, ctx: InteractionContext) -> GameSetupDraft:
        """Load the user's setup draft; raise UserFacingError if there is none."""
        if setup := await self._get_setup_draft(ctx).load_draft():
            return setup
        raise UserFacingError(_("That setup is finished. Start another with `/countdown create`."))

    async def _save_and_show_setup(self, ctx: InteractionContext, setup: GameSetupDraft) -> None:
        """Store `setup` and show it with any rule violation.

        An invalid setup is stored too, so that the user can correct it in its modal.
        """
        await self._get_setup_draft(ctx).save_draft(setup, ctx.received_at)
        error_message = None
        try:
            create_game(setup.resolve_settings(ctx.received_at), 0, ctx.received_at)
        except RuleViolationError as error:
            error_message = format_violation(error)
        await ctx.show_screen(render_setup_screen(setup, error_message))
