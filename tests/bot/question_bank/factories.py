"""Factories for question files, and helpers that sample questions."""

from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.question_pool import get_requested_counts
from tests.questions.files.file_builders import build_csv

HEADER = ["Question", "Correct Answer", "Wrong 1", "Wrong 2", "Wrong 3"]


def build_question_csv(rows, extra_headings=()):
    """Return `rows` as CSV bytes under the standard headings and `extra_headings`."""
    return build_csv([[*HEADER, *extra_headings], *rows])


def generate_quiz_rows(count, topic="quiz"):
    """Return `count` distinct question rows about `topic`."""
    return [[f"What is {topic} item {n}?", f"Right {n}", "X", "Y", "Z"] for n in range(count)]


def generate_quiz_csv(count, topic="quiz"):
    """Return a CSV file with `count` distinct questions about `topic`."""
    return build_question_csv(generate_quiz_rows(count, topic))


async def import_pack(server, name, data, **options):
    """Import and save `data` as the pack `name`, and return the pack."""
    await server.moderator.run_slash_command(
        "questions import", file=(f"{name}.csv", data), **options
    )
    await server.moderator.click_button("Save pack")
    return await server.run_coroutine(
        server.bot.question_service.editor.get_pack_by_name(server.guild.id, name)
    )


async def sample_questions(server, languages=("en",), seed=0, **filter_options):
    """Return a `QuestionBatch` for the guild that matches `filter_options`."""
    question_filter = QuestionFilter(**filter_options)
    supply = server.bot.question_service
    return await server.run_coroutine(
        supply.select_questions(
            server.guild.id, question_filter, get_requested_counts(question_filter), languages, seed
        )
    )


async def get_availability(server, languages=("en",), **filter_options):
    """Return the guild's `AvailabilitySummary` for `filter_options`."""
    supply = server.bot.question_service
    return await server.run_coroutine(
        supply.count_available(server.guild.id, QuestionFilter(**filter_options), languages)
    )


def collect_texts(questions):
    """Return the set of the original texts of `questions`."""
    return {question.original.text for question in questions}
