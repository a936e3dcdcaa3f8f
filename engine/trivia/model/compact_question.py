"""A memory-efficient question type for banks and pools, which hold thousands."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from sys import intern
from typing import Annotated, Any
from weakref import WeakValueDictionary

import msgspec
from pydantic import PlainSerializer, PlainValidator

from engine.game import FrozenModel
from engine.trivia.model.question import MAX_OPTIONS, Difficulty, Question, QuestionText, Source

_interned_questions: WeakValueDictionary[tuple[str, Difficulty | None], CompactQuestion] = (
    WeakValueDictionary()
)


@dataclass(frozen=True, slots=True, weakref_slot=True)
class CompactQuestion:
    """The fields needed to select and grade a question, with its text left as JSON."""

    id: str
    category: str
    difficulty: Difficulty
    """The calibrated difficulty. `body` keeps the author's value."""
    source: Source
    language: str
    languages: frozenset[str]
    option_count: int
    order: tuple[int, ...] | None
    body: str
    picture: str = ""

    @classmethod
    def from_question(cls, question: Question) -> CompactQuestion:
        """Return the compact form of `question`."""
        return cls.from_json(serialize_question(question))

    @classmethod
    def from_json(cls, body: str) -> CompactQuestion:
        """Parse `body`, a serialized `Question`, without validating it."""
        fields = msgspec.json.decode(body)
        texts, language = fields["wordings"], intern(fields.get("language", "en"))
        return cls(
            fields["id"],
            intern(fields["category"]),
            _parse_difficulty(fields["difficulty"]),
            _parse_source(fields["source"]),
            language,
            _intern_languages(*texts),
            len(texts[language]["options"]),
            tuple(fields.get("order") or ()) or None,
            body,
            fields.get("picture", ""),
        )

    @classmethod
    def from_json_interned(cls, body: str, difficulty: Difficulty | None = None) -> CompactQuestion:
        """Validate and parse `body`, returning one shared instance for equal arguments.

        `difficulty`, if given, is the calibrated difficulty.
        """
        question = _interned_questions.get((body, difficulty))
        if question is None:
            # Otherwise corrupt data would be detected only when the text is displayed.
            Question.model_validate_json(body)
            question = cls.from_json(body)
            if difficulty and difficulty is not question.difficulty:
                question = question.with_difficulty(difficulty)
            _interned_questions[body, difficulty] = question
        return question

    @property
    def is_duel_eligible(self) -> bool:
        """Whether it has the four options that a duel requires."""
        return self.option_count == MAX_OPTIONS

    @property
    def original(self) -> QuestionText:
        """The text in the language in which the question was written."""
        return self.get_translation(self.language)

    def get_translation(self, language: str) -> QuestionText:
        """Return the text in `language`, or the original if there is no translation."""
        return _parse_text(self.body, language if language in self.languages else self.language)

    def with_difficulty(self, difficulty: Difficulty) -> CompactQuestion:
        """Return a copy whose difficulty is `difficulty`."""
        return replace(self, difficulty=difficulty)

    def to_question(self) -> Question:
        """Return the full, validated `Question`."""
        return Question.model_validate(_dump_fields(self))


def serialize_question(question: Question) -> str:
    """Return `question` as JSON, omitting fields that have their default value."""
    return question.model_dump_json(exclude_defaults=True)


def upgrade_body(body: str, format_version: int) -> str:
    """Convert a stored question's JSON from `format_version` to the current version."""
    return Question.document_format.upgrade_json(body, format_version)


# Each text is rendered at least twice: as the question, and as the last answer.
@lru_cache(maxsize=2048)
def _parse_text(body: str, language: str) -> QuestionText:
    """Parse the wording in `language` from the question's JSON `body`, caching the result."""
    return QuestionText.model_validate(msgspec.json.decode(body)["wordings"][language])


def _dump_fields(compact_question: CompactQuestion) -> dict[str, Any]:
    """Return the decoded JSON body as a dict, with the question's current difficulty."""
    return {
        **msgspec.json.decode(compact_question.body),
        "difficulty": compact_question.difficulty.value,
    }


def _validate_compact_question(value: object) -> CompactQuestion:
    """Return `value` if it is a CompactQuestion, else build an interned one from its fields."""
    if isinstance(value, CompactQuestion):
        return value
    return CompactQuestion.from_json_interned(msgspec.json.encode(value).decode())


CompactQuestions = tuple[
    Annotated[
        CompactQuestion, PlainValidator(_validate_compact_question), PlainSerializer(_dump_fields)
    ],
    ...,
]
"""The type for a Pydantic field. Each item is serialized as a `Question`."""


class QuestionBatch(FrozenModel):
    """The questions fetched for one game, with each tuple in order of preference."""

    selected: CompactQuestions
    fallback: CompactQuestions = ()
    recent_ids: frozenset[str] = frozenset()
    """The IDs of those that the guild's recent games have shown."""
    duel_ids: frozenset[str] | None = None
    """The IDs of those to reserve for duels, or None to let the pool choose."""


_parse_difficulty = cache(Difficulty)
_parse_source = cache(Source)


@cache
def _intern_languages(*languages: str) -> frozenset[str]:
    """Return `languages` as a set that all questions with those languages share."""
    return frozenset(languages)
