"""Trivia's outbox handlers: question restocking, final results and statistics."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from bot.games.service import CommandRejectedError, GameService
from bot.i18n.translation import use_language
from bot.messaging.sender import MessageSender
from bot.messaging.updater import MessageUpdater
from bot.outbox.dispatcher import OutboxDispatcher
from bot.question_bank.service import QuestionService
from bot.repositories.games import GameRepository, MessageLocation
from bot.repositories.outbox import OutboxJob
from cogs.trivia.adapter import (
    FINAL_RESULTS_JOB,
    MOVED_NOTICE_JOB,
    QUESTION_STATS_JOB,
    RESTOCK_JOB,
    TriviaAdapter,
)
from cogs.trivia.game_type import TriviaGame, get_display_name
from cogs.trivia.question_loader import select_game_questions
from cogs.trivia.screens.board import render_moved_screen
from cogs.trivia.screens.results import RESULTS_SLOT, render_results_screen
from engine.trivia.model.commands import ExtendPool
from engine.trivia.model.events import Answered
from engine.trivia.views.view import create_view
from engine.trivia.views.view_models import GameSummary
lazy from cogs.trivia.screens.timeline import render_timeline_chart


@dataclass(eq=False, kw_only=True)
class TriviaJobs:
    """Registers and runs the trivia game's outbox jobs."""

    game_service: GameService
    game_repository: GameRepository
    outbox: OutboxDispatcher
    message_updater: MessageUpdater
    message_sender: MessageSender
    question_service: QuestionService
    trivia: TriviaAdapter

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(RESTOCK_JOB, self._restock_questions)
        outbox.register_handler(FINAL_RESULTS_JOB, self._post_final_results)
        outbox.register_handler(QUESTION_STATS_JOB, self._record_question_stats)
        outbox.register_handler(MOVED_NOTICE_JOB, self._show_moved_notice)

    async def _show_moved_notice(self, job: OutboxJob) -> None:
        """Replace the job's old message with a notice that the game has moved."""
        game = await self.game_service.get_game(self.trivia, job.game_id)
        with use_language(game.language):
            screen = render_moved_screen(game)
        await self.message_sender.edit_message(
            job.payload["channel_id"], job.payload["message_id"], screen
        )

    async def _restock_questions(self, job: OutboxJob) -> None:
        """Add a batch of questions to the game's pool, ignoring a rejected command."""
        game = await self.game_service.get_game(self.trivia, job.game_id)
        with suppress(CommandRejectedError):
            await self.game_service.apply_command(
                game, ExtendPool(batch=await select_game_questions(self.question_service, game))
            )

    async def _post_final_results(self, job: OutboxJob) -> None:
        """Post the results and timeline chart once, if there is one, then call `on_recovered`."""
        game = await self.game_service.get_game(self.trivia, job.game_id)
        summary = create_view(game.state).find_summary()
        if summary and summary.timeline and RESULTS_SLOT not in game.locations:
            with use_language(game.language):
                chart_png = await asyncio.to_thread(_render_game_timeline, game, summary)
                screen = render_results_screen(game, summary, chart_png)
            message_id = await self.message_sender.send_message(
                game.channel_id, screen, game.build_idempotency_key(RESULTS_SLOT)
            )
            await self.message_updater.save_location(
                game, RESULTS_SLOT, MessageLocation(game.channel_id, message_id)
            )
        self.trivia.on_recovered(game)

    async def _record_question_stats(self, job: OutboxJob) -> None:
        """Record the game's answers in the question statistics and complete the job atomically."""
        assert job.game_id is not None
        answers = await self.game_repository.load_events(job.game_id, Answered)
        # Every duel question counts as shown, but only human answers measure difficulty.
        question_results = [
            (answer.question, None if answer.by_computer or answer.pick is None else answer.right)
            for answer in answers
            if answer.duel is not None or not answer.by_computer
        ]
        await self.outbox.complete_in_transaction(
            job,
            lambda connection: self.question_service.record_answers(
                connection, job.guild_id, question_results
            ),
        )


def _render_game_timeline(game: TriviaGame, summary: GameSummary) -> bytes:
    """Return the PNG of the game's timeline chart, with the players' display names."""

    seats = summary.timeline[0].leaders
    return render_timeline_chart(summary, {seat: get_display_name(game, seat) for seat in seats})
