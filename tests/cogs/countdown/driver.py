"""Drives Countdown through commands, buttons, selects and modals."""

from dataclasses import dataclass, field
from unittest.mock import patch

from cogs.countdown.adapter import CountdownAdapter
from engine.countdown.mechanics.designs import compute_innovation_stats
from engine.countdown.model.enums import Effect, Phase
from engine.countdown.model.public_state import Innovation, Material
from tests.harness.message_wrappers import ScreenText

ATTRIBUTES = "Speed, Reach, Wit"
BOTH_CHALLENGES = {"Challenges": {"challenges": ["Doomsday Clock", "Impediment"]}}
IRON, SALT, LOOM = 1, 2, 3


@dataclass
class CountdownDriver:
    """One Countdown game in the test guild. Tests read its state only for assertions."""

    server: object
    id: int
    players: list = field(default_factory=list)

    async def get_game(self):
        """Return the loaded game."""
        bot = self.server.bot
        return await self.server.run_coroutine(
            bot.game_service.get_game(bot.game_service.get_adapter(CountdownAdapter), self.id)
        )

    async def get_state(self):
        """Return the game's state."""
        return (await self.get_game()).state

    async def get_public_state(self):
        """Return the game's `PublicState`."""
        return (await self.get_state()).board

    async def get_project_context(self, user):
        """Return the `ProjectContext` of `user`'s project."""
        game = await self.get_game()
        return game.state.get_project_context(game.find_seat(user.id))

    async def modify_state(self, change):
        """Call `change` on the state and save it, to skip lengthy play."""
        game = await self.get_game()
        await self.server.run_coroutine(
            self.server.bot.game_service.run_transaction(
                game, lambda transaction: change(transaction.state)
            )
        )

    async def advance_turn(self):
        """Advance the clock to one second after the current deadline."""
        await self.server.advance_time(
            (await self.get_public_state()).deadline - self.server.now + 1
        )

    def list_public_messages(self, text=""):
        """Return the public messages that contain `text`."""
        return [
            message
            for message in self.server.add_member("Reader").list_messages()
            if text in message.text
        ]


async def create_countdown(server, *, seed=1, length=None, modal_answers=None, **options):
    """Create a game through the setup screen and return its driver.

    `modal_answers` maps a setup button's label to the answers for its modal.
    """
    host = server.moderator
    setup = await host.run_slash_command(
        "countdown create", **options | ({"length": length} if length else {})
    )
    for section, answers in (modal_answers or {}).items():
        await host.click_button(section, on=setup)
        await host.submit_modal(answers)
    with patch("secrets.randbits", return_value=seed):
        await host.click_button("Create game", on=setup)
    await server.advance_time(1)
    active_games = await server.run_coroutine(
        server.bot.game_repository.list_active_games(kind="countdown")
    )
    return CountdownDriver(server, active_games[-1].id)


async def join_game(driver, user, domain=".com", answers=None):
    """Join as `user` in `domain`, and return the response to the signup modal."""
    card = user.find_message_with_button(f"countdown.join:{driver.id}", driver.server.channel)
    domains = await user.click_button(f"countdown.join:{driver.id}", on=card)
    await user.click_button(domain, on=domains)
    driver.players.append(user)
    return await user.submit_modal(answers)


async def start_game(
    server, domains=(".com", ".com"), *, ratio="None", modal_answers=None, **options
):
    """Create a game with one user per entry of `domains`, and advance it to turn 1."""
    modal_answers = {
        "Time": {"Start": "Starts when the seats are full"},
        "Attributes": {"Number": "3", "Starting": ATTRIBUTES},
    } | (modal_answers or {})
    seats = {"Seats": str(len(domains)), "Computers to": ratio}
    modal_answers["Players"] = seats | modal_answers.get("Players", {})
    driver = await create_countdown(server, modal_answers=modal_answers, **options)
    for name, domain in zip(("Ada", "Bo", "Cy", "Di"), domains, strict=False):
        await join_game(driver, server.add_member(name), domain)
    if (await driver.get_public_state()).phase is Phase.PRE_GAME:
        await driver.advance_turn()
    return driver


async def open_dashboard(user):
    """Run `/countdown play` as `user`."""
    return await user.run_slash_command("countdown play")


async def navigate_to(user, *steps, on=None):
    """Click or select each of `steps` by label, starting from `on` or the dashboard."""
    screen = on or await open_dashboard(user)
    for step in steps:
        if screen.find_enabled_buttons(step):
            screen = await user.click_button(step, on=screen)
            continue
        labels = [label for menu in screen.selects for label in menu.options]
        matches = [label for label in labels if label == step] or [
            label for label in labels if step in label
        ]
        assert matches, f"no {step!r} on {screen}, whose select options are {labels}"
        screen = await user.select_option(matches[0], on=screen)
    return screen


async def read_all_pages(user, *steps, on=None):
    """Follow `steps` like `navigate_to`, and return the text of every page of that screen."""
    screen = await navigate_to(user, *steps, on=on)
    texts = [screen.text]
    while "▶" in screen.labels:
        screen = await user.click_button("▶", on=screen)
        texts.append(screen.text)
    return ScreenText("\n".join(texts).replace("\N{NO-BREAK SPACE}", " "))


async def add_order(user, *steps):
    """Add an order through the picker, following `steps`."""
    return await navigate_to(user, "Orders", "Add an order", *steps)


def add_sample_materials(state):
    """Give seat 1 Iron and the Loom, and seat 2 Salt, with 50 units of each material."""
    board = state.board
    for seat, material_id, name in ((1, IRON, "Iron"), (2, SALT, "Salt")):
        board.materials[material_id] = Material(material_id, seat, 0, name, "", 1, ())
        board.projects[seat].production[material_id] = 1
        state.private_states[seat].stocks[material_id] = 50
    effects = (Effect.BREAKTHROUGH,)
    stats = compute_innovation_stats(board, (IRON,), 1)
    board.innovations[LOOM] = Innovation(LOOM, 1, 0, "Loom", "It weaves", (IRON,), effects, *stats)
    board.projects[1].levels[LOOM] = 1
    board.proposals_made = LOOM
    for project in board.projects.values():
        project.ratings = [8] * len(project.ratings)
    if board.doomsday:
        board.doomsday.seconds = 10


async def create_game_with_materials(server, domains=(".com", ".com"), **options):
    """Start a game and apply `add_sample_materials` to it."""
    driver = await start_game(server, domains, **options)
    await driver.modify_state(add_sample_materials)
    return driver


async def set_amount(user, screen, side, item, quantity):
    """Put `quantity` of `item` on one `side` of the offer editor `screen`."""
    await navigate_to(user, side, item, on=screen)
    return await user.submit_modal({"Amount": str(quantity)})
