"""Standings and milestones, computed from public state only."""

from enum import StrEnum
from typing import NamedTuple

from engine.countdown.mechanics.ratings import compute_score
from engine.countdown.model.enums import Domain, Ending
from engine.countdown.model.public_state import PublicState


class Standing(NamedTuple):
    """One project's position in the standings."""

    seat: int
    domain: Domain
    rank: int
    """Starts at 1. Equal scores share a rank."""
    score: int
    """Thousandths of the steps needed to win; see `compute_score`."""
    post_human_count: int
    won: bool
    joined_by_person: bool
    turns: int
    computer_turns: int
    """How many of those turns the computer played."""
    unattended_turns: int = 0
    """How many of those turns ran on standing orders while the player was inactive."""

    def has_played_half(self, total_turns: int) -> bool:
        """Return True if the player took part in at least half of `total_turns`."""
        return 2 * (self.turns - self.computer_turns - self.unattended_turns) >= total_turns


def compute_standings(board: PublicState) -> list[Standing]:
    """Return every project's current or final standing, best first."""
    scores = {seat: compute_score(project) for seat, project in board.projects.items()}
    last_turn = board.history[-1].turn if board.history else 0
    rows = [
        Standing(
            seat=seat,
            domain=project.domain,
            rank=1 + sum(other_score > scores[seat] for other_score in scores.values()),
            score=scores[seat],
            post_human_count=project.post_human_count,
            won=seat in board.winners,
            joined_by_person=project.joined_by_person,
            turns=max(0, last_turn - project.first_turn + 1),
            computer_turns=project.computer_turns,
            unattended_turns=project.unattended_turns,
        )
        for seat, project in board.projects.items()
    ]
    return sorted(rows, key=lambda standing: standing.rank)


class MilestoneType(StrEnum):
    """The type of a milestone. Each comment describes `Milestone.subject`."""

    FIRST_MATERIAL = "first_material"  # its id
    FIRST_INNOVATION = "first_innovation"  # its id
    GREATEST_INNOVATION = "greatest_innovation"  # its id
    TOOK_LEAD = "took_lead"
    IMPEDIMENT_FELL = "impediment_fell"
    FIRST_P = "first_p"  # the attribute
    CLOSEST_TO_MIDNIGHT = "closest_to_midnight"  # the clock's seconds
    WON = "won"


class Milestone(NamedTuple):
    """A notable event in a game's history."""

    turn: int
    kind: MilestoneType
    seat: int | None = None
    subject: int | None = None


MAX_LEAD_CHANGES = 4


def list_milestones(board: PublicState) -> list[Milestone]:
    """Return the game's milestones in turn order."""
    milestones = _list_lead_changes(board)[-MAX_LEAD_CHANGES:]
    if material := next(iter(board.materials.values()), None):
        milestones.append(
            Milestone(material.turn, MilestoneType.FIRST_MATERIAL, material.creator, material.id)
        )
    if first := next(iter(board.innovations.values()), None):
        milestones.append(
            Milestone(first.turn, MilestoneType.FIRST_INNOVATION, first.creator, first.id)
        )
        best = max(board.innovations.values(), key=lambda innovation: innovation.rating)
        if best is not first:
            milestones.append(
                Milestone(best.turn, MilestoneType.GREATEST_INNOVATION, best.creator, best.id)
            )
    if board.impediment and board.impediment.fell:
        milestones.append(Milestone(board.impediment.fell, MilestoneType.IMPEDIMENT_FELL))
    milestones += [
        Milestone(record.turn, MilestoneType.FIRST_P, record.seat, record.attribute)
        for record in board.post_human_records[:1]
    ]
    if board.doomsday and board.history and board.ending is not Ending.MIDNIGHT:
        closest = max(board.history, key=lambda snapshot: snapshot.clock or 0)
        milestones.append(
            Milestone(closest.turn, MilestoneType.CLOSEST_TO_MIDNIGHT, subject=closest.clock)
        )
    milestones += [Milestone(board.turn, MilestoneType.WON, seat) for seat in board.winners]
    return sorted(milestones, key=lambda milestone: milestone.turn)


def _list_lead_changes(board: PublicState) -> list[Milestone]:
    """List a TOOK_LEAD milestone for each turn that has a new sole leader, the first included."""
    milestones: list[Milestone] = []
    for snapshot in board.history:
        best_score = max(snapshot.scores.values())
        leaders = [seat for seat, seat_score in snapshot.scores.items() if seat_score == best_score]
        if len(leaders) == 1 and (not milestones or milestones[-1].seat != leaders[0]):
            milestones.append(Milestone(snapshot.turn, MilestoneType.TOOK_LEAD, leaders[0]))
    return milestones
