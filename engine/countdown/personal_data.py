"""The personal data in a game's state: user-written text, secret orders and deals."""

from typing import Any

from engine.countdown.model.contracts import License, LicenseOffer, Loan, Offer
from engine.countdown.model.private_state import PrivateState
from engine.countdown.model.public_state import (
    AttributeSource,
    Innovation,
    Material,
    Project,
    Proposal,
    PublicState,
)
from engine.countdown.model.seats import FormerPlayer
from engine.countdown.model.state import CountdownState
from engine.countdown.views.view import create_view
from engine.game import FrozenModel


class ProjectExport(FrozenModel):
    """The `project` entry of an export. As a model, it serializes nested fields by alias."""

    public: Project
    secret: PrivateState
    deals: list[Offer | LicenseOffer | Loan | License]


def list_authored_text(state: CountdownState, seat: int | None) -> list[str]:
    """Return the distinct names, descriptions and messages that the user of `seat` wrote.

    `seat` is None for the game's creator, and can be a key of `state.former_players`.
    """
    if seat is None:
        texts = _list_creator_text(state)
    elif seat in state.former_players:
        texts = _list_former_player_text(state, state.former_players[seat])
    else:
        texts = _list_player_text(state, seat)
    return list(dict.fromkeys(filter(None, texts)))


def export_project(state: CountdownState, seat: int) -> Any:
    """Return `seat`'s project, orders and deals as JSON data, or None if it has none."""
    if seat not in state.board.projects:
        return None
    project_view = create_view(state, seat)
    return ProjectExport(
        public=project_view.own_context.project,
        secret=project_view.own_context.private_state,
        deals=[*project_view.offers, *project_view.loans, *project_view.licenses],
    ).model_dump(mode="json")


def _list_creator_text(state: CountdownState) -> list[str]:
    """List creator-set attribute names, all attribute descriptions and the challenges' text."""
    public_state = state.board
    return [
        *(
            attribute.name
            for attribute in public_state.attributes
            if attribute.origin is AttributeSource.CREATOR
        ),
        *(attribute.description for attribute in public_state.attributes),
        *_list_names_and_descriptions([public_state.doomsday, public_state.impediment]),
    ]


def _list_player_text(state: CountdownState, seat: int) -> list[str]:
    """List the seat's project name, suggestions, messages, notes, inventions and drafts."""
    if seat not in state.board.projects:
        return []
    offers: list[Offer | LicenseOffer] = [*state.offers, *state.license_offers]
    return [
        state.board.projects[seat].name,
        *state.private_states[seat].suggestions,
        *(
            message.text
            for private_state in state.private_states.values()
            for message in private_state.messages
            if message.seat == seat
        ),
        *(offer.clauses.note for offer in offers if offer.seat == seat and offer.clauses),
        *_list_invention_text(state.board, seat, state.board.proposals_made),
        *_list_names_and_descriptions(
            [research.design for research in state.private_states[seat].research]
        ),
    ]


def _list_former_player_text(state: CountdownState, former_player: FormerPlayer) -> list[str]:
    """Return only public text, because the seat's secrets now belong to its next player."""
    return [
        state.board.projects[former_player.seat].name,
        *_list_invention_text(state.board, former_player.seat, former_player.last_proposal),
    ]


def _list_invention_text(public_state: PublicState, seat: int, last_proposal: int) -> list[str]:
    """List names and descriptions of the seat's inventions with IDs up to `last_proposal`."""
    inventions: list[Material | Innovation | Proposal] = [
        *public_state.materials.values(),
        *public_state.innovations.values(),
        *public_state.proposals.values(),
        *(result.proposal for result in public_state.vote_results),
    ]
    return _list_names_and_descriptions(
        [
            invention.design if isinstance(invention, Proposal) else invention
            for invention in inventions
            if invention.creator == seat and invention.id <= last_proposal
        ]
    )


def _list_names_and_descriptions(entities: list[Any]) -> list[str]:
    return [text for entity in entities if entity for text in (entity.name, entity.description)]
