"""A progress bar that appears only on a terminal."""

from collections.abc import Iterable

lazy from rich.console import Console
lazy from rich.progress import track


def track_progress[T](items: Iterable[T], description: str, total: int) -> Iterable[T]:
    """Iterate over `items`, showing a progress bar if stderr is a terminal."""
    console = Console(stderr=True)
    return track(
        items, description, total, console=console, transient=True, disable=not console.is_terminal
    )
