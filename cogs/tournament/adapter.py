"""Adapter between tournaments and the game service."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from bot.games.adapter import GameAdapter
from bot.games.player_stats import PlayerHistory
from bot.games.presentation import ProfileSection, Viewer
from bot.games.transaction import GameTransaction
from bot.i18n.translation import N_
from bot.repositories.tournaments import NightResult, TournamentRepository, insert_results
from cogs.tournament import job_kinds
from cogs.tournament.error_messages import format_violation
from cogs.tournament.game_type import Night
from cogs.tournament.help import HELP_TOPIC
from cogs.tournament.live_messages import NightMessages
from cogs.tournament.screens.profile import RECENT_RESULT_COUNT, build_profile_section
from cogs.tournament.threads import NightThreads
from engine.game import Command, ErasePlayer, Event, RuleViolationError
from engine.tournament.mechanics.standings import list_standings
from engine.tournament.model import events as tournament_events
from engine.tournament.model.state import EndReason, Phase, PlayerStatus, TournamentState
from engine.tournament.rules import RULES
from engine.trivia.model.tuning import MAX_SEATS


class TournamentAdapter(GameAdapter[TournamentState]):
    """The tournament's hooks into the runtime and the shared features."""

    rules = RULES
    title = N_("Tournaments")
    display_order = 30
    start_command = "tournament create"
    help_topic = HELP_TOPIC
    retention_days = 14
    requires_participants = False
    has_profile = True
    rating_hint = N_("Play in a tournament to get a result. `/tournament list` shows the next.")

    def __init__(
        self, repository: TournamentRepository, messages: NightMessages, threads: NightThreads
    ) -> None:
        self._repository = repository
        self._messages = messages
        self._threads = threads

    def format_violation(self, violation: RuleViolationError, game: Night) -> str:
        """Return the player-facing message for a rejected command."""
        return format_violation(violation)

    def before_save(self, transaction: GameTransaction[TournamentState]) -> None:
        """Enqueue the events' jobs, vacate withdrawn seats and store a finished night's results."""
        state, enqueue_job = transaction.state, transaction.enqueue_job
        for event in transaction.events:
            match event:
                case tournament_events.Left() if state.find_player(event.seat) is None:
                    transaction.assign_seat(event.seat, None)
                case tournament_events.Left() if state.phase is Phase.PLAYING:
                    enqueue_job(job_kinds.UNSEAT_JOB)
                case tournament_events.Promoted() if state.phase is Phase.SIGNUP:
                    enqueue_job(job_kinds.NOTIFY_PROMOTED_JOB, seat=event.seat)
                case tournament_events.SettingsChanged():
                    enqueue_job(job_kinds.SYNC_EVENT_JOB)
                case tournament_events.ReminderDue():
                    enqueue_job(job_kinds.REMIND_JOB, starts_at=state.starts_at)
                case tournament_events.RoundDue():
                    enqueue_job(job_kinds.OPEN_ROUND_JOB, round_number=event.round_number)
                    if event.round_number == 1:
                        enqueue_job(job_kinds.SYNC_EVENT_JOB)
                case tournament_events.RoundOverdue():
                    enqueue_job(job_kinds.CHECK_TABLES_JOB)
        if transaction.ends_game:
            self._enqueue_final_work(transaction)

    def after_save(self, game: Night, events: Sequence[Event]) -> None:
        """Update the live messages, and prepare threads once the start is near."""
        self._messages.update_messages(game)
        state = game.state
        if state.phase is Phase.SIGNUP and not state.is_reminder_pending:
            needs_new_table = len(state.list_players(PlayerStatus.ACTIVE)) % MAX_SEATS == 1
            if any(
                isinstance(event, tournament_events.ReminderDue | tournament_events.SettingsChanged)
                or (isinstance(event, tournament_events.Joined) and needs_new_table)
                for event in events
            ):
                self._threads.start_preparation(game)

    def on_recovered(self, game: Night) -> None:
        """Update the live messages even if they seem current, which reposts a deleted one."""
        self._messages.repost_deleted_messages(game)

    def export_player_data(self, state: TournamentState, seat: int) -> dict[str, Any]:
        """Return the seat's result in each round. Players write no text."""
        results = player.results if (player := state.find_player(seat)) else {}
        rounds = [{"round": number, **asdict(result)} for number, result in results.items()]
        return {"written": [], "rounds": rounds}

    def build_erasure_command(self, seat: int) -> Command:
        """Return the command that removes `seat` and its results from the night."""
        return ErasePlayer(seat=seat)

    async def load_profile_section(
        self, viewer: Viewer, user_id: int, history: PlayerHistory | None
    ) -> ProfileSection | None:
        """Return the user's titles, points and latest nights."""
        record = await self._repository.load_record(viewer.guild_id, user_id, RECENT_RESULT_COUNT)
        return build_profile_section(record) if record else None

    def _enqueue_final_work(self, transaction: GameTransaction[TournamentState]) -> None:
        """Enqueue the event sync and end announcement, store any results and stop open tables."""
        state = transaction.state
        transaction.enqueue_job(job_kinds.SYNC_EVENT_JOB)
        if state.end_reason is EndReason.FINISHED:
            transaction.add_write(partial(insert_results, results=_list_results(transaction)))
        if not all(table.is_finished for table in state.tables):
            transaction.enqueue_job(job_kinds.CHECK_TABLES_JOB)
        transaction.enqueue_job(job_kinds.ANNOUNCE_END_JOB)


def _list_results(transaction: GameTransaction[TournamentState]) -> list[NightResult]:
    """Build a ranked result for each player in the standings who is a participant."""
    night, standings = transaction.game, list_standings(transaction.state)
    return [
        NightResult(
            guild_id=night.guild_id,
            game_id=night.id,
            user_id=participant.user_id,
            ended_at=transaction.now,
            name=participant.name,
            points=player.points,
            rank=rank,
            player_count=len(standings),
            is_champion=player.seat == transaction.state.champion,
        )
        for rank, player in enumerate(standings, 1)
        if (participant := night.participants.get(player.seat))
    ]
