"""CPU time of sending and reading private messages, as a game's number of them grows.

All messages are in one conversation and have the maximum length. The games share one SQLite
database and take turns in each round. Sending counts the command, the state's round trip and the
insertion, but no request to Discord.
"""

import statistics
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import FakeDiscordServer
from benchmarks.fixtures.database_seeding import insert_countdown_game, simulate_turn_snapshots
from benchmarks.report import Report, at_most
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.repositories.countdown.messages import MessageContent, MessageRepository, insert_message
from cogs.countdown.screens.diplomacy.messages import MAX_MESSAGES_PER_PAGE
from engine.countdown.model.commands import SendMessage
from engine.countdown.model.limits import MAX_PRIVATE_MESSAGE_LENGTH
from engine.countdown.model.state import CountdownState
from engine.countdown.rules import apply_command

_CONVERSATION_KEY = "1.2"
_TEXT = "x" * MAX_PRIVATE_MESSAGE_LENGTH
_BASELINE_MESSAGE_COUNT = 10


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    messages: int = 1000
    rounds: int = 31


QUICK_CONFIG = BenchmarkConfig(messages=200, rounds=5)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report(f"{config.messages:,} private messages in a game, in ms of CPU")
    database = Database(f"sqlite+aiosqlite:///{directory / 'messages.db'}")
    await open_database(database)
    states, discord = simulate_turn_snapshots(), FakeDiscordServer()
    state = states[len(states) // 2]
    for game_id, message_count in enumerate((_BASELINE_MESSAGE_COUNT, config.messages), 1):
        channel = discord.add_channel(discord.add_guild())
        await insert_countdown_game(database, state, channel, [1, 2], time.time())
        await _insert_messages(database, game_id, message_count)
    repository, state_json = MessageRepository(database), state.model_dump_json()

    async def send_message(game_id: int) -> None:
        working_copy = CountdownState.model_validate_json(state_json)
        apply_command(working_copy, SendMessage(seat=1, to=(2,), text=_TEXT), 0)
        working_copy.model_dump_json()
        await _insert_messages(database, game_id, 1)

    async def load_inbox(game_id: int) -> None:
        await repository.list_conversations(game_id, 2)

    async def load_page(game_id: int) -> None:
        await repository.list_messages(game_id, 2, _CONVERSATION_KEY, 0, MAX_MESSAGES_PER_PAGE + 1)

    operations = {"Sending": send_message, "The inbox": load_inbox, "A page": load_page}
    for label, operation in operations.items():
        samples: defaultdict[int, list[float]] = defaultdict(list)
        for _ in range(config.rounds):
            for game_id in (1, 2):
                start_time = time.process_time()
                await operation(game_id)
                samples[game_id].append(1000 * (time.process_time() - start_time))
        baseline_ms, loaded_ms = map(statistics.median, samples.values())
        report.add_metric(label, loaded_ms)
        report.add_metric(
            f"{label}, as a multiple of a game with {_BASELINE_MESSAGE_COUNT}",
            loaded_ms / baseline_ms,
            at_most(2, required=False),
        )
    await database.close()
    return report


async def _insert_messages(database: Database, game_id: int, message_count: int) -> None:
    content = MessageContent(user_id=1, seat=1, turn=1, sent_at=0, text=_TEXT)
    async with database.begin_transaction() as connection:
        for _ in range(message_count):
            await insert_message(connection, game_id, _CONVERSATION_KEY, content, [2])
