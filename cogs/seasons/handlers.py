"""The `/season` command and its controls."""

from dataclasses import dataclass, replace
from math import inf

import discord
from discord import app_commands

from bot.cog import Cog, Interaction
from bot.core.errors import StaleComponentError, UserFacingError
from bot.database.connection import Database
from bot.i18n.translation import N_, _, use_language
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import format_bot_absent, is_host, require_host
from bot.interactions.route import parse_argument
from bot.repositories.drafts import DraftRepository
from bot.repositories.seasons import SeasonRepository
from cogs.seasons import routes, screens
from cogs.seasons.form import DEFAULT_NIGHT_LIMIT, SeasonForm, apply_form, build_season_modal
from cogs.seasons.lifecycle import SeasonLifecycle
from cogs.seasons.role_checks import find_choice_problem, find_role_problem
from engine.seasons.season import MAX_SEASONS_PER_GUILD, Season


@dataclass(eq=False, kw_only=True)
class SeasonCog(Cog):
    """Shows a guild's newest season, and lets hosts change it."""

    client: discord.Client
    database: Database
    lifecycle: SeasonLifecycle
    repository: SeasonRepository

    @app_commands.command(name="season", description=N_("The tournament season and its standings"))
    @app_commands.guild_only()
    async def run_season_command(self, interaction: Interaction) -> None:
        """Handle `/season`."""
        await self.show_season(InteractionContext.from_interaction(interaction))

    @routes.SHOW.handler
    async def show_season(self, ctx: InteractionContext) -> None:
        """Show the guild's newest season."""
        if seasons := await self.repository.list_seasons(ctx.require_guild_id()):
            table, time_zone = (
                await self.repository.load_table(seasons[0]),
                ctx.guild_settings.time_zone,
            )
            screen = screens.render_season_screen(
                table, ctx.user_id, time_zone, is_host=is_host(ctx)
            )
        else:
            screen = screens.render_no_season_screen(is_host=is_host(ctx))
        await ctx.show_screen(screen)

    @routes.OPEN_MODAL.handler
    async def open_modal(
        self, ctx: InteractionContext, number: int, is_retry: bool = False
    ) -> None:
        """Open the modal of season `number`, with the rejected values if `is_retry`."""
        season, _previous = await self._load_editable_season(ctx, number)
        time_zone = ctx.guild_settings.time_zone
        draft = await self._get_drafts(ctx).load_draft() if is_retry else None
        form = draft or SeasonForm.from_season(season, time_zone)
        await ctx.send_modal(build_season_modal(number, form, time_zone, ctx.received_at))

    @routes.SUBMIT_MODAL.handler
    async def submit_modal(self, ctx: InteractionContext, number: int) -> None:
        """Save and show season `number`, or keep invalid values as a draft and show the error."""
        async with self.lifecycle.get_lock(ctx.require_guild_id()):
            season, previous = await self._load_editable_season(ctx, number)
            form, time_zone = SeasonForm.from_submission(ctx), ctx.guild_settings.time_zone
            try:
                season, problem = (
                    apply_form(season, form, previous, time_zone, ctx.received_at),
                    None,
                )
            except UserFacingError as error:
                problem = str(error)
            else:
                await self.lifecycle.save_season(season)
        if problem:
            await self._get_drafts(ctx).save_draft(form, ctx.received_at)
            await ctx.show_screen(screens.render_form_error_screen(number, problem))
        else:
            await self.show_season(ctx)

    @routes.SHOW_ROLE.handler
    async def show_role(self, ctx: InteractionContext, number: int) -> None:
        """Show the champion role of season `number`, and any problem with it."""
        season, guild = await self._load_running_season(ctx, number), self._get_guild(ctx)
        problem = None
        if season.role_id:
            problem = find_role_problem(guild, season.role_id, ctx.guild_settings)
            if guild.get_role(season.role_id) is None:
                season = replace(season, role_id=None)
        await ctx.show_screen(screens.render_role_screen(season, problem))

    @routes.SELECT_ROLE.handler
    async def select_role(self, ctx: InteractionContext, number: int) -> None:
        """Set or clear the champion role of season `number`, unless the role is refused."""
        role_id = parse_argument(int, ctx.selected_value) if ctx.selected_values else None
        async with self.lifecycle.get_lock(ctx.require_guild_id()):
            season = await self._load_running_season(ctx, number)
            problem = find_choice_problem(ctx, self._get_guild(ctx), role_id) if role_id else None
            if not problem:
                await self.lifecycle.save_season(season := replace(season, role_id=role_id))
        await ctx.show_screen(screens.render_role_screen(season, problem))

    @routes.SET_ROLE_MODE.handler
    async def set_role_mode(self, ctx: InteractionContext, number: int, is_nightly: bool) -> None:
        """Save whether the role goes to each night's or the season's champion, and show it."""
        async with self.lifecycle.get_lock(ctx.require_guild_id()):
            season = await self._load_running_season(ctx, number)
            await self.lifecycle.save_season(replace(season, is_role_nightly=is_nightly))
        await self.show_role(ctx, number)

    @routes.CONFIRM_END.handler
    async def confirm_end(self, ctx: InteractionContext, number: int) -> None:
        """Ask whether to end or delete season `number`."""
        season = await self._load_newest_season(ctx, number)
        can_end = not season.is_finished and season.starts_at < ctx.received_at
        await ctx.show_screen(screens.render_end_confirmation_screen(season, can_end=can_end))

    @routes.END.handler
    async def end_season(self, ctx: InteractionContext, number: int) -> None:
        """End season `number`, with the final table in this channel. A running night counts."""
        async with self.lifecycle.get_lock(ctx.require_guild_id()):
            season = await self._load_running_season(ctx, number)
            if ctx.received_at <= season.starts_at:
                raise StaleComponentError
            ends_at = min(season.ends_at or inf, ctx.received_at)
            season = replace(season, ends_at=ends_at, channel_id=ctx.channel_id)
            await self.lifecycle.save_season(season)
        await ctx.show_screen(screens.render_ending_screen(season))

    @routes.DELETE.handler
    async def delete_season(self, ctx: InteractionContext, number: int) -> None:
        """Delete season `number`, which must be the newest, and show the one before it."""
        async with self.lifecycle.get_lock(ctx.require_guild_id()):
            season = await self._load_newest_season(ctx, number)
            await self.repository.delete_season(season.guild_id, number)
        await self.show_season(ctx)

    async def _load_newest_season(self, ctx: InteractionContext, number: int) -> Season:
        """Require a host, and return season `number` if it is the guild's newest."""
        require_host(ctx)
        seasons = await self.repository.list_seasons(ctx.require_guild_id())
        if not seasons or seasons[0].number != number:
            raise StaleComponentError
        return seasons[0]

    async def _load_running_season(self, ctx: InteractionContext, number: int) -> Season:
        """Load the newest season; raise StaleComponentError if it is finished."""
        season = await self._load_newest_season(ctx, number)
        if season.is_finished:
            raise StaleComponentError
        return season

    async def _load_editable_season(
        self, ctx: InteractionContext, number: int
    ) -> tuple[Season, Season | None]:
        """Require a host, and return the running or a new season `number`, and the previous one."""
        require_host(ctx)
        seasons = await self.repository.list_seasons(ctx.require_guild_id())
        running = seasons.pop(0) if seasons and not seasons[0].is_finished else None
        previous = seasons[0] if seasons else None
        if number != len(seasons) + 1:
            raise StaleComponentError
        if number > MAX_SEASONS_PER_GUILD:
            template = _("A server can keep at most {count} seasons.")
            raise UserFacingError(template.format(count=MAX_SEASONS_PER_GUILD))
        return running or self._build_default_season(ctx, number, previous), previous

    def _build_default_season(
        self, ctx: InteractionContext, number: int, previous: Season | None
    ) -> Season:
        """Return a season from today. It keeps the previous role if the user may choose that."""
        guild = self._get_guild(ctx)
        with use_language(ctx.guild_language):
            name = _("Season {number}").format(number=number)
        season = Season(
            guild_id=guild.id,
            number=number,
            name=name,
            starts_at=ctx.received_at,
            night_limit=DEFAULT_NIGHT_LIMIT,
            drop_count=1,
            channel_id=ctx.channel_id,
        )
        if previous and previous.role_id and not find_choice_problem(ctx, guild, previous.role_id):
            return replace(
                season, role_id=previous.role_id, is_role_nightly=previous.is_role_nightly
            )
        return season

    def _get_guild(self, ctx: InteractionContext) -> discord.Guild:
        """Return the cached guild; raise UserFacingError if the bot is not in it."""
        guild = self.client.get_guild(ctx.require_guild_id())
        if guild is None:
            raise UserFacingError(format_bot_absent(self.client, ctx))
        return guild

    def _get_drafts(self, ctx: InteractionContext) -> DraftRepository[SeasonForm]:
        """Return the repository of the user's season form draft in this guild."""
        return DraftRepository(self.database, SeasonForm, ctx.user_id, ctx.require_guild_id())
