"""Replacement of user-written text, for moderation and privacy erasure."""

from dataclasses import replace

from engine.countdown.mechanics.clauses import remove_notes
from engine.countdown.mechanics.text_validation import (
    choose_unique_name,
    compute_name_key,
    is_name_taken,
)
from engine.countdown.model import default_names
from engine.countdown.model.commands import RemoveName, Subject
from engine.countdown.model.enums import ChallengeKind, Design, InnovationDesign, Phase
from engine.countdown.model.public_state import (
    Attribute,
    AttributeSource,
    Innovation,
    Material,
    PublicState,
)
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode
from engine.game import RuleViolationError


def remove_name(state: CountdownState, command: RemoveName) -> None:
    """Replace the name that `command` identifies with a built-in one."""
    board, subject, subject_id = state.board, command.subject, command.id
    seat_handlers = {
        Subject.PROJECT: _rename_project,
        Subject.RESEARCH: _rename_drafts,
        Subject.NOTES: remove_notes,
    }
    if subject in seat_handlers:
        if subject_id not in board.projects:
            raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
        seat_handlers[subject](state, subject_id)
    elif subject in (Subject.ATTRIBUTE, Subject.CANDIDATE):
        entries = board.attributes if subject is Subject.ATTRIBUTE else board.tally
        if not 0 <= subject_id < len(entries):
            raise RuleViolationError(ViolationCode.NO_SUCH_ATTRIBUTE)
        remove_attribute_name(state, entries[subject_id].name)
    elif subject is Subject.INVENTION:
        if subject_id not in _get_creators_by_invention(board):
            raise RuleViolationError(ViolationCode.NO_SUCH_PROPOSAL)
        _rename_invention(state, subject_id)
    elif not _rename_challenge(board, ChallengeKind(subject.value)):
        is_clock = subject is Subject.DOOMSDAY
        raise RuleViolationError(
            ViolationCode.NO_DOOMSDAY_CLOCK if is_clock else ViolationCode.NO_IMPEDIMENT
        )


def has_attribute_name(state: CountdownState, name: str) -> bool:
    """Return True if `state` has `name` anywhere that `remove_attribute_name` removes it from."""
    board = state.board
    names = [entry.name for entry in board.attributes] + [entry.name for entry in board.tally]
    names += state.past_attributes
    for private_state in state.private_states.values():
        names += private_state.suggestions
    return is_name_taken(name, names)


def remove_attribute_name(state: CountdownState, name: str) -> bool:
    """Replace `name` and clear its description; return True if it was visible to players.

    It is also removed from the secret suggestions, and from the names that fill open slots.
    """
    board = state.board
    was_visible = is_name_taken(
        name, [entry.name for entry in board.attributes] + [entry.name for entry in board.tally]
    )
    if renamed := _rename_attribute(state, name):
        renamed.description = ""
    return was_visible


def erase_seat_text(state: CountdownState, seat: int) -> None:
    """Replace or remove all text written by the player of `seat`.

    An attribute suggestion that another player also made is kept.
    """
    board, private_state = state.board, state.private_states[seat]
    _rename_project(state, seat)
    _rename_drafts(state, seat)
    remove_notes(state, seat)
    for invention_id, inventor in _get_creators_by_invention(board).items():
        if inventor == seat:
            _rename_invention(state, invention_id)
    suggested, private_state.suggestions = private_state.suggestions, ()
    other_suggestions = [
        name for other_state in state.private_states.values() for name in other_state.suggestions
    ]
    for name in suggested:
        if board.phase is not Phase.SIGN_UP and not is_name_taken(name, other_suggestions):
            _rename_attribute(state, name)
    for other_state in state.private_states.values():
        other_state.messages = [message for message in other_state.messages if message.seat != seat]
    if state.creator_seat == seat:
        erase_creator_text(state)


def erase_creator_text(state: CountdownState) -> None:
    """Replace the creator's attribute and Challenge names, and clear the descriptions."""
    for attribute in state.board.attributes:
        attribute.description = ""
        if attribute.origin is AttributeSource.CREATOR:
            _rename_attribute(state, attribute.name)
    for kind in ChallengeKind:
        _rename_challenge(state.board, kind)


def _rename_project(state: CountdownState, seat: int) -> None:
    """Replace the name of the project at `seat` with an unused default name."""
    projects = state.board.projects
    projects[seat].name = choose_unique_name(
        default_names.PROJECT_NAMES, (project.name for project in projects.values())
    )


def _rename_attribute(state: CountdownState, old_name: str) -> Attribute | None:
    """Give the attribute or candidate `old_name` a built-in name, and drop its suggestions.

    Returns the game attribute that had the name, or None.
    """
    board, key = state.board, compute_name_key(old_name)
    taken_names = [entry.name for entry in board.attributes] + [entry.name for entry in board.tally]
    new_name = choose_unique_name(board.effective_vocabulary.attributes, [old_name, *taken_names])
    state.past_attributes = tuple(
        name for name in state.past_attributes if compute_name_key(name) != key
    )
    for private_state in state.private_states.values():
        private_state.suggestions = tuple(
            name for name in private_state.suggestions if compute_name_key(name) != key
        )
    for candidate in board.tally:
        if compute_name_key(candidate.name) == key:
            candidate.name = new_name
    for attribute in board.attributes:
        if compute_name_key(attribute.name) == key:
            attribute.name, attribute.origin = new_name, AttributeSource.RANDOM
            return attribute
    return None


def _rename_challenge(board: PublicState, kind: ChallengeKind) -> bool:
    """Reset the challenge's name, clear its description, and return whether it exists."""
    challenge = board.doomsday if kind is ChallengeKind.DOOMSDAY else board.impediment
    if challenge:
        challenge.name, challenge.description = board.effective_vocabulary.challenges[kind], ""
    return challenge is not None


def _get_creators_by_invention(board: PublicState) -> dict[int, int]:
    """Map the ID of each material, innovation and open or decided proposal to its creator."""
    proposals = [*board.proposals.values(), *(result.proposal for result in board.vote_results)]
    return {
        **{invention.id: invention.creator for invention in proposals},
        **{invention.id: invention.creator for invention in board.materials.values()},
        **{invention.id: invention.creator for invention in board.innovations.values()},
    }


def _generate_replacement_name(
    state: CountdownState, invention: Design | Material | Innovation, *labels: object
) -> str:
    """Generate an unused material or innovation name, seeded by the turn and `labels`."""
    rng = state.create_turn_rng("rename", *labels)
    if isinstance(invention, InnovationDesign | Innovation):
        candidate_name = state.board.effective_vocabulary.generate_innovation_name(
            rng, invention.effects[0]
        )
    else:
        candidate_name = state.board.effective_vocabulary.generate_material_name(rng)
    return choose_unique_name(
        [candidate_name], [invention.name, *state.board.list_invention_names()]
    )


def _rename_invention(state: CountdownState, invention_id: int) -> None:
    """Give the invention and its proposals a generated name and an empty description."""
    board, name = state.board, None
    if invention := board.materials.get(invention_id) or board.innovations.get(invention_id):
        name = _generate_replacement_name(state, invention, invention_id)
        invention.name, invention.description = name, ""
    for proposal in (
        *board.proposals.values(),
        *(result.proposal for result in board.vote_results),
    ):
        if proposal.id == invention_id:
            name = name or _generate_replacement_name(state, proposal.design, invention_id)
            proposal.design = replace(proposal.design, name=name, description="")


def _rename_drafts(state: CountdownState, seat: int) -> None:
    """Anonymize the seat's research designs, in spy reports too, and clear its edit history."""

    def anonymize_design(design: Design | None, draft: int | None) -> Design | None:
        """Return `design` with a generated name and no description, or None for None."""
        if design is None:
            return None
        return replace(
            design, name=_generate_replacement_name(state, design, seat, draft), description=""
        )

    state.private_states[seat].edits.clear()  # It holds the text of abandoned designs.
    for research in state.private_states[seat].research:
        research.design = anonymize_design(research.design, research.action.draft)
    for private_state in state.private_states.values():
        if (report := private_state.spy_reports.get(seat)) and report.research:
            report.research = [
                disclosure._replace(
                    design=anonymize_design(disclosure.design, disclosure.action.draft)
                )
                for disclosure in report.research
            ]
