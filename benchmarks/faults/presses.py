"""Fuzz with stale, duplicate, concurrent, misdirected and forged interactions.

Each party is a new guild with an active game of each kind. Its fuzzers are a trivia player, a
spectator and, in every second party, two moderators. Each has a Countdown project and a daily
quiz, and joins a tournament night of a season. The night starts halfway through.
"""

import asyncio
import random
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import Limits, Message, Permission, UserClient
from benchmarks.faults.countdown_session import CountdownSession
from benchmarks.faults.environment import CONDITION_TIMEOUT_SECONDS, FaultTestEnvironment
from benchmarks.faults.escaping_checker import EscapingChecker
from benchmarks.faults.fuzzer import FuzzerSharedState, InteractionFuzzer, list_route_names
from benchmarks.report import Report, at_least
from benchmarks.simulated_players import screen_parser
from cogs.countdown.routes import END, SHOW_TAB, Tab
from cogs.daily import routes as daily_routes
from cogs.seasons import routes as season_routes
from cogs.tournament import routes as tournament_routes

_LOCALES = ("en-US", "en-US", "es-ES", "tr", "ja")


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    presses: int = 100_000
    parties: int = 8
    """The number of guilds that are fuzzed concurrently."""
    presses_per_guild: int = 1000
    """The number of interactions per guild."""
    answer_within: float = 3
    seed: int = 0


QUICK_CONFIG = BenchmarkConfig(presses=1600, parties=4, presses_per_guild=400, answer_within=60)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report, rng = Report(f"{config.presses:,} random interactions"), random.Random(config.seed)
    party_indexes = iter(range(-(-config.presses // config.presses_per_guild)))

    async def run_worker() -> None:
        for index in party_indexes:
            await _fuzz_guild(
                environment,
                shared,
                config.presses_per_guild,
                random.Random(rng.random()),
                index % 2 == 0,
            )

    # Fuzzers exceed the rate limits, and waiting for those would test nothing.
    async with FaultTestEnvironment.create_environment(
        report, directory, Limits(config.answer_within, rates={})
    ) as environment:
        shared = FuzzerSharedState(EscapingChecker(environment.discord, rng))
        await asyncio.gather(*(run_worker() for _ in range(config.parties)))
        await environment.wait_until(
            "the last answers",
            lambda: not any(message.is_loading for message in shared.deferred_messages),
        )
        report.add_metric("Interactions", shared.sent_counts.total(), at_least(config.presses))
        for category, count in shared.sent_counts.most_common():
            report.add_metric(f"  {category}", count)
        routes = set(list_route_names())
        report.add_metric("Routes", len(routes))
        report.add_metric("  tried", len(routes & shared.tried_routes))
        report.add_metric("  reached through a screen", len(routes & shared.reached_routes))
        report.notes.append(
            f"Routes not reached: {' '.join(sorted(routes - shared.reached_routes))}"
        )
        report.add_metric("Daily answers", len(environment.daily_checker.outcomes), at_least(1))
        rounds = environment.inspector.fetch_rows(
            "SELECT 1 FROM game_events WHERE type_name = 'RoundDue'"
        )
        report.add_metric("Tournament rounds", len(rounds), at_least(1))
        environment.require_none("Unanswered", shared.unanswered)
        environment.require_none("User input rendered as markup", shared.checker.badly_escaped)
        environment.require_none("Text shown in another guild", shared.checker.leaked)
        environment.require_none("Pings from user input", shared.checker.find_injected_pings())
        environment.check_invariants()
    return report


async def _create_night(host: UserClient, anchor: Message) -> int:
    """Create a season and a night in the channel of `anchor`, and return the night's game ID."""
    await host.submit_modal(await host.click_unchecked(anchor, season_routes.OPEN_MODAL(1)), {})
    setup = (await host.run_slash_command(anchor.channel, "tournament create")).message
    await host.discord.wait_until(lambda: setup.enabled_components)
    await host.click_component(setup, tournament_routes.CREATE())
    join_name = tournament_routes.JOIN.name
    card = await host.wait_for_message(
        anchor.channel,
        lambda message: join_name in screen_parser.group_components_by_route(message),
        CONDITION_TIMEOUT_SECONDS,
    )
    return int(
        screen_parser.group_components_by_route(card)[join_name][0]["custom_id"].split(":")[1]
    )


async def _fuzz_guild(
    environment: FaultTestEnvironment,
    shared: FuzzerSharedState,
    interaction_count: int,
    rng: random.Random,
    has_moderator: bool,
) -> None:
    discord, trivia = environment.discord, environment.add_trivia_session(seats=3)
    channel, guild = trivia.channel, trivia.channel.guild
    assert guild
    clients = [trivia.users[-1], discord.add_user("Onlooker", guild)]
    if has_moderator:
        clients.append(discord.add_user("Moderator", guild, permissions=Permission.MANAGE_GUILD))
        clients.append(discord.add_user("Owner", guild, permissions=Permission.ADMINISTRATOR))
    for client in clients[1:]:
        client.user.name = shared.checker.generate_text(32, guild)
        client.user.locale = rng.choice(_LOCALES)
    fuzzers = [
        InteractionFuzzer(shared, client, channel, random.Random(rng.random()))
        for client in clients
    ]
    removers = [discord.add_message_listener(channel, fuzzer.on_message) for fuzzer in fuzzers]
    play_task = await environment.start_trivia_game(trivia)
    countdown = CountdownSession(
        environment.inspector, channel, clients, rng.getrandbits(32), turn_seconds=3
    )
    environment.countdown_sessions.append(countdown)
    host, anchor = (
        discord.add_user("Host", guild, permissions=Permission.MANAGE_GUILD),
        countdown.anchor_message,
    )
    night_id = await _create_night(host, anchor)
    for client in clients:
        for custom_id in (
            tournament_routes.JOIN(night_id),
            daily_routes.START(),
            SHOW_TAB(countdown.game_id, Tab.HOME),
        ):
            await client.click_unchecked(anchor, custom_id)

    async def run_fuzzer(fuzzer: InteractionFuzzer, total_count: int) -> None:
        while sum(other.sent_count for other in fuzzers) < total_count:
            await fuzzer.send_random_interaction()
            await asyncio.sleep(rng.uniform(0, 0.04))

    await asyncio.gather(*(run_fuzzer(fuzzer, interaction_count // 2) for fuzzer in fuzzers))
    await host.click_unchecked(anchor, tournament_routes.START(night_id, True, True))
    await asyncio.gather(*(run_fuzzer(fuzzer, interaction_count) for fuzzer in fuzzers))
    await host.click_unchecked(anchor, tournament_routes.END(night_id, True, True))
    play_task.cancel()
    if not trivia.is_over:
        await trivia.users[0].run_slash_command(channel, "trivia stop")
    await trivia.users[0].click_unchecked(countdown.anchor_message, END(countdown.game_id))
    for remove_listener in removers:
        remove_listener()
