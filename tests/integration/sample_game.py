"""A sample turn-based game on the real runtime. Run this module with `run` to host it.

Users vote in the guild or in a DM. Each turn ends at its deadline with a digest.
"""

from discord import app_commands

import bot.cli
import bot.client
from bot.cog import GameCog, Interaction
from bot.database.tables.games import games
from bot.games.adapter import GameAdapter
from bot.games.live_message import LiveMessage
from bot.interactions.context import InteractionContext
from bot.interactions.route import Route
from bot.repositories.games import MessageLocation
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_text,
    build_text_screen,
)
from engine.game import Command, ErasePlayer, Event, GameState, Rules, Tick

VOTE, HURRY, LANGUAGE = Route("ballot.vote"), Route("ballot.hurry"), Route("ballot.language")
DELETE, RUNNING = Route("ballot.delete"), Route("ballot.running")
DISTANT_FUTURE_SECONDS = 1e6


class BallotState(GameState):
    """The turn length, the deadline, the turn number and the vote count."""

    seconds: float
    ends: float
    turn: int = 1
    votes: int = 0

    @property
    def deadline(self):
        return self.ends

    @property
    def is_over(self):
        return False


class Vote(Command):
    """Adds one vote."""


class Hurry(Command):
    """Moves the deadline to now."""


class TurnEnded(Event):
    """The event of a passed deadline."""

    type_name = "TurnEnded"

    turn: int


def apply_command(state, command, now):
    """Apply `command` to `state` and return the events."""
    if isinstance(command, Vote):
        state.votes += 1
    elif isinstance(command, Hurry):
        state.ends = now
    elif isinstance(command, Tick):
        state.turn, state.ends = state.turn + 1, now + state.seconds
        return [TurnEnded(turn=state.turn - 1)]
    return []


def render_board(game):
    """Render the turn and the vote count with their buttons."""
    buttons = (build_button("Vote", VOTE(game.id)), build_button("Hurry", HURRY(game.id)))
    return build_container_screen(
        build_text(f"Turn {game.state.turn}, {game.state.votes} votes"), build_action_row(*buttons)
    )


class BallotAdapter(GameAdapter):
    """Enqueues a digest and a reminder after each turn, and updates the board."""

    rules = Rules("ballot", BallotState, apply_command)
    title = "Ballot"
    retention_days = 14

    def __init__(self, client):
        self.bot = client

    def export_player_data(self, state, seat):
        return {"written": []}

    def build_erasure_command(self, seat):
        return ErasePlayer(seat=seat)

    def format_violation(self, violation, game):
        return violation.reason

    def before_save(self, transaction):
        for event in transaction.events:
            transaction.enqueue_job("post", words=f"Digest {event.turn}")
            transaction.enqueue_job(
                "post", words=f"Reminder {event.turn}", due=transaction.now + 0.2
            )
        if transaction.state.ends < transaction.game.state.ends:
            transaction.enqueue_job("post", words=f"Hurried {transaction.state.turn}")

    def after_save(self, game, events):
        self.on_recovered(game)

    def on_recovered(self, game):
        live_message = LiveMessage(
            game, "board", lambda: render_board(game), "en", is_public=True, min_edit_interval=0.05
        )
        self.bot.message_updater.schedule_update(
            game.live_messages.setdefault("board", live_message)
        )


class BallotCog(GameCog):
    """The sample game's command, routes and outbox handler."""

    def __init__(self, client):
        super().__init__(game_service=client.game_service)
        self.bot = client
        self.adapter = BallotAdapter(client)
        client.game_service.register_adapter(self.adapter)
        client.outbox.register_handler("post", self.handle_post_job)

    async def handle_post_job(self, job):
        game = await self.bot.game_service.get_game(self.adapter, job.game_id)
        await self.bot.message_sender.send_message(
            game.channel_id, build_text_screen(job.payload["words"]), job.key
        )

    @app_commands.command(description="Start a ballot")
    async def ballot(self, interaction: Interaction, seconds: float = DISTANT_FUTURE_SECONDS):
        ctx = InteractionContext.from_interaction(interaction)
        game = await self.bot.game_service.create_game(
            self.adapter,
            BallotState(seed=0, seconds=seconds, ends=ctx.received_at + seconds),
            guild_id=ctx.guild_id,
            channel_id=ctx.channel_id,
            language="en",
            creator=ctx.participant,
            initialize=lambda transaction: transaction.assign_seat(0, ctx.participant),
        )
        await self.bot.message_updater.save_location(game, "board", MessageLocation(ctx.channel_id))
        self.adapter.on_recovered(game)
        await ctx.send_ephemeral(build_text_screen("Started"))
        await self.bot.message_sender.send_dm(
            ctx.user_id, render_board(game), game.build_idempotency_key("dm")
        )

    @VOTE.handler
    async def cast_vote(self, ctx: InteractionContext, game_id: int):
        await self.bot.game_service.apply_command(
            await self.get_accessible_game(ctx, self.adapter, game_id), Vote()
        )
        await ctx.send_ephemeral(build_text_screen("Counted"))

    @HURRY.handler
    async def end_turn_now(self, ctx: InteractionContext, game_id: int):
        await self.bot.game_service.apply_command(
            await self.get_accessible_game(ctx, self.adapter, game_id), Hurry()
        )
        await ctx.send_ephemeral(build_text_screen("Counted"))

    @DELETE.handler
    async def delete_game(self, ctx: InteractionContext, game_id: int):
        async with self.bot.database.begin_transaction() as connection:
            await connection.execute(games.delete().where(games.c.id == game_id))
        self.bot.game_service.cache.invalidate_game(game_id)
        await ctx.send_ephemeral(build_text_screen("Deleted"))

    @RUNNING.handler
    async def show_active_count(self, ctx: InteractionContext):
        await ctx.send_ephemeral(
            build_text_screen(f"Running {len(self.bot.tick_scheduler.active_games)}")
        )

    @LANGUAGE.handler
    async def set_language(self, ctx: InteractionContext, code: str = ""):
        """Respond with the user's previous language, and set it to `code` if given."""
        if code:
            await self.bot.user_settings.upsert_settings(ctx.user_id, language=code)
        await ctx.send_ephemeral(build_text_screen(f"It was {ctx.user_settings.language}"))


async def setup(client):
    await client.add_cog(BallotCog(client))


if __name__ == "__main__":
    bot.client._list_extension_names = lambda: [__spec__.name]
    bot.cli.main()
