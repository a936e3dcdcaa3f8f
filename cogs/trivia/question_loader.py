"""Selects a game's questions from the question service."""

from bot.question_bank.service import QuestionService
from cogs.trivia.game_type import TriviaGame
from cogs.trivia.live_messages.board_updater import list_player_languages
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.question_pool import get_requested_counts
from engine.trivia.views.view import create_view


async def select_game_questions(
    question_service: QuestionService, game: TriviaGame
) -> QuestionBatch:
    """Select questions for the game's filter and languages, excluding any in its pool."""
    question_filter = create_view(game.state).selection
    question_pool = game.state.get_static_data()
    return await question_service.select_questions(
        game.guild_id,
        question_filter,
        get_requested_counts(question_filter),
        list_player_languages(game),
        game.state.seed,
        exclude=[question.id for question in question_pool.questions] if question_pool else (),
    )
