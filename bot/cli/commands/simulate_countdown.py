"""The `singularity simulate countdown` command."""

import json
from typing import Annotated, Any

import typer

from bot.cli.app import MAX_SIMULATED_GAMES, simulate
from bot.cli.progress import track_progress
from engine.countdown.model.limits import MAX_ATTRIBUTES, MAX_PROJECTS
from engine.countdown.simulation.strategy_names import StrategyName
from engine.strength import Strength
lazy from engine.countdown.simulation.runner import SimulationConfig, simulate_game
lazy from engine.countdown.simulation.statistics import compute_statistics
lazy from engine.rng import create_rng

_SUMMARY_TEMPLATE = """\
{finished} of {games} games finished.
Turns: median {median_turns:g}, shortest {shortest_turns}, longest {longest_turns}.
Proposals: median {median_proposals:g}, of which {proposal_pass_rate:.1%} passed."""
_RATE_LABELS = {
    "standings_move_rate": "Turns that moved the standings:",
    "half_time_leader_progress": "At half time the median leader showed",
    "half_time_leader_win_rate": "The half-time leader won",
    "midnight_rate": "Midnight ended",
    "odd_win_rate": "The odd project won",
    "odd_replaced_rate": "Its player ended as replaced in",
    "odd_rated_rate": "Its player was rated in",
    "pair_win_rate": "The colluding pair won",
}
_BREAKDOWN_HEADINGS = {
    "win_rate_by_domain": "Wins",
    "win_rate_by_style": "Wins of a project by style",
    "share_of_games_using": "Games that used",
}


@simulate.command(name="countdown")
def simulate_countdown(
    games: Annotated[
        int, typer.Option(min=1, max=MAX_SIMULATED_GAMES, help="Number of games.")
    ] = 20,
    seed: Annotated[int, typer.Option(help="The same seed gives the same output.")] = 0,
    projects: Annotated[int, typer.Option(min=2, max=MAX_PROJECTS, help="Projects per game.")] = 7,
    attributes: Annotated[
        int, typer.Option(min=1, max=MAX_ATTRIBUTES, help="Attributes per game.")
    ] = MAX_ATTRIBUTES,
    strength: Annotated[Strength, typer.Option(help="Computer strength.")] = Strength.MEDIUM,
    doomsday: Annotated[bool, typer.Option("--doomsday", help="Set the Doomsday Clock.")] = False,
    impediment: Annotated[bool, typer.Option("--impediment", help="Set the Impediment.")] = False,
    odd: Annotated[
        StrategyName | None,
        typer.Option(help="One project uses this strategy, rotating through the domains."),
    ] = None,
    collude: Annotated[
        bool, typer.Option("--collude", help="One project works for another.")
    ] = False,
    all_vote_no: Annotated[
        bool, typer.Option("--all-vote-no", help="Every project votes No on everything.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print statistics as JSON.")] = False,
) -> None:
    """Play Countdown games between computer projects and report their balance."""
    config = SimulationConfig(
        projects, attributes, strength, doomsday, impediment, odd, collude, all_vote_no
    )
    results = [
        simulate_game(config, create_rng(seed, "game", game_index).getrandbits(63), game_index)
        for game_index in track_progress(range(games), "Playing", games)
    ]
    statistics = compute_statistics(config, results)
    typer.echo(json.dumps(statistics) if as_json else _format_statistics(statistics))


def _format_statistics(statistics: dict[str, Any]) -> str:
    """Format a simulation's summary, rates and breakdowns as lines of text."""
    lines = [_SUMMARY_TEMPLATE.format(**statistics)]
    lines += [
        f"{label} {statistics[key]:.1%}."
        for key, label in _RATE_LABELS.items()
        if key in statistics
    ]
    for key, heading in _BREAKDOWN_HEADINGS.items():
        parts = ", ".join(f"{name} {rate:.1%}" for name, rate in statistics[key].items())
        lines.append(f"{heading}: {parts}.")
    return "\n".join(lines)
