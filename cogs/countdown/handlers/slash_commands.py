"""The `/countdown` slash commands and the game lists that they open."""

from dataclasses import dataclass

from discord import app_commands

from bot.cog import Interaction
from bot.core.errors import StaleComponentError
from bot.core.time_zones import find_zone, format_zone, suggest_zones
from bot.games.game import CREATOR_SEAT
from bot.i18n.translation import N_
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_moderator, require_moderator
from bot.repositories.countdown.games import list_finished_game_ids, list_practice_game_ids
from bot.repositories.countdown.subscribers import SubscriberRepository
from bot.repositories.settings import SettingsRepository, UserSettings
from bot.ui.components import MAX_OPTIONS
from bot.ui.pagination import paginate_items
from cogs.countdown import routes
from cogs.countdown.game_type import CountdownGame, build_render_context
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.creation import CountdownCreationCog
from cogs.countdown.handlers.moderation import ModerationCog
from cogs.countdown.presets import Preset
from cogs.countdown.routes import Tab
from cogs.countdown.screens.direct_messages import render_subscription_screen
from cogs.countdown.screens.moderation.management import render_game_select_screen
from cogs.countdown.screens.public.game_summary import (
    GAMES_PER_PAGE,
    render_guild_games_screen,
    render_user_games_screen,
)
from cogs.countdown.screens.signup.creation import PRESET_TERMS
from cogs.settings.dm_preferences import (
    save_subscription,
)

_PRESET_CHOICES = [
    app_commands.Choice(name=term.name, value=preset.value) for preset, term in PRESET_TERMS.items()
]


@dataclass(eq=False, kw_only=True)
class CountdownCommandsCog(CountdownCog):
    """Handles the `/countdown` command group."""

    group = app_commands.Group(
        name="countdown",
        description=N_("Play Singularity Countdown, a strategy game of one turn a day"),
        guild_only=True,
    )

    user_settings: SettingsRepository[UserSettings]
    subscribers: SubscriberRepository
    moderation_cog: ModerationCog
    creation_cog: CountdownCreationCog

    @group.command(name="create", description=N_("Create a game, or practise alone"))
    @app_commands.describe(
        length=N_("How long the game should last"),
        hour=N_("The hour at which daily turns run"),
        time_zone=N_("The time zone of that hour"),
        turn_minutes=N_("The length of a turn, if no preset suits"),
    )
    @app_commands.choices(length=_PRESET_CHOICES)
    async def create_game(
        self,
        interaction: Interaction,
        length: str | None = None,
        hour: app_commands.Range[int, 0, 23] | None = None,
        time_zone: str | None = None,
        turn_minutes: app_commands.Range[int, 2, 1440] | None = None,
    ) -> None:
        """Handle `/countdown create`: start a game setup with the supplied options."""
        overrides = {
            "deadline_hour": hour,
            "time_zone": time_zone and (find_zone(time_zone) or time_zone[:64]),
            "turn_seconds": turn_minutes and turn_minutes * 60,
        }
        await self.creation_cog.start_setup(
            InteractionContext.from_interaction(interaction),
            Preset(length) if length else None,
            **{name: value for name, value in overrides.items() if value is not None},
        )

    @create_game.autocomplete("time_zone")
    async def _autocomplete_time_zone(
        self, _interaction: Interaction, query: str
    ) -> list[app_commands.Choice[str]]:
        """Return the time zones that match `query`, as autocomplete choices."""
        return [
            app_commands.Choice(name=format_zone(zone), value=zone) for zone in suggest_zones(query)
        ]

    @group.command(name="list", description=N_("Join or watch this server's games"))
    async def list_games(self, interaction: Interaction) -> None:
        """Handle `/countdown list`: show the guild's public games."""
        await self.show_guild_games(InteractionContext.from_interaction(interaction))

    @group.command(name="play", description=N_("Open your dashboard"))
    async def open_dashboard(self, interaction: Interaction) -> None:
        """Handle `/countdown play`: show the user's game, or a list if they have several."""
        await self.show_user_games(InteractionContext.from_interaction(interaction))

    @group.command(name="subscribe", description=N_("Get a DM when a game is created here"))
    async def subscribe_user(self, interaction: Interaction) -> None:
        """Handle `/countdown subscribe`: enable new-game DMs for this guild."""
        ctx = InteractionContext.from_interaction(interaction)
        await self.set_subscription(ctx, ctx.require_guild_id(), True)

    @group.command(name="manage", description=N_("Start, pause, extend, move or end a game"))
    async def manage_game(self, interaction: Interaction) -> None:
        """Handle `/countdown manage`: show the controls of a game that the user may manage."""
        await self.show_managed_games(InteractionContext.from_interaction(interaction))

    @routes.GUILD_GAMES.handler
    async def show_guild_games(self, ctx: InteractionContext, page_index: int = 0) -> None:
        """Show one page of the guild's unfinished non-practice games, newest first."""
        guild_id = ctx.require_guild_id()
        practice_game_ids = await list_practice_game_ids(self.database, guild_id)
        public_games = [
            game_row
            for game_row in await self.list_active_games(guild_id)
            if game_row.id not in practice_game_ids
        ]
        page = paginate_items(public_games[::-1], page_index, GAMES_PER_PAGE)
        render_contexts = [
            (build_render_context(game), game.channel_id)
            for game in await self.load_readable_games(page.items)
        ]
        finished_ids = await list_finished_game_ids(self.database, guild_id, ctx.user_id)
        await ctx.show_screen(render_guild_games_screen(page, render_contexts, bool(finished_ids)))

    @routes.FINISHED_GAMES.handler
    async def show_finished_games(self, ctx: InteractionContext, page_index: int = 0) -> None:
        """Show one page of the guild's finished games in which the user played, latest first."""
        game_ids = await list_finished_game_ids(self.database, ctx.require_guild_id(), ctx.user_id)
        page = paginate_items(game_ids, page_index, GAMES_PER_PAGE)
        render_contexts = [
            build_render_context(game, game.find_seat(ctx.user_id))
            for game in await self.load_games_by_id(page.items)
        ]
        await ctx.show_screen(render_user_games_screen(page, render_contexts, are_finished=True))

    @routes.USER_GAMES.handler
    async def show_user_games(self, ctx: InteractionContext, page_index: int = 0) -> None:
        """Show the user's only game, or a list of their games.

        With none running, show the recap of their latest game, or else the guild's games.
        """
        user_games = await self.load_readable_games(
            await self.list_active_games(ctx.require_guild_id(), ctx.user_id)
        )
        seated_games = [game for game in user_games if game.find_seat(ctx.user_id) is not None]
        games = seated_games or user_games or await self._load_latest_finished_game(ctx)
        if not games:
            await self.show_guild_games(ctx)
        elif len(games) == 1:
            await (await self.load_game_context(ctx, games[0].id)).show_tab(Tab.HOME)
        else:
            page = paginate_items(games, page_index, GAMES_PER_PAGE)
            render_contexts = [
                build_render_context(game, game.find_seat(ctx.user_id)) for game in page.items
            ]
            await ctx.show_screen(render_user_games_screen(page, render_contexts))

    async def _load_latest_finished_game(self, ctx: InteractionContext) -> list[CountdownGame]:
        """Return the user's latest finished game in a list, which is empty if it has no recap."""
        game_ids = await list_finished_game_ids(self.database, ctx.require_guild_id(), ctx.user_id)
        return [
            game for game in await self.load_games_by_id(game_ids[:1]) if game.state.board.history
        ]

    @routes.MANAGED_GAMES.handler
    async def show_managed_games(self, ctx: InteractionContext, page_index: int = 0) -> None:
        """Show the controls of the only game that the user may manage, or a game select.

        Moderators manage every game of the guild; other users manage the games that they created.
        """
        if is_moderator(ctx):
            games = await self.list_active_games(ctx.require_guild_id())
        else:
            games = await self.list_active_games(ctx.require_guild_id(), ctx.user_id)
            created_game_ids = {
                game.id
                for game in await self.load_readable_games(games)
                if game.was_created_by(ctx.user_id)
            }
            if not (games := [game_row for game_row in games if game_row.id in created_game_ids]):
                require_moderator(ctx)
        if len(games) == 1:
            await self.moderation_cog.show_game_controls(ctx, games[0].id)
            return
        practice_ids = await list_practice_game_ids(self.database, ctx.require_guild_id())
        games.sort(key=lambda game_row: game_row.id in practice_ids)
        page = paginate_items(games, page_index, MAX_OPTIONS)
        practice_rows = [game_row for game_row in page.items if game_row.id in practice_ids]
        practice_players = {game_row.id: "" for game_row in practice_rows} | {
            game.id: game.participants[CREATOR_SEAT].name
            for game in await self.load_readable_games(practice_rows)
            if CREATOR_SEAT in game.participants
        }
        channel_names = [
            getattr(self.client.get_channel(game_row.channel_id), "name", None)
            for game_row in page.items
        ]
        await ctx.show_screen(
            render_game_select_screen(
                page, channel_names, practice_players, is_moderator=is_moderator(ctx)
            )
        )

    @routes.SUBSCRIBE.handler
    async def set_subscription(self, ctx: InteractionContext, guild_id: int, enabled: bool) -> None:
        """Enable or disable the user's new-game DMs for `guild_id`."""
        if enabled and ctx.require_guild_id() != guild_id:
            raise StaleComponentError
        await save_subscription(self.user_settings, self.subscribers, ctx, guild_id, enabled)
        await ctx.show_screen(render_subscription_screen(guild_id, enabled))
