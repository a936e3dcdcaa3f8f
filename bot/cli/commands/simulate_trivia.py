"""The `singularity simulate trivia` command."""

import json
from contextlib import suppress
from enum import StrEnum
from typing import Annotated
lazy from statistics import median

import typer

from bot.cli.app import MAX_SIMULATED_GAMES, simulate
from bot.cli.progress import track_progress
from bot.core.errors import OperatorError
from engine.strength import Strength
lazy from engine.rng import create_rng
lazy from engine.trivia.model.question import Difficulty
lazy from engine.trivia.model.tuning import MAX_SEATS, MIN_SEATS, Accuracy
lazy from engine.trivia.simulation import Disruptor, SimulationConfig, simulate_game

_MIN_ACCURACY = 0.25

_SUMMARY_TEMPLATE = """\
{finished} of {games} games finished.
Minutes: median {median_minutes}, nine in ten within {p90_minutes}, longest {longest_minutes}.
The median game had {median_duels:g} duels and {median_answers:g} charge answers.
Nine games in ten needed at most {p90_questions} questions.
{accuracy:.0%} of charge answers were right."""
_FOUNDER_TEMPLATE = "\nThe best player was Founder in {best_founder_rate:.0%} of games."


class DifficultyOption(StrEnum):
    """The values of the `--difficulty` option."""

    MIXED = "mixed"
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@simulate.command(name="trivia")
def simulate_trivia(
    games: Annotated[
        int, typer.Option(min=1, max=MAX_SIMULATED_GAMES, help="Number of games.")
    ] = 100,
    players: Annotated[int, typer.Option(help="Seats in each game.")] = 8,
    seed: Annotated[int, typer.Option(help="The same seed gives the same output.")] = 0,
    strength: Annotated[Strength, typer.Option(help="Computer strength.")] = Strength.MEDIUM,
    difficulty: Annotated[
        DifficultyOption, typer.Option(help="Question difficulty.")
    ] = DifficultyOption.MIXED,
    accuracy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EASY,MEDIUM,HARD",
            help="The fraction of questions that a player gets right, such as 0.9,0.7,0.5. "
            "Repeat it for a mixed table: one per player, and the last fills the other seats.",
        ),
    ] = None,
    saboteur: Annotated[
        bool,
        typer.Option("--saboteur", help="Once absorbed, one player answers wrongly every 2.1 s."),
    ] = False,
    evasive_saboteur: Annotated[
        bool,
        typer.Option(
            "--evasive-saboteur",
            help="Once absorbed, one player answers every 0.7 s, and stays just above chance.",
        ),
    ] = False,
    masher: Annotated[
        bool, typer.Option("--masher", help="One of the players clicks buttons at random.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print statistics as JSON.")] = False,
) -> None:
    """Play trivia games between computer players and report how long they take."""

    if not MIN_SEATS <= players <= MAX_SEATS:
        raise OperatorError(f"--players must be from {MIN_SEATS} to {MAX_SEATS}, not {players}.")
    fixed_difficulty = None if difficulty is DifficultyOption.MIXED else Difficulty(difficulty)
    disruptor_flags = {
        Disruptor.RANDOM_CLICKER: masher,
        Disruptor.SABOTEUR: saboteur,
        Disruptor.EVASIVE_SABOTEUR: evasive_saboteur,
    }
    if sum(disruptor_flags.values()) > 1:
        raise OperatorError("--masher, --saboteur and --evasive-saboteur cannot be combined.")
    disruptor = next((disruptor for disruptor, is_set in disruptor_flags.items() if is_set), None)
    accuracies = _parse_accuracies(accuracy or [], players)
    config = SimulationConfig(players, strength, fixed_difficulty, disruptor, accuracies)
    results = [
        simulate_game(config, create_rng(seed, "game", game_index).getrandbits(63))
        for game_index in track_progress(range(games), "Playing", games)
    ]
    minutes = sorted(game.seconds / 60 for game in results)
    p90_index = (9 * games - 1) // 10
    statistics = {
        "games": games,
        "finished": sum(game.finished for game in results),
        "median_minutes": round(median(minutes), 1),
        "p90_minutes": round(minutes[p90_index], 1),
        "longest_minutes": round(minutes[-1], 1),
        "median_duels": median(game.duel_count for game in results),
        "median_answers": median(game.answer_count for game in results),
        "p90_questions": sorted(game.question_count for game in results)[p90_index],
        "accuracy": round(
            sum(game.correct_count for game in results)
            / sum(game.answer_count for game in results),
            3,
        ),
    }
    template = _SUMMARY_TEMPLATE
    if len(set(accuracies)) > 1:
        best_accuracy = max(accuracies, key=sum)
        founder_count = sum(game.founder_accuracy == best_accuracy for game in results)
        # Equally good players share the rate.
        statistics["best_founder_rate"] = round(
            founder_count / accuracies.count(best_accuracy) / games, 3
        )
        template += _FOUNDER_TEMPLATE
    typer.echo(json.dumps(statistics) if as_json else template.format(**statistics))


def _parse_accuracies(values: list[str], player_count: int) -> tuple[Accuracy, ...]:
    """Return one accuracy per player, repeating the last of `values`, or () if it is empty."""
    if len(values) > player_count:
        raise OperatorError(
            f"--accuracy was given {len(values)} times, but --players is {player_count}."
        )
    accuracies = [_parse_accuracy(value) for value in values]
    return tuple(accuracies + accuracies[-1:] * (player_count - len(values)))


def _parse_accuracy(value: str) -> Accuracy:
    """Parse comma-separated easy, medium and hard accuracies, or raise `OperatorError`."""
    with suppress(ValueError):
        easy, medium, hard = map(float, value.split(","))
        if all(_MIN_ACCURACY <= fraction <= 1 for fraction in (easy, medium, hard)):
            return easy, medium, hard
    raise OperatorError(
        f"--accuracy must be three fractions from {_MIN_ACCURACY} (guessing) to 1, "
        f"such as 0.9,0.7,0.5, not {value!r}."
    )
