"""Records each finished game in its players' ratings and histories, exactly once."""

from dataclasses import dataclass, replace
from typing import Any

from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.outbox.dispatcher import OutboxDispatcher
from bot.ratings.result_writer import ResultWriter
from bot.ratings.skill import get_monthly_season
from bot.repositories.games import GameRepository
from bot.repositories.outbox import OutboxJob
from bot.repositories.settings import GuildSettings, SettingsRepository

RECORD_RESULT_JOB = "ratings.record"


@dataclass(eq=False, kw_only=True)
class ResultRecorder:
    """Runs the outbox job that records a finished game's result."""

    game_service: GameService
    game_repository: GameRepository
    guild_settings: SettingsRepository[GuildSettings]
    outbox: OutboxDispatcher
    result_writer: ResultWriter

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(RECORD_RESULT_JOB, self._record_result)

    async def _record_result(self, job: OutboxJob) -> None:
        """Write the game's result and complete `job` atomically; omit matches if unrated."""
        game = await self.game_service.cache.get_or_load(job.game_id or 0)
        if game is None:
            return
        kind, ended_at = game.adapter.rules.name, job.due_at
        game_result = await game.adapter.compute_result(game, self.game_repository)
        if not game.adapter.is_rated:
            game_result = replace(game_result, matches=[])
        month = get_monthly_season(
            ended_at, (await self.guild_settings.get_settings(game.guild_id)).time_zone
        )
        await self.outbox.complete_in_transaction(
            job,
            lambda connection: self.result_writer.write_result(
                connection, game.guild_id, kind, game.id, ended_at, month, game_result
            ),
        )


def enqueue_result_job(transaction: GameTransaction[Any]) -> None:
    """Enqueue the job that records the result, if `transaction` ends a game that has one."""
    if transaction.ends_game and transaction.game.adapter.records_results:
        transaction.enqueue_job(RECORD_RESULT_JOB)
