"""Parses difficulty, language and true/false labels in English, Spanish and Turkish."""

from engine.trivia.model.question import Difficulty
from questions.normalization import fold_case_and_accents

_DIFFICULTIES_BY_LABEL = {
    label: difficulty
    for difficulty, labels in {
        Difficulty.EASY: "easy facil kolay",
        Difficulty.MEDIUM: "medium normal moderate intermediate media medio orta",
        Difficulty.HARD: "hard difficult dificil zor",
    }.items()
    for label in labels.split()
}
_LANGUAGES_BY_LABEL = {
    label: language
    for language, labels in {
        "en": "en english ingles ingilizce",
        "es": "es spanish espanol castellano ispanyolca",
        "tr": "tr turkish turco turkce",
    }.items()
    for label in labels.split()
}
_OPPOSITES = {
    fold_case_and_accents(label): opposite
    for pair in (("True", "False"), ("Verdadero", "Falso"), ("Doğru", "Yanlış"))
    for label, opposite in (pair, pair[::-1])
}


def parse_difficulty(label: str) -> Difficulty | None:
    """Return the difficulty that `label` names, or None if it is unknown."""
    return _DIFFICULTIES_BY_LABEL.get(fold_case_and_accents(label).rstrip("."))


def parse_language(label: str) -> str | None:
    """Return the language code for a name or a code such as `es-MX`, or None."""
    return _LANGUAGES_BY_LABEL.get(fold_case_and_accents(label).replace("_", "-").partition("-")[0])


def find_opposite_answer(answer: str) -> str | None:
    """Return "False" for "True" and vice versa, in `answer`'s language and case.

    Returns None for any other answer.
    """
    opposite = _OPPOSITES.get(fold_case_and_accents(answer))
    if opposite and answer.isupper():
        return opposite.upper()
    return opposite.lower() if opposite and answer.islower() else opposite
