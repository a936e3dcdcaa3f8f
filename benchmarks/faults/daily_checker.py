"""Compares the daily quiz's interactions and screens with the stored attempts."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from benchmarks.fake_discord import Message
from benchmarks.fake_discord.models import Json, User
from benchmarks.faults.database_inspector import DatabaseInspector
from benchmarks.simulated_players import screen_parser
from cogs.daily import routes
from cogs.privacy.routes import ERASE
from engine.daily.attempt import RecordedAnswer

type QuestionKey = tuple[int, int]
"""(the attempt's game ID, question index)."""


class DailyChecker:
    """Records requested and acknowledged answers, and who was shown each attempt."""

    def __init__(self, inspector: DatabaseInspector) -> None:
        self.outcomes: defaultdict[QuestionKey, set[bool]] = defaultdict(set)
        """Whether the answer was correct, according to each screen that acknowledged it."""
        self._inspector = inspector
        self._recipient_ids: defaultdict[int, set[int | None]] = defaultdict(set)
        """By game ID. None stands for a public message."""
        self._requests: set[tuple[int, str]] = set()
        self._erasing_user_ids: set[int] = set()

    def on_interaction(self, user: User, data: Json) -> None:
        """Record an answer or an erasure that `user` requested."""
        custom_id = data.get("custom_id", "")
        route_name = screen_parser.get_route_name(custom_id)
        if route_name == routes.ANSWER.name:
            self._requests.add((user.id, screen_parser.get_question_key(custom_id)))
        elif route_name == ERASE.name:
            self._erasing_user_ids.add(user.id)

    def on_message(self, message: Message) -> None:
        """Record the recipient of a question, and the outcome that `message` acknowledges."""
        components = screen_parser.group_components_by_route(message)
        for route in routes.ANSWER, routes.REPORT:
            if route.name in components:
                game_id, index = map(int, components[route.name][0]["custom_id"].split(":")[1:3])
                recipient = message.ephemeral_recipient
                self._recipient_ids[game_id].add(recipient.id if recipient else None)
                if route is routes.REPORT:
                    self.outcomes[game_id, index].add(screen_parser.shows_correct_answer(message))

    def find_lost_answers(self) -> Iterator[str]:
        """Yield acknowledged answers that are not stored, or are stored with another outcome."""
        stored_outcomes = {key: {answer.is_correct} for _, key, answer in self._load_answers()}
        for (game_id, index), outcomes in self.outcomes.items():
            may_be_erased = self._recipient_ids[game_id] & self._erasing_user_ids
            if stored_outcomes.get((game_id, index), may_be_erased and outcomes) != outcomes:
                yield f"daily answer {index} in game {game_id}"

    def find_unrequested_moves(self) -> Iterator[str]:
        """Yield stored answers that their user never sent, and totals that count one twice."""
        for user_id, (game_id, index), answer in self._load_answers():
            question_key = screen_parser.get_question_key(routes.ANSWER(game_id, index, 0))
            if answer.pick is not None and (user_id, question_key) not in self._requests:
                yield f"daily answer {index} in game {game_id}"
        for (user_id,) in self._inspector.fetch_rows(
            "SELECT user_id FROM daily_players AS player WHERE (quiz_count, correct_count) != "
            "(SELECT count(correct_count), total(correct_count) FROM daily_attempts "
            "WHERE guild_id = player.guild_id AND user_id = player.user_id)"
        ):
            yield f"the daily totals of user {user_id}"

    def find_leaks(self) -> Iterator[str]:
        """Yield attempts whose questions were shown in public or to another user."""
        owner_ids = dict(self._inspector.fetch_rows("SELECT game_id, user_id FROM daily_attempts"))
        for game_id, recipient_ids in self._recipient_ids.items():
            owner_id = owner_ids.get(game_id, next(iter(recipient_ids)))
            if owner_id is None or recipient_ids != {owner_id}:
                yield f"a daily question of game {game_id} was shown to another user"

    def _load_answers(self) -> Iterator[tuple[int, QuestionKey, RecordedAnswer]]:
        """Yield (user ID, question key, answer) for each stored answer."""
        query = "SELECT user_id, id, state FROM daily_attempts JOIN games ON id = game_id"
        for user_id, game_id, state in self._inspector.fetch_rows(query):
            for index, answer in enumerate(msgspec.json.decode(state).get("answers", ())):
                yield user_id, (game_id, index), RecordedAnswer(*answer)
