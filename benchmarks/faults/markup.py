"""Play with maximum-length names and questions made of markup, mentions and links."""

import asyncio
import csv
import io
import random
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import Limits, Upload
from benchmarks.faults.environment import CONDITION_TIMEOUT_SECONDS, FaultTestEnvironment
from benchmarks.faults.escaping_checker import EscapingChecker
from benchmarks.report import Report, at_least
from benchmarks.simulated_players import TriviaSession, screen_parser
from bot.question_bank.packs.editor import MAX_NAME_LENGTH
from cogs.questions.routes import SAVE_DRAFT
from cogs.trivia.routes import PACKS, REMATCH, SET_EXCLUSIVE
from engine.trivia.model.question import MAX_OPTION_LENGTH, MAX_QUESTION_LENGTH
from questions.files.limits import MAX_CATEGORY_LENGTH

_MAX_NICKNAME_LENGTH = 32
_QUESTION_COUNT = 40


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    tables: int = 5
    seats: int = 8
    seed: int = 0


QUICK_CONFIG = BenchmarkConfig(tables=1, seats=2)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report = Report(f"Markup in {config.tables} games of {config.seats} players")
    async with FaultTestEnvironment.create_environment(
        report, directory, Limits(response_timeout_seconds=CONDITION_TIMEOUT_SECONDS)
    ) as environment:
        checker = EscapingChecker(environment.discord, random.Random(config.seed))
        await asyncio.gather(
            *(_play_game(environment, checker, config.seats) for _ in range(config.tables))
        )
        report.add_metric("Occurrences of user input", checker.occurrence_count, at_least(100))
        environment.require_none("Of those, altered", checker.badly_escaped | checker.truncated)
        environment.require_none("Pings from typed text", checker.find_injected_pings())
        environment.check_invariants()
        environment.check_game_endings()
    return report


async def _play_game(
    environment: FaultTestEnvironment, checker: EscapingChecker, seats: int
) -> None:
    session = environment.add_trivia_session(seats)
    for client in session.users:
        client.user.name = checker.generate_text(_MAX_NICKNAME_LENGTH, session.channel.guild)
    await _import_pack(environment, checker, session)

    async def select_pack_only() -> None:
        host, lobby = session.users[0], session.board
        assert lobby
        menu = lobby.enabled_components[PACKS(session.game_id)]
        await host.click_component(lobby, menu["custom_id"], [menu["options"][0]["value"]])
        await environment.wait_until(
            "the pack chosen",
            lambda: SET_EXCLUSIVE(session.game_id, True) in lobby.enabled_components,
        )
        await host.click_component(lobby, SET_EXCLUSIVE(session.game_id, True))

    await session.start_game(select_pack_only)
    environment.start_task(session.play_game())
    await environment.finish_trivia_games(session)
    await session.users[0].wait_for_message(
        session.channel,
        lambda message: REMATCH(session.game_id) in message.enabled_components,
        CONDITION_TIMEOUT_SECONDS,
    )


async def _import_pack(
    environment: FaultTestEnvironment, checker: EscapingChecker, session: TriviaSession
) -> None:
    host, guild, buffer = session.users[0], session.channel.guild, io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(["Question", "Correct Answer", "Wrong 1", "Wrong 2", "Wrong 3", "Category"])
    for number in range(_QUESTION_COUNT):
        question = checker.generate_text(MAX_QUESTION_LENGTH, guild)
        # Short options are rendered on buttons, and long ones in the message text.
        options = [
            checker.generate_text(MAX_OPTION_LENGTH if number % 2 else 30, guild) for _ in "ABCD"
        ]
        writer.writerow([question, *options, checker.generate_text(MAX_CATEGORY_LENGTH, guild)])
        screen_parser.add_known_answer(question, options[0])
    # An import decodes HTML entities once, and the stored text must equal the generated text.
    file = Upload("quiz.csv", buffer.getvalue().replace("&amp;", "&amp;amp;").encode())
    name = checker.generate_text(MAX_NAME_LENGTH, guild)
    preview = (
        await host.run_slash_command(session.channel, "questions import", file=file, name=name)
    ).message
    await environment.wait_until(
        "a preview", lambda: SAVE_DRAFT.name in screen_parser.group_components_by_route(preview)
    )
    await host.click_component(
        preview, screen_parser.group_components_by_route(preview)[SAVE_DRAFT.name][0]["custom_id"]
    )
    await environment.wait_until(
        "the pack saved",
        lambda: SAVE_DRAFT.name not in screen_parser.group_components_by_route(preview),
    )
