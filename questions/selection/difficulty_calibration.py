"""Calibrates a question's stated difficulty with players' answers."""

from engine.trivia.model.question import Difficulty

MIN_ANSWER_COUNT = 20
"""The answers required for calibration, and the weight of the stated difficulty."""

_EXPECTED_ACCURACY = {Difficulty.EASY: 0.85, Difficulty.MEDIUM: 0.65, Difficulty.HARD: 0.45}


def calibrate_difficulty(
    stated_difficulty: Difficulty, correct_count: int, answer_count: int
) -> Difficulty:
    """Return the difficulty whose expected accuracy is closest to the observed one.

    `stated_difficulty` acts as a prior, and is returned unchanged below `MIN_ANSWER_COUNT` answers.
    """
    if answer_count < MIN_ANSWER_COUNT:
        return stated_difficulty
    accuracy = (correct_count + _EXPECTED_ACCURACY[stated_difficulty] * MIN_ANSWER_COUNT) / (
        answer_count + MIN_ANSWER_COUNT
    )
    return min(Difficulty, key=lambda level: abs(_EXPECTED_ACCURACY[level] - accuracy))
