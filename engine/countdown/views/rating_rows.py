"""The viewer's ratings, with their progress and recent changes."""

from typing import NamedTuple

from engine.countdown.mechanics.ratings import compute_current_ratings, compute_step_price
from engine.countdown.views.view import View


class RatingRow(NamedTuple):
    """One attribute of the viewing project."""

    name: str
    rating: int
    """The permanent rating."""
    previous_rating: int
    """The permanent rating before the last turn if it rose in that turn, otherwise `rating`."""
    current_rating: int
    """The rating with Boosts and Disrupts."""
    progress: int
    step_price: int


def list_rating_rows(view: View) -> tuple[RatingRow, ...]:
    """Return one row for each attribute, in the game's order."""
    board, context = view.board, view.own_context
    project = context.project
    previous_ratings = {
        change.attribute: change.before
        for change in (board.digest.rating_changes if board.digest else ())
        if change.seat == project.seat
    }
    current_ratings = compute_current_ratings(board, project)
    return tuple(
        RatingRow(
            board.attributes[index].name,
            rating,
            previous_ratings.get(index, rating),
            current_ratings[index],
            context.private_state.progress[index],
            compute_step_price(board, project, rating + 1),
        )
        for index, rating in enumerate(project.ratings)
    )
