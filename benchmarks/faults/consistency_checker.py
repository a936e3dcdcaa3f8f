"""Compares users' interactions and the bot's responses with the stored events."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from discord import ButtonStyle

from benchmarks.fake_discord import Message
from benchmarks.fake_discord.models import Json, User, walk_components
from benchmarks.faults.database_inspector import StoredEvent
from benchmarks.simulated_players import screen_parser
from cogs.trivia.routes import ANSWER, COMMIT, ENTER, LEAVE, REMATCH

SeatKey = tuple[int, int]
"""(game ID, seat number)."""


class ConsistencyChecker:
    """Records requested and acknowledged trivia moves, leaks and duplicate posts."""

    def __init__(self) -> None:
        self.answered: defaultdict[SeatKey, dict[int, bool]] = defaultdict(dict)
        """Whether a panel acknowledged the answer as correct, by question number."""
        self.committed: set[tuple[int, int, int, int]] = set()
        """(user ID, game ID, duel ID, round) of each acknowledged duel answer."""
        self.panel_recipients: defaultdict[SeatKey, list[int]] = defaultdict(list)
        """The IDs of the users who were shown a seat's panel, with one entry for each change."""
        self.leaks: list[str] = []
        self._requests: set[tuple[int, str, tuple[int, ...]]] = set()
        self._posts: dict[Message, tuple[int, str]] = {}

    @property
    def acknowledged_count(self) -> int:
        """The number of answers and duel commits that the bot has confirmed."""
        return sum(map(len, self.answered.values())) + len(self.committed)

    def on_interaction(self, user: User, data: Json) -> None:
        """Record an answer that `user` requested."""
        custom_id = data.get("custom_id", "")
        if screen_parser.get_route_name(custom_id) in (ANSWER.name, COMMIT.name):
            with suppress(ValueError):
                self._requests.add(
                    (
                        user.id,
                        screen_parser.get_route_name(custom_id),
                        _parse_arguments(custom_id)[:-1],
                    )
                )

    def on_message(self, message: Message) -> None:
        """Record the acknowledgments and leaks in `message`."""
        if message.deleted or not message.author.is_bot:
            return
        if not message.ephemeral_recipient and message not in self._posts:
            self._posts[message] = message.channel.id, _get_subject(message)
        for component in walk_components(message.data["components"]):
            route = screen_parser.get_route_name(component.get("custom_id", ""))
            if route not in (ANSWER.name, COMMIT.name):
                continue
            if message.ephemeral_recipient is None:
                self.leaks.append(f"a panel was shown in public: {message.body}")
            elif route == ANSWER.name:
                self._record_panel(message, message.ephemeral_recipient, component["custom_id"])
            elif component["style"] == ButtonStyle.success.value:
                game_id, duel, round_number, _option = _parse_arguments(component["custom_id"])
                self.committed.add((message.ephemeral_recipient.id, game_id, duel, round_number))
        if screen_parser.reveals_open_question(message):
            self.leaks.append(f"an open question was marked: {message.body}")

    def find_duplicate_posts(self) -> list[str]:
        """Return the subjects that have more than one undeleted message in a channel."""
        posts = Counter(
            post_key for message, post_key in self._posts.items() if not message.deleted
        )
        return [subject for (_channel, subject), count in posts.items() if count > 1]

    def find_lost_moves(
        self, histories: dict[int, list[StoredEvent]], seats: dict[SeatKey, int]
    ) -> list[str]:
        """Return acknowledged moves that are missing from `histories` or differ from them."""
        lost_answers, stored_picks = [], set()
        for game_id, history in histories.items():
            results = {
                (seat, question_number): is_correct
                for seat, question_number, is_correct, _by_human in _iterate_charge_answers(history)
            }
            for seat in {seat for seat_game_id, seat in self.answered if seat_game_id == game_id}:
                for question_number, is_correct in self.answered[game_id, seat].items():
                    if results.get((seat, question_number)) != is_correct:
                        lost_answers.append(
                            f"answer {question_number} of seat {seat} in game {game_id}"
                        )
            for seat, duel, round_number, _by_human in _iterate_duel_picks(history):
                user_ids = self._list_occupants((game_id, seat), history, seats)
                stored_picks |= {(user_id, game_id, duel, round_number) for user_id in user_ids}
        missing = [pick for pick in self.committed - stored_picks if pick[1] in histories]
        # A user whose data was erased has no seat row.
        return lost_answers + [
            f"the pick in round {round_number} of duel {duel} in game {game_id}"
            for _user, game_id, duel, round_number in missing
            if (None, game_id, duel, round_number) not in stored_picks
        ]

    def find_unrequested_moves(
        self, histories: dict[int, list[StoredEvent]], seats: dict[SeatKey, int]
    ) -> list[str]:
        """Return stored moves that the seat's user never requested, or that were applied twice."""
        failures = []
        for game_id, history in histories.items():
            moves = [
                (s, ANSWER.name, (game_id, s, n))
                for s, n, _, by_human in _iterate_charge_answers(history)
                if by_human
            ]
            moves += [
                (s, COMMIT.name, (game_id, d, r))
                for s, d, r, by_human in _iterate_duel_picks(history)
                if by_human
            ]
            for (seat, route, arguments), count in Counter(moves).items():
                is_requested = any(
                    user_id is None or (user_id, route, arguments) in self._requests
                    for user_id in self._list_occupants((game_id, seat), history, seats)
                )
                if count > 1 or not is_requested:
                    failures.append(f"{route} {arguments} of seat {seat}")
        return failures

    def find_leaks(
        self, histories: dict[int, list[StoredEvent]], seats: dict[SeatKey, int]
    ) -> list[str]:
        """Return the leaks, including panels shown to a user other than the seat's."""
        return self.leaks + [
            f"the panel of seat {seat} was shown to another user"
            for seat, recipients in self.panel_recipients.items()
            if seat in seats
            and set(recipients[_count_takeovers(histories[seat[0]], seat[1]) :]) - {seats[seat]}
        ]

    def _list_occupants(
        self, seat: SeatKey, history: list[StoredEvent], seats: dict[SeatKey, int]
    ) -> list[int | None]:
        """Return the users whom latecomers replaced in `seat`, then its user or None if erased."""
        former_user_ids = self.panel_recipients.get(seat, [])[: _count_takeovers(history, seat[1])]
        return [*former_user_ids, seats.get(seat)]

    def _record_panel(self, panel: Message, recipient: User, custom_id: str) -> None:
        game_id, seat, question_number, _option = _parse_arguments(custom_id)
        if self.panel_recipients[game_id, seat][-1:] != [recipient.id]:
            self.panel_recipients[game_id, seat].append(recipient.id)
        # A latecomer's first panel shows no outcome for the previous answer, a computer's.
        is_correct = screen_parser.shows_correct_answer(panel)
        if is_correct or "\n❌ " in panel.body:
            self.answered[game_id, seat].setdefault(question_number - 1, is_correct)


def _count_takeovers(history: list[StoredEvent], seat: int) -> int:
    """Return how often a latecomer took `seat` after a person had held it."""
    arrivals = [
        name
        for _timestamp, name, payload in history
        if name in ("Joined", "SeatTaken")
        and payload["seat"] == seat
        and not payload.get("computer")
    ]
    return arrivals[1:].count("SeatTaken")


def _parse_arguments(custom_id: str) -> tuple[int, ...]:
    return tuple(map(int, custom_id.split(":")[1:]))


def _get_subject(message: Message) -> str:
    """Identify a message by its identifying component, its digest heading or its text."""
    components_by_route = screen_parser.group_components_by_route(message)
    identifying = (
        components_by_route[route.name]
        for route in (LEAVE, ENTER, REMATCH)
        if route.name in components_by_route
    )
    heading = message.body.partition("\n")[0]
    is_digest = heading.startswith("## ") and ": turn " in heading
    fallback = heading if is_digest else message.body
    return next((str(components[0]["custom_id"]) for components in identifying), fallback)


def _iterate_charge_answers(history: list[StoredEvent]) -> Iterator[tuple[int, int, bool, bool]]:
    """Yield (seat, question number, is correct, by human) for each charge answer."""
    answer_counts: Counter[int] = Counter()
    for _timestamp, name, payload in history:
        if name == "Answered" and payload["duel"] is None:
            answer_counts[payload["seat"]] += 1
            yield (
                payload["seat"],
                answer_counts[payload["seat"]],
                payload["right"],
                not payload["by_computer"],
            )


def _iterate_duel_picks(history: list[StoredEvent]) -> Iterator[tuple[int, int, int, bool]]:
    """Yield (seat, duel ID, round, by human) for each committed duel answer."""
    rounds, is_human = {}, {}
    for _timestamp, name, payload in history:
        if name == "RoundOpened":
            rounds[payload["duel"]] = payload["round"]
        elif name == "Joined":
            is_human[payload["seat"]] = not payload["computer"]
        elif name == "ControlChanged":
            is_human[payload["seat"]] = payload["control"] == "person"
        elif name == "Committed":
            yield (
                payload["seat"],
                payload["duel"],
                rounds[payload["duel"]],
                is_human[payload["seat"]],
            )
