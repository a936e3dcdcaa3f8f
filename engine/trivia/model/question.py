"""The question model, and the filter that selects a game's questions."""

from enum import StrEnum

from engine.game import FrozenModel

MAX_QUESTION_LENGTH = 500
MAX_OPTION_LENGTH = 150
MAX_EXPLANATION_LENGTH = 300
MAX_OPTIONS = 4


class Difficulty(StrEnum):
    """The difficulty level of a question."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Source(StrEnum):
    """The origin of a question, which determines its attribution."""

    BUNDLED = "bundled"
    OPENTDB = "opentdb"
    OPENTRIVIAQA = "opentriviaqa"
    PACK = "pack"


class QuestionText(FrozenModel):
    """A question's text in one language. Translations keep the original option order."""

    text: str
    options: tuple[str, ...]
    """Two to four options. The correct one is first."""
    explanation: str = ""
    """Why the correct option is correct, or an empty string. It reveals the answer."""


class Question(FrozenModel):
    """A multiple-choice or True/False question with its translations."""

    id: str
    """An ID that is the same in every language and from every source."""
    category: str
    difficulty: Difficulty
    source: Source
    language: str = "en"
    """The language it was written in."""
    wordings: dict[str, QuestionText]
    """The text by language code, including the original."""
    order: tuple[int, ...] | None = None
    """A fixed display order, for options that must not be shuffled."""
    is_true_false: bool = False
    picture: str = ""
    """An https URL, the name of a stored picture, or an empty string. It is part of the ID."""

    @property
    def original(self) -> QuestionText:
        """The text in the language in which the question was written."""
        return self.wordings[self.language]

    def get_translation(self, language: str) -> QuestionText:
        """Return the text in `language`, or the original if there is no translation."""
        return self.wordings.get(language) or self.original


def is_stored_picture(picture: str) -> bool:
    """Return True if a question's `picture` is the name of a stored picture, and not a URL."""
    return bool(picture) and not picture.startswith("https://")


class QuestionFilter(FrozenModel):
    """A lobby's choice of questions. No category and no pack selects the whole bank."""

    categories: tuple[str, ...] = ()
    packs: tuple[int, ...] = ()
    difficulty: Difficulty | None = None
    """None selects the default difficulty cycle."""
    alone: bool = False
    """Whether to use only the selected questions, with no fallback to the whole bank."""
