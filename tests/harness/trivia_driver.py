"""Drives trivia games through the real bot's UI, with correct or wrong answers on demand.

    driver = await play_game(server, ada, bo)  # a finished game that ada won

    driver = await start_trivia_game(server, ada, bo, computers=["easy"])
    await driver.answer_question(ada, correct=False)
    await driver.attack_player(ada, bo)  # fills the bar first
    await driver.ready_players(ada, bo)
    await driver.commit_answer(ada), driver.suggest_answer(cy, correct=False)
    await driver.play_round(ada)  # ada is correct and her opponent is wrong
    await driver.play_duel(ada, bo, winner=bo)  # from the attack to the end
    await driver.play_to_end(ada)

A computer player is identified by its seat number. The correct option is read from the game state.
"""

from cogs.trivia import routes
from engine.trivia.model.state import DuelPhase


async def open_lobby(server, *users, computers=(), channel=None):
    """Open a lobby with `users` and one computer player per strength in `computers`."""
    driver = TriviaDriver(
        server, await server.moderator.run_slash_command("trivia start", channel=channel)
    )
    for user in users:
        await driver.join_lobby(user)
    for strength in computers:
        await server.moderator.select_option(
            strength, on=driver.board, menu=routes.CHANGE_COMPUTERS(driver.id)
        )
    return driver


async def start_trivia_game(server, *users, computers=(), channel=None):
    """Open a lobby, start the game and return its `TriviaDriver`."""
    driver = await open_lobby(server, *users, computers=computers, channel=channel)
    await driver.start_game()
    return driver


async def play_game(server, winner, *others, computers=(), channel=None):
    """Play a whole game that `winner` wins, and return its `TriviaDriver`."""
    driver = await start_trivia_game(server, winner, *others, computers=computers, channel=channel)
    await driver.play_to_end(winner)
    return driver


async def start_four_player_game(server):
    """Set up the rulebook's example, where Ayşe has absorbed Sam; return (driver, *users)."""
    users = [server.add_member(name) for name in ("Ada", "Ayşe", "Sam", "Kemal")]
    driver = await start_trivia_game(server, *users)
    await driver.play_duel(users[1], users[2])
    return driver, *users


async def start_game_paused_for_permissions(server):
    """Start a game whose arena Discord refuses, so that it pauses; return (driver, *users)."""
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    await server.deny_permissions(send_messages=True, send_messages_in_threads=True)
    server.inject_failure("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await driver.attack_player(ada, bo)
    await server.advance_time(minutes=5)
    return driver, ada, bo


def list_route_buttons(message, route):
    """Return the buttons of `message` whose custom ID belongs to `route`."""
    return [
        button
        for button in message.buttons
        if (button.custom_id or "").startswith(f"{route.name}:")
    ]


class TriviaDriver:
    """Plays one trivia game through its messages."""

    def __init__(self, server, board, users=()):
        """`board` is any message whose first button's custom ID contains the game ID."""
        self.server = server
        self.board = board
        self.id = int(
            next(button for button in board.buttons if button.custom_id).custom_id.split(":")[1]
        )
        self.users = list(users)
        self.panels = {}
        self.duel_panels = {}
        self._game = self._bot = None

    @property
    def game(self):
        if self._bot is not self.server.bot:
            self._game = next(
                game for game in self.server.bot.game_service.cache if game.id == self.id
            )
            self._bot = self.server.bot
        return self._game

    @property
    def state(self):
        return self.game.state

    def get_seat_number(self, player):
        """Return the seat number of `player`, a user or a seat number."""
        return player if isinstance(player, int) else self.game.find_seat(player.id)

    def find_user(self, seat):
        """Return the user in `seat`, or None for a computer player."""
        return next((user for user in self.users if self.get_seat_number(user) == seat), None)

    def get_leader(self, player):
        """Return the seat number of the leader of `player`'s collective."""
        return self.state.get_seat(self.get_seat_number(player)).leader

    def get_charge(self, player):
        """Return the charge of `player`'s collective."""
        return self.state.get_seat(self.get_leader(player)).charge

    def find_duel(self, player):
        """Return the current duel of `player`'s collective, or None."""
        return self.state.find_collective_duel(self.get_leader(player))

    def get_arena_message(self, player):
        """Return the public message of `player`'s duel."""
        location = self.game.locations[f"arena:{self.find_duel(player).id}"]
        messages = self.server.moderator.list_messages(self.server.get_channel(location.channel_id))
        return next(message for message in messages if message.id == location.message_id)

    async def join_lobby(self, user):
        """Click Join as `user`."""
        self.users.append(user)
        await user.click_button(routes.JOIN(self.id), on=self.board)

    async def start_game(self):
        """Start the game and open every user's panel."""
        await self.server.moderator.click_button(routes.BEGIN(self.id), on=self.board)
        for user in self.users:
            await self.open_panel(user)

    async def open_panel(self, user):
        """Click Play as `user` and return the panel."""
        self.panels[user] = await user.click_button(routes.PLAY(self.id), on=self.board)
        return self.panels[user]

    async def answer_question(self, user, correct=True):
        """Answer `user`'s current charge question."""
        seat, panel = self.state.get_seat(self.get_seat_number(user)), self.panels.get(user)
        custom_id = routes.ANSWER(
            self.id, seat.number, seat.question_count, _get_option_index(seat.presented, correct)
        )
        if not (panel and panel.find_enabled_buttons(custom_id)):
            panel = await self.open_panel(user)
        return await user.click_button(custom_id, on=panel)

    async def fill_bar(self, user):
        """Answer correctly until the bar of `user`'s collective is full."""
        while self.get_charge(user) < self.state.get_required_charge(self.get_leader(user)):
            await self.answer_question(user)

    async def attack_player(self, attacker, target):
        """Fill `attacker`'s bar and attack `target`."""
        await self.fill_bar(attacker)
        panel = await attacker.click_button(
            routes.TARGETS(self.id), on=await self.open_panel(attacker)
        )
        self.panels[attacker] = panel
        return await attacker.click_button(
            routes.ATTACK(self.id, self.get_seat_number(target)), on=panel
        )

    async def enter_arena(self, user):
        """Enter the duel from its arena, or else the board, and return `user`'s duel panel."""
        duel_id = self.find_duel(user).id
        custom_id = routes.ENTER(self.id, duel_id)
        if f"arena:{duel_id}" not in self.game.locations:
            await self.server.advance_until(lambda: user.find_message_with_button(custom_id))
        has_arena = f"arena:{duel_id}" in self.game.locations
        source = self.get_arena_message(user) if has_arena else self.board
        self.duel_panels[user] = await user.click_button(custom_id, on=source)
        return self.duel_panels[user]

    async def ready_players(self, *users):
        """Enter the arena as each of `users`, and wait for the first question."""
        for user in users:
            await self.enter_arena(user)
        await self.wait_for_question(users[0])

    async def wait_for_question(self, player):
        """Wait until `player`'s duel has ended or shows an open question on every message."""
        if duel := self.find_duel(player):
            await self.server.advance_until(
                lambda: self._get_phase(duel.id) in (None, DuelPhase.QUESTION)
            )
        await self.server.advance_time(0.5)

    async def commit_answer(self, user, correct=True):
        """Commit `user`'s answer in the current duel round."""
        duel, panel = self.find_duel(user), self.duel_panels.get(user)
        custom_id = routes.COMMIT(
            self.id, duel.id, duel.round, _get_option_index(duel.presented, correct)
        )
        if not (panel and panel.find_enabled_buttons(custom_id)):
            panel = await self.enter_arena(user)
        return await user.click_button(custom_id, on=panel)

    async def suggest_answer(self, user, correct=True):
        """Suggest an answer as a swarm member."""
        duel = self.find_duel(user)
        custom_id = routes.SUGGEST(
            self.id, duel.id, duel.round, _get_option_index(duel.presented, correct)
        )
        return await user.click_button(custom_id, on=self.get_arena_message(user))

    async def play_round(self, winner):
        """Play one duel round in which only `winner` is correct; computers answer on their own."""
        duel = self.find_duel(winner)
        for user in self._list_duel_users(duel):
            await self.commit_answer(
                user, correct=self.get_seat_number(user) == self.get_seat_number(winner)
            )
        await self.server.advance_until(
            lambda: self._get_round_and_phase(duel.id) != (duel.round, DuelPhase.QUESTION)
        )
        await self.wait_for_question(winner)

    async def finish_duel(self, winner):
        """Play the remaining rounds of `winner`'s duel."""
        duel = self.find_duel(winner)
        if duel.phase is DuelPhase.READY and (users := self._list_duel_users(duel)):
            await self.ready_players(*users)
        await self.wait_for_question(winner)
        while self._get_phase(duel.id):
            await self.play_round(winner)

    async def play_duel(self, attacker, target, *, winner=None):
        """Attack `target` and play the whole duel. `winner` defaults to `attacker`."""
        await self.attack_player(attacker, target)
        await self.finish_duel(attacker if winner is None else winner)

    async def play_to_end(self, winner):
        """Attack and win as `winner` until the game ends, and return the results message."""
        while not self.state.is_over:
            own_leader = self.get_leader(winner)
            idle_leaders = [
                seat.number
                for seat in self.state.seats
                if seat.leader == seat.number != own_leader and not self.find_duel(seat.number)
            ]
            if self.find_duel(winner):
                await self.finish_duel(winner)
            elif idle_leaders:
                await self.play_duel(winner, idle_leaders[0])
            else:
                await self.server.advance_time(5)
        await self.server.advance_time(1)
        return await self.server.advance_until(
            lambda: winner.find_message_with_button(routes.REMATCH(self.id))
        )

    def _list_duel_users(self, duel):
        return [user for side in duel.sides if (user := self.find_user(side.seat))]

    def _get_round_and_phase(self, duel_id):
        duel = next((duel for duel in self.state.duels if duel.id == duel_id), None)
        return (duel.round, duel.phase) if duel and not self.state.is_over else (None, None)

    def _get_phase(self, duel_id):
        return self._get_round_and_phase(duel_id)[1]


def _get_option_index(presented_question, correct):
    return presented_question[1].index("0" if correct else "1")
