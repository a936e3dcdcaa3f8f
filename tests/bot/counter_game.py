"""A minimal game for testing the runtime: a counter that users add to."""

from functools import partial

from discord import app_commands

from bot.cog import GameCog
from bot.games.adapter import GameAdapter
from bot.games.live_message import LiveMessage
from bot.interactions.context import InteractionContext
from bot.interactions.route import Route
from bot.repositories.games import MessageLocation, Participant
from bot.ui.components import build_action_row, build_button, build_container_screen, build_text
from engine.game import (
    Command,
    ErasePlayer,
    Event,
    GameState,
    Recover,
    Rules,
    RuleViolationError,
    Stop,
    Tick,
)

ROUND_SECONDS = 20
ADD = Route("counting.add")
PANEL = Route("counting.panel")
SCRIPT = Route("counting.script")


class Add(Command):
    """Adds `amount` to the total; rejected if negative."""

    amount: int = 1


class Added(Event):
    """The event of an accepted `Add`."""

    type_name = "Added"

    amount: int


class CounterState(GameState):
    """The total, an optional deadline and a log of timer commands."""

    total: int = 0
    due: float | None = None
    clock: str = ""
    """A T for each tick and an R for each recovery."""
    stopped: bool = False

    @property
    def deadline(self):
        return self.due

    @property
    def is_over(self):
        return self.stopped


def apply_command(state, command, now):
    """Apply `command` to `state` and return the events."""
    match command:
        case Add(amount=amount):
            state.total += amount
            if amount < 0:
                raise RuleViolationError("negative")
            return [Added(amount=amount)]
        case Tick() | Recover():
            state.clock += type(command).__name__[0]
            state.due = state.due and now + ROUND_SECONDS
        case Stop():
            state.stopped, state.due = True, None
    return []


class CounterAdapter(GameAdapter):
    """Re-renders the game's live messages after every change."""

    rules = Rules("counting", CounterState, apply_command)
    title = "Counter"
    retention_days = 14
    is_real_time = True

    def __init__(self, bot):
        self._bot = bot

    def export_player_data(self, state, seat):
        return {"written": []}

    def build_erasure_command(self, seat):
        return ErasePlayer(seat=seat)

    def format_violation(self, violation, game):
        return f"Refused: {violation.reason}"

    def after_save(self, game, events):
        self.on_recovered(game)

    def on_recovered(self, game):
        for live_message in game.live_messages.values():
            self._bot.message_updater.schedule_update(live_message)


def render_counter(game):
    """Render the total with the Add and Panel buttons."""
    buttons = build_action_row(
        build_button("Add", ADD(game.id, 1)), build_button("Panel", PANEL(game.id))
    )
    return build_container_screen(build_text(f"Total {game.state.total}"), buttons)


class CounterCog(GameCog):
    """The counter game's routes, and a hook that runs a test's own handler."""

    def __init__(self, bot):
        super().__init__(game_service=bot.game_service)
        self.bot = bot
        self.adapter = CounterAdapter(bot)
        self.script = None
        """The handler that the `SCRIPT` route and `/script` call with their context."""
        self.delivery_failures = []
        bot.game_service.register_adapter(self.adapter)

    async def create_game(self, guild_id, channel_id, *, timed=False):
        """Create a game; if `timed`, it ticks every `ROUND_SECONDS`."""
        state = CounterState(seed=0, due=self.bot.clock.now() + ROUND_SECONDS if timed else None)
        location = {"guild_id": guild_id, "channel_id": channel_id, "language": "en"}
        return await self.bot.game_service.create_game(
            self.adapter, state, **location, creator=Participant(1, "A", "en")
        )

    def get_board(self, game, **options):
        """Return the live board message of `game`, creating it if necessary."""

        async def record_failure(failure):
            self.delivery_failures.append(failure)

        game.locations.setdefault("board", MessageLocation(game.channel_id))
        board = LiveMessage(
            game,
            "board",
            partial(render_counter, game),
            "en",
            True,
            on_delivery_failure=record_failure,
            **options,
        )
        return game.live_messages.setdefault("board", board)

    @ADD.handler
    async def add_amount(self, ctx: InteractionContext, game_id: int, amount: int) -> None:
        game = await self.get_accessible_game(ctx, self.adapter, game_id)
        await self.bot.game_service.apply_command(game, Add(amount=amount))
        await self.bot.message_updater.respond_with_update(ctx, self.get_board(game))

    @PANEL.handler
    async def show_panel(self, ctx: InteractionContext, game_id: int) -> None:
        game = await self.get_accessible_game(ctx, self.adapter, game_id)
        panel = LiveMessage(game, "panel", partial(render_counter, game), "en", is_timed=True)
        await self.bot.message_updater.respond_with_update(
            ctx, game.live_messages.setdefault("panel", panel)
        )

    @SCRIPT.handler
    async def run_script(self, ctx: InteractionContext) -> None:
        await self.script(ctx)

    @app_commands.command(name="script", description="Do as the test says")
    async def run_script_command(self, interaction) -> None:
        await self.script(InteractionContext.from_interaction(interaction))
