"""The Typer application and its command groups."""

import typer

MAX_SIMULATED_GAMES = 100_000

# Typer's tracebacks can print local variables, which include the bot token.
app = typer.Typer(
    help="A Discord bot that hosts Singularity and Singularity Countdown.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
simulate = typer.Typer(help="Play computer games in virtual time.", no_args_is_help=True)
questions = typer.Typer(help="Check, export and download questions.", no_args_is_help=True)
app.add_typer(simulate, name="simulate")
app.add_typer(questions, name="questions")
