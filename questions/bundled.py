"""The bundled question bank, which a language model wrote and translated."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from engine.trivia.model.question import Difficulty, Question, Source
from questions.categories import BUNDLED_CATEGORIES
from questions.factory import build_question, build_question_text

BANK_DIRECTORY = Path(__file__).with_name("bank")
ORIGINAL_LANGUAGE = "en"


def load_bundled_questions() -> Iterator[Question]:
    """Yield every bundled question with its translations."""
    for path in sorted((BANK_DIRECTORY / ORIGINAL_LANGUAGE).glob("*.jsonl")):
        translations = {
            translation_path.parent.name: {
                record["key"]: record for record in _read_json_lines(translation_path)
            }
            for translation_path in sorted(BANK_DIRECTORY.glob(f"*/{path.name}"))
            if translation_path != path
        }
        for record in _read_json_lines(path):
            question = build_question(
                *_get_text_fields(record),
                category=BUNDLED_CATEGORIES[path.stem],
                difficulty=Difficulty(record["difficulty"]),
                source=Source.BUNDLED,
                language=ORIGINAL_LANGUAGE,
            )
            translated_texts = {
                language: build_question_text(*_get_text_fields(records[record["key"]]))
                for language, records in translations.items()
                if record["key"] in records
            }
            yield question.model_copy(update={"wordings": question.wordings | translated_texts})


def _read_json_lines(path: Path) -> list[dict[str, Any]]:
    return [msgspec.json.decode(line) for line in path.read_bytes().splitlines() if line.strip()]


def _get_text_fields(record: dict[str, Any]) -> tuple[str, str, list[str], str]:
    """Return the question, correct answer, incorrect answers and explanation of `record`."""
    return (
        record["question"],
        record["correct_answer"],
        record["incorrect_answers"],
        record.get("explanation", ""),
    )
