import json
import re
from collections import Counter, defaultdict
from itertools import combinations

import pytest

from engine.trivia.model.question import Difficulty
from questions.bundled import BANK_DIRECTORY, load_bundled_questions
from questions.categories import BUNDLED_CATEGORIES
from questions.normalization import fold_case_and_accents

QUESTIONS = list(load_bundled_questions())
LANGUAGES = ["en", "es", "tr"]


def list_question_texts(language):
    return [question.wordings[language] for question in QUESTIONS if language in question.wordings]


def tokenize_text(text):
    return re.findall(r"\w+", fold_case_and_accents(text))


def read_keys(path):
    return [json.loads(line)["key"] for line in path.read_text(encoding="utf-8").splitlines()]


def test_bank_has_minimum_size_per_category_and_difficulty():
    assert len(QUESTIONS) >= 3000
    assert sum(question.difficulty is Difficulty.HARD for question in QUESTIONS) >= 1000
    assert len(BUNDLED_CATEGORIES) >= 16
    assert "AI and the Singularity" in BUNDLED_CATEGORIES.values()
    counts = Counter((question.category, question.difficulty) for question in QUESTIONS)
    assert (
        min(
            counts[name, difficulty]
            for name in BUNDLED_CATEGORIES.values()
            for difficulty in Difficulty
        )
        >= 5
    )


@pytest.mark.parametrize("language", ["es", "tr"])
def test_translations_meet_minimum_and_have_originals(language):
    assert len(list_question_texts(language)) >= 1500
    counts = Counter(question.difficulty for question in QUESTIONS if language in question.wordings)
    assert min(counts[difficulty] for difficulty in Difficulty) >= 400
    for path in (BANK_DIRECTORY / language).glob("*.jsonl"):
        originals = read_keys(BANK_DIRECTORY / "en" / path.name)
        assert len(set(originals)) == len(originals)
        assert len(set(read_keys(path))) == len(read_keys(path))
        assert set(read_keys(path)) <= set(originals)
    for question in QUESTIONS:
        assert len(question.get_translation(language).options) == len(question.original.options)


def test_explanations_meet_minimum_count():
    assert sum(bool(question.original.explanation) for question in QUESTIONS) >= 1900


@pytest.mark.parametrize("language", ["es", "tr"])
def test_translation_has_explanation_if_original_has_one(language):
    untranslated = [
        question.original.text
        for question in QUESTIONS
        if question.original.explanation and not question.get_translation(language).explanation
    ]
    assert untranslated == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_question_texts_are_unique(language):
    texts = Counter(
        fold_case_and_accents(question_text.text) for question_text in list_question_texts(language)
    )
    assert [text for text, count in texts.items() if count > 1] == []


def test_questions_with_same_answer_are_not_near_duplicates():
    by_answer = defaultdict(list)
    for question_text in list_question_texts("en"):
        by_answer[fold_case_and_accents(question_text.options[0])].append(question_text.text)
    near_duplicates = [
        (first, second)
        for texts in by_answer.values()
        for first, second in combinations(texts, 2)
        if len(set(tokenize_text(first)) & set(tokenize_text(second)))
        > 0.6 * len({*tokenize_text(first), *tokenize_text(second)})
    ]
    assert near_duplicates == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_question_text_does_not_contain_only_correct_option(language):
    def contains_option(text, option):
        return (
            bool(tokenize_text(option))
            and f" {' '.join(tokenize_text(option))} " in f" {' '.join(tokenize_text(text))} "
        )

    revealing = [
        question_text.text
        for question_text in list_question_texts(language)
        if contains_option(question_text.text, question_text.options[0])
        and not all(contains_option(question_text.text, option) for option in question_text.options)
    ]
    assert revealing == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("extreme", [max, min])
def test_option_length_does_not_predict_correct_answer(language, extreme):
    """Choosing the longest or shortest option scores the same as random guessing."""
    score = expected_score = 0
    for question_text in list_question_texts(language):
        lengths = [len(option) for option in question_text.options]
        score += (lengths[0] == extreme(lengths)) / lengths.count(extreme(lengths))
        expected_score += 1 / len(lengths)
    assert abs(score - expected_score) / len(list_question_texts(language)) < 0.05


def test_question_openings_are_varied():
    openings = Counter(
        tuple(tokenize_text(question_text.text)[:3]) for question_text in list_question_texts("en")
    )
    assert openings.most_common(1)[0][1] < 0.08 * len(QUESTIONS)
