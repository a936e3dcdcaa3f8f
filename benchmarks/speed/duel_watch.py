"""Measures how long a duel question takes to reach the panels of its duelists."""

import time

from benchmarks.fake_discord import FakeDiscordServer, Message
from benchmarks.faults import rule_checker
from benchmarks.faults.database_inspector import DatabaseInspector
from benchmarks.report import Report, at_most, compute_percentile
from benchmarks.simulated_players import screen_parser
from cogs.trivia.routes import COMMIT


class DuelWatch:
    """Records when each duel question reaches each duelist's panel."""

    def __init__(self, discord: FakeDiscordServer) -> None:
        self._delivered_at: dict[tuple[str, int], float] = {}
        """By the question's custom ID prefix and the user's ID."""
        discord.add_message_listener(None, self._record_delivery)

    def add_results(self, report: Report, record: DatabaseInspector) -> None:
        """Add the delivery lags and lost questions to `report`, from the events in `record`."""
        histories = record.load_histories("trivia")
        opened_at = {
            screen_parser.get_question_key(COMMIT(game_id, facts["duel"], facts["round"], 0)): at
            for game_id, history in histories.items()
            for at, name, facts in history
            if name == "RoundOpened"
        }
        lags = [at - opened_at[question] for (question, _), at in self._delivered_at.items()]
        names = [event.name for history in histories.values() for event in history]
        report.add_metric("Duel questions", len(opened_at))
        report.add_metric("Duel question to panel: median s", compute_percentile(lags, 0.5))
        report.add_metric("Duel question to panel: p99 s", compute_percentile(lags, 0.99))
        report.add_metric("Duel question to panel: most s", compute_percentile(lags, 1))
        report.add_metric(
            "Duel questions timed out",
            len(list(rule_checker.find_timed_out_questions(histories))),
            at_most(0),
        )
        report.add_metric("Interruptions", names.count("Resumed"))

    def _record_delivery(self, message: Message) -> None:
        if message.ephemeral_recipient and (
            buttons := screen_parser.group_components_by_route(message).get(COMMIT.name)
        ):
            question = screen_parser.get_question_key(buttons[0]["custom_id"])
            self._delivered_at.setdefault((question, message.ephemeral_recipient.id), time.time())
