"""Per-seat views of a game, the only input of screens and computer players."""

from engine.game import RuleViolationError
from engine.trivia.mechanics import duel_history
from engine.trivia.mechanics.attacks import find_attack_violation, is_collective_busy
from engine.trivia.mechanics.cooldown import find_cooldown_end
from engine.trivia.mechanics.lobby import find_start_violation
from engine.trivia.mechanics.ranking import Standing, compute_score, rank_seats
from engine.trivia.mechanics.seats import list_open_seats
from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.state import (
    Control,
    Duel,
    DuelPhase,
    DuelSide,
    Phase,
    PresentedQuestion,
    Seat,
    TriviaState,
)
from engine.trivia.model.tuning import CHARGE_PER_MODEL, BalanceConfig, compute_duel_length
from engine.trivia.model.violations import ViolationCode
from engine.trivia.views.awards import build_summary
from engine.trivia.views.view_models import (
    AnswerResult,
    ArenaView,
    BoardView,
    CollectiveView,
    ContributionView,
    DuelistView,
    GameSummary,
    PanelView,
    PlayerView,
    QuestionView,
    ScoreView,
    TargetView,
)

_RECENT_RESULT_COUNT = 3


def create_view(state: TriviaState, seat: int | None = None, language: str | None = None) -> View:
    """Return the view of `seat`, or of a spectator if it is None or not in the game.

    Questions are shown in `language`, which defaults to the seat's own.
    """
    return View(state, seat, language)


class View:
    """The part of a game that one seat may see. Each part is computed on request."""

    __slots__ = ("_language", "_seat", "_state")

    def __init__(self, state: TriviaState, seat: int | None, language: str | None) -> None:
        self._state = state
        self._seat = state.find_seat(seat)
        self._language = language or (self._seat.language if self._seat else "en")

    @property
    def phase(self) -> Phase:
        """The game's phase."""
        return self._state.phase

    @property
    def paused(self) -> str | None:
        """The reason, while the game is paused."""
        return self._state.paused

    @property
    def selection(self) -> QuestionFilter:
        """The filter that selects the game's questions."""
        return self._state.selection

    @property
    def tuning(self) -> BalanceConfig:
        """The game's timers and thresholds."""
        return self._state.tuning

    @property
    def lobby_expires_at(self) -> float | None:
        """The time at which an unpaused lobby expires, and otherwise None."""
        return self._state.deadline if self.phase is Phase.LOBBY and not self.paused else None

    def list_players(self) -> tuple[PlayerView, ...]:
        """Return the public properties of every seat."""
        return tuple(
            PlayerView(seat.number, seat.control, seat.strength, seat.language, seat.leader)
            for seat in self._state.seats
        )

    def find_start_violation(self) -> RuleViolationError | None:
        """Return why the current seats cannot start a game, or None. It needs no questions."""
        return find_start_violation(self._state)

    def get_board(self) -> BoardView:
        """Return the public board: collectives, active duels and recent results."""
        state = self._state
        collectives = [
            self._build_collective_view(seat) for seat in state.seats if seat.leader == seat.number
        ]
        autoplay_controls = (Control.AUTOPLAY, Control.HANDED_OVER)
        return BoardView(
            collectives=tuple(sorted(collectives, key=lambda collective: -len(collective.members))),
            duels=tuple(map(self._build_arena_view, state.duels)),
            recent_results=duel_history.list_duel_results(state, _RECENT_RESULT_COUNT),
            autoplay_seats=tuple(
                seat.number
                for seat in state.seats
                if seat.control in autoplay_controls and not state.is_gated
            ),
            has_open_seat=state.table is None and bool(list_open_seats(state)),
        )

    def get_panel(self) -> PanelView:
        """Return the seat's private panel; raise `RuleViolationError` for a spectator."""
        state, seat = self._state, self._get_viewer_seat()
        collective = self._build_collective_view(state.get_seat(seat.leader))
        duel = state.find_seat_duel(seat.number)
        is_leader = seat.leader == seat.number
        leader_duel = None if is_leader else state.find_seat_duel(seat.leader)
        can_answer = state.phase is Phase.PLAYING and state.paused is None and duel is None
        can_answer &= not state.is_gated
        return PanelView(
            seat=seat.number,
            control=seat.control,
            collective=collective,
            question_number=seat.question_count,
            question=self._build_question_view(seat.presented) if can_answer else None,
            last_result=self._build_answer_result(*seat.last_answer) if seat.last_answer else None,
            cooldown_until=find_cooldown_end(state, seat),
            can_attack=can_answer and is_leader and find_attack_violation(state, seat) is None,
            duel=duel.id if duel else None,
            leader_duel=leader_duel.id if leader_duel else None,
            lapsed_attack=state.lapsed_attacks.get(seat.number),
        )

    def get_score(self) -> ScoreView:
        """Return the seat's score and its rank by score."""
        state = self._state
        score = compute_score(self._get_viewer_seat(), state.tuning)
        higher_count = sum([compute_score(seat, state.tuning) > score for seat in state.seats])
        return ScoreView(score, 1 + higher_count, len(state.seats))

    def list_scores(self) -> tuple[Standing, ...]:
        """Return every seat's public score, ranked by score alone."""
        return rank_seats(self._state, by_score_only=True)

    def list_contributions(self, *, is_host: bool = False) -> tuple[ContributionView, ...]:
        """Return the contributions in the collective that the viewer leads, or all for a host."""
        viewer = self._seat.number if self._seat else None
        return tuple(
            ContributionView(seat.number, seat.leader, correct_count, total - correct_count)
            for seat in self._state.seats
            for correct_count, total in [seat.contribution]
            if is_host or seat.leader == viewer
        )

    def find_attack_violation(self) -> RuleViolationError | None:
        """Return why this seat cannot attack any target during play, or None."""
        return find_attack_violation(self._state, self._get_viewer_seat())

    def list_targets(self) -> tuple[TargetView, ...]:
        """Return every seat outside the viewer's collective, including those in a duel."""
        state, own_leader = self._state, self._get_viewer_seat().leader
        is_viewer_busy = is_collective_busy(state, own_leader)
        targets = []
        for seat in state.seats:
            if seat.leader != own_leader:
                stake = len(state.list_seats_at_stake(seat.number))
                is_busy = is_viewer_busy or is_collective_busy(state, seat.leader)
                targets.append(
                    TargetView(seat.number, seat.leader, stake, compute_duel_length(stake), is_busy)
                )
        return tuple(targets)

    def find_arena(self, duel_id: int) -> ArenaView | None:
        """Return the active or finished duel with `duel_id`.

        Return None if it does not exist or was discarded when the game ended.
        """
        for duel in self._state.duels:
            if duel.id == duel_id:
                return self._build_arena_view(duel)
        finished = duel_history.find_finished_duel(self._state, duel_id)
        return self._build_arena_view(finished) if finished else None

    def find_summary(self) -> GameSummary | None:
        """Return the summary of a finished game, or None if it has not ended."""
        reason = self._state.end_reason
        return build_summary(self._state, reason) if reason else None

    def _get_viewer_seat(self) -> Seat:
        """Return the viewer's seat, or raise NO_SUCH_SEAT if the viewer has none."""
        if self._seat is None:
            raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
        return self._seat

    def _build_collective_view(self, leader: Seat) -> CollectiveView:
        """Return the members, charge, duel and queued attack of the collective of `leader`."""
        members = self._state.list_members(leader.number)
        duel = self._state.find_collective_duel(leader.number)
        attack = self._state.find_queued_attack(leader.number)
        return CollectiveView(
            leader=leader.number,
            members=members,
            charge=leader.charge,
            required_charge=CHARGE_PER_MODEL * len(members),
            duel=duel.id if duel else None,
            queued_target=attack.target if attack else None,
        )

    def _build_question_view(self, presented: PresentedQuestion) -> QuestionView:
        """Build the presented question's view in the viewer's language, else its original."""
        index, order = presented
        question = self._state.pool.get_question(index)
        language = self._language if self._language in question.languages else question.language
        translation = question.get_translation(language)
        return QuestionView(
            id=question.id,
            text=translation.text,
            options=tuple([translation.options[int(option)] for option in order]),
            category=question.category,
            difficulty=question.difficulty,
            source=question.source,
            language=language,
            is_translated=language != question.language,
            picture=question.picture,
        )

    def _build_answer_result(self, index: int, pick: int) -> AnswerResult:
        """Build the localized result of choosing `pick`, where option 0 is correct."""
        question = self._state.pool.get_question(index)
        translation = question.get_translation(self._language)
        return AnswerResult(
            question.id,
            translation.text,
            pick == 0,
            translation.options[pick],
            translation.options[0],
            translation.explanation,
        )

    def _get_explanation(self, presented: PresentedQuestion) -> str:
        """Return the explanation of the `presented` question in the viewer's language."""
        question = self._state.pool.get_question(presented[0])
        return question.get_translation(self._language).explanation

    def _build_arena_view(self, duel: Duel) -> ArenaView:
        """Build the viewer's view of `duel`, hiding the answer until the round is closed."""
        viewer, is_running = self._seat, self._state.paused is None
        is_open = duel.phase is DuelPhase.QUESTION and is_running
        is_closed = duel.phase in (DuelPhase.REVEAL, DuelPhase.OVER)
        attacker, defender = (
            self._build_duelist_view(duel, side, is_closed) for side in duel.sides
        )
        own_side = leader_side = suggestion = None
        if viewer:
            own_side = next(
                (duelist for duelist in (attacker, defender) if duelist.seat == viewer.number), None
            )
            leader_side = next(
                (duelist for duelist in (attacker, defender) if viewer.number in duelist.swarm),
                None,
            )
            suggestion = duel.suggestions.get(viewer.number)
        return ArenaView(
            id=duel.id,
            phase=duel.phase,
            deadline=duel.deadline if is_running and duel.phase is not DuelPhase.OVER else None,
            attacker=attacker,
            defender=defender,
            stake=duel.stake,
            length=duel.length,
            question_number=duel.rounds_played + (duel.phase is DuelPhase.QUESTION),
            round=duel.round,
            question=self._build_question_view(duel.presented) if is_open or is_closed else None,
            correct_option=duel.presented[1].index("0") if is_closed else None,
            explanation=self._get_explanation(duel.presented) if is_closed else "",
            winner=duel.winner,
            own_side=own_side,
            can_commit=is_open and own_side is not None and not own_side.committed,
            suggestion_counts=_count_suggestions(duel, own_side.swarm)
            if own_side and own_side.swarm
            else None,
            can_suggest=is_open and leader_side is not None and not leader_side.committed,
            suggestion=suggestion[0] if suggestion else None,
        )

    def _build_duelist_view(self, duel: Duel, side: DuelSide, is_closed: bool) -> DuelistView:
        """Build the view of `side`, hiding its pick from other viewers until `is_closed`."""
        is_own_side = self._seat is not None and self._seat.number == side.seat
        return DuelistView(
            seat=side.seat,
            swarm=() if duel.phase is DuelPhase.OVER else self._state.list_swarm(side.seat),
            points=side.points,
            ready=side.ready,
            committed=side.pick is not None,
            pick=side.pick if is_closed or is_own_side else None,
            by_computer=side.by_computer,
            pick_by_computer=side.pick_by_computer,
        )


def _count_suggestions(duel: Duel, swarm: tuple[int, ...]) -> tuple[int, ...]:
    """Return the number of suggestions from `swarm` for each displayed option."""
    picks = [option for seat, (option, _) in duel.suggestions.items() if seat in swarm]
    return tuple(picks.count(option) for option in range(len(duel.presented[1])))
