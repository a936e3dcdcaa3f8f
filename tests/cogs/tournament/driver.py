"""Drives tournament nights through the real bot's UI."""

from cogs.tournament import routes
from cogs.tournament.adapter import TournamentAdapter
from cogs.trivia import routes as trivia_routes
from engine.tournament.model.state import Phase
from tests.harness.database_helpers import dump_tables
from tests.harness.trivia_driver import TriviaDriver


async def announce_night(server, *users, **modal_answers):
    """Create a night and sign up `users`. Each keyword is a settings button and its answers."""
    host = server.moderator
    setup = await host.run_slash_command("tournament create")
    for label, answers in modal_answers.items():
        await host.click_button(label, on=setup)
        await host.submit_modal(answers)
    await host.click_button("Announce it", on=setup)
    driver = await find_newest_night(server)
    await driver.join_night(*users)
    return driver


async def start_night(server, *users, rounds=2):
    """Start a night of `rounds` five-minute rounds with `users`."""
    driver = await announce_night(server, *users, Rounds={"rounds": str(rounds), "minutes": "5"})
    await server.moderator.click_button("Start now", on=driver.card)
    await driver.wait_for_round(1)
    return driver


async def find_newest_night(server):
    """Return the driver of the newest night that is open for sign-up."""
    card = await server.advance_until(
        lambda: server.moderator.find_message_with_button("Start now")
    )
    driver = NightDriver(server, card)
    await driver.load_night()
    return driver


def add_members(server, count):
    """Add `count` members, named P00, P01 and so on."""
    return [server.add_member(f"P{index:02}") for index in range(count)]


def list_question_ids(table, mask_name):
    """Return the IDs of the "charge" or "duel" questions in the pool of `table`."""
    pool = table.state.pool
    mask = getattr(pool.masks, mask_name)
    return [question.id for index, question in enumerate(pool.questions) if mask >> index & 1]


async def load_result_rows(server):
    """Return the rows of `tournament_results`, by night and then by rank."""
    rows = (await dump_tables(server)).get("tournament_results", [])
    return sorted(rows, key=lambda row: (row.game_id, row.rank))


class NightDriver:
    """Plays one night through its messages."""

    def __init__(self, server, card):
        self.server = server
        self.card = card
        self.id = int(card.buttons[0].custom_id.split(":")[1])
        self.users = []
        self.night = None

    @property
    def state(self):
        return self.night.state

    @property
    def standings(self):
        location = self.night.locations["standings"]
        messages = self.server.moderator.list_messages(self.server.channel)
        return next(message for message in messages if message.id == location.message_id)

    async def load_night(self):
        """Load the night from the running bot. Call it again after a restart."""
        service = self.server.bot.game_service
        self.night = await self.server.run_coroutine(
            service.get_game(service.get_adapter(TournamentAdapter), self.id)
        )

    async def join_night(self, *users):
        """Click Join on the card as each of `users`, and return the last reply."""
        reply = None
        for user in users:
            self.users += [] if user in self.users else [user]
            reply = await user.click_button(routes.JOIN(self.id), on=self.card)
        return reply

    async def wait_for_round(self, round_number, within=120):
        """Wait until every table of the round has its board, and the standings link to them."""
        await self.server.advance_until(
            lambda: (
                self.state.round_number == round_number
                and self.state.phase is Phase.PLAYING
                and all(table.game_id and self._find_board(table) for table in self.state.tables)
            ),
            within=within,
        )
        await self.server.advance_time(4)

    def list_tables(self):
        """Return a `TriviaDriver` for each table, whose `users` are in the order of their seats."""
        drivers = []
        for table in self.state.tables:
            driver = TriviaDriver(self.server, self._find_board(table))
            seated = [user for user in self.users if driver.get_seat_number(user) is not None]
            driver.users = sorted(seated, key=driver.get_seat_number)
            drivers.append(driver)
        return drivers

    async def open_panels(self):
        """Click Play as every seated user."""
        for table in self.list_tables():
            for user in table.users:
                await table.open_panel(user)

    async def answer_in_order(self, ranking):
        """Give the seated users of `ranking` distinct scores at each table, best first."""
        for table in self.list_tables():
            users = [user for user in ranking if user in table.users]
            for index, user in enumerate(users):
                score = len(users) // 2 - index
                for is_correct in [score > 0] * abs(score) or [True, False]:
                    await table.answer_question(user, correct=is_correct)

    async def wait_for_time_limit(self):
        """Let a five-minute round expire, with no player idle long enough for autoplay."""
        await self.server.advance_time(150)
        await self.open_panels()
        await self.server.advance_until(lambda: self.state.phase is not Phase.PLAYING, within=400)

    async def play_round(self, ranking):
        """Play the current five-minute round, so that each table finishes in `ranking` order."""
        await self.open_panels()
        await self.answer_in_order(ranking)
        await self.wait_for_time_limit()

    def _find_board(self, table):
        return self.server.moderator.find_message_with_button(
            trivia_routes.LEAVE(table.game_id), self.server.get_channel(table.channel_id)
        )
