"""Shows the questions that a player missed in a finished trivia game."""

from bot.core.errors import GameNotFoundError, UserFacingError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.ui.screen import Screen
from cogs.trivia import routes
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.screens.review import build_review_entry, render_review_screen
from engine.trivia.model.events import Answered, Graded, SuggestionGraded
from engine.trivia.views.own_events import select_own_graded


class MissedQuestionsCog(TriviaCog):
    """Handles the "My missed questions" button and its pagination."""

    @routes.REVIEW.handler
    async def open_review(self, ctx: InteractionContext, game_id: int) -> None:
        """Send the first page of the user's missed questions as an ephemeral message."""
        await ctx.send_ephemeral(await self._load_review_screen(ctx, game_id, 0))

    @routes.REVIEW_PAGE.handler
    async def show_review_page(
        self, ctx: InteractionContext, game_id: int, page: int, shows_all: bool = False
    ) -> None:
        """Replace the current screen with one `page` of the user's missed or all questions."""
        await ctx.show_screen(await self._load_review_screen(ctx, game_id, page, shows_all))

    async def _load_review_screen(
        self, ctx: InteractionContext, game_id: int, page: int, shows_all: bool = False
    ) -> Screen:
        """Render the user's missed or all questions; raise unless they played the finished game."""
        game = await self.get_game(ctx, game_id)
        seat, question_pool = game.find_seat(ctx.user_id), game.state.get_static_data()
        if seat is None:
            raise UserFacingError(_("You did not play in this game."))
        if not game.state.is_over:
            raise UserFacingError(_("You can look back at your questions once the game is over."))
        if question_pool is None:
            raise GameNotFoundError
        own_seat = game.state.get_seat(seat)
        answers = await self.game_repository.load_events(game_id, Answered)
        suggestions = await self.game_repository.load_events(game_id, SuggestionGraded)
        own_events: list[Graded] = [
            *select_own_graded(answers, own_seat, own_seat.answers[1]),
            *select_own_graded(suggestions, own_seat, own_seat.suggestions[1]),
        ]
        if not own_events:
            raise UserFacingError(_("You answered no questions in this game."))
        picks = {event.question: 0 for event in own_events if shows_all} | {
            event.question: event.pick for event in own_events if not event.right
        }
        questions = {question.id: question for question in question_pool.questions}
        entries = [
            build_review_entry(questions[question_id].to_question(), pick, ctx.language)
            for question_id, pick in picks.items()
        ]
        return render_review_screen(game_id, entries, page, shows_all=shows_all)
