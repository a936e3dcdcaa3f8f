"""Orders and research that refer to a material whose vote is still open."""

from engine.countdown.model.enums import Action, ActionType, InnovationDesign, MaterialDesign
from engine.countdown.model.private_state import PrivateState, ProjectContext, Research
from engine.countdown.model.public_state import Material, PublicState

AWAITING_ACTIONS = frozenset(
    {
        ActionType.RESEARCH_MATERIAL,
        ActionType.RAISE_PRODUCTION,
        ActionType.PRODUCE,
        ActionType.PROCURE,
    }
)
"""The action types whose `material` may be a proposal."""


def list_material_ids(board: PublicState) -> list[int]:
    """Return the IDs of the introduced materials, then those of the proposed ones."""
    return [
        *board.materials,
        *(proposal_id for proposal_id in board.proposals if is_proposed(board, proposal_id)),
    ]


def is_proposed(board: PublicState, material: int) -> bool:
    """Return True if `material` is the ID of a material with an open vote."""
    proposal = board.proposals.get(material)
    return proposal is not None and isinstance(proposal.design, MaterialDesign)


def get_material_design(board: PublicState, material: int) -> Material | MaterialDesign:
    """Return the name, power and traits of an introduced or proposed `material`."""
    design = board.materials.get(material) or board.proposals[material].design
    assert not isinstance(design, InnovationDesign), f"proposal {material} is not a material"
    return design


def find_awaited_material(context: ProjectContext, action: Action) -> int | None:
    """Return a material that `action` needs and that is not introduced, or None."""
    if action.draft is not None and (research := context.private_state.find_research(action)):
        return find_awaited_research_material(context.board, research)
    return None if action.material in context.board.materials else action.material


def find_awaited_research_material(board: PublicState, research: Research) -> int | None:
    """Return a material that `research` needs and that is not introduced, or None."""
    design = research.design
    materials = design.materials if isinstance(design, InnovationDesign) else ()
    for material in (*materials, research.action.material):
        if material not in board.materials:
            return material
    return None


def list_active_research(board: PublicState, private_state: PrivateState) -> list[Research]:
    """Return the research that awaits no vote. The rest has not been initiated (§5.1)."""
    return [
        research
        for research in private_state.research
        if find_awaited_research_material(board, research) is None
    ]


def find_rejected_material(
    board: PublicState, action: Action, research: Research | None
) -> int | None:
    """Return a material of `action` or its `research` that was voted down, or None."""
    design = research.design if research else None
    materials = design.materials if isinstance(design, InnovationDesign) else ()
    for material in (*materials, action.material):
        if material not in board.materials and material not in board.proposals:
            return material
    return None
