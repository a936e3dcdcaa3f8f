"""Converts the engine's seat numbers, indexes and IDs to display names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from bot.i18n.translation import N_, _
from bot.ui.truncation import join_within_limit
from cogs.countdown.text.glossary import ACTION_TERMS, format_rating
from engine.countdown.model.enums import (
    LOWEST_ATTRIBUTE,
    Action,
    ActionType,
    Design,
    MaterialAmounts,
)
from engine.countdown.model.public_state import PublicState

_ORDER_TEMPLATES = {
    ActionType.DEVELOP: N_("Develop {attribute}"),
    ActionType.RESEARCH_MATERIAL: N_("Research {material}"),
    ActionType.RESEARCH_INNOVATION: N_("Research {innovation}"),
    ActionType.IMPROVE: N_("Improve {innovation}"),
    ActionType.RAISE_PRODUCTION: N_("Raise production of {material}"),
    ActionType.PRODUCE: N_("Produce {material}"),
    ActionType.PROCURE: N_("Procure {material}"),
    ActionType.UTILIZE: N_("Utilize {innovation}"),
    ActionType.SPY: N_("Spy on {target}"),
    ActionType.STEAL: N_("Steal {material} from {target}"),
    ActionType.SABOTAGE: N_("Sabotage {material} at {target}"),
    ActionType.PIRATE: N_("Pirate {innovation}"),
    ActionType.STABILIZE: N_("Stabilize {clock}"),
    ActionType.OVERCOME: N_("Overcome {impediment}"),
}


@dataclass(frozen=True)
class NameFormatter:
    """Formats the names of one game's projects, attributes, inventions and actions."""

    public_state: PublicState
    escape: Callable[[str], str]
    """`escape_markdown` for message text; `str` for labels and charts, which have no markup."""

    def format_project(self, seat: int) -> str:
        """Return the name of the project in `seat`."""
        return self.escape(self.public_state.projects[seat].name)

    def format_projects(self, seats: Iterable[int], max_length: int = 300) -> str:
        """Join the project names of `seats` with commas, within `max_length` characters."""
        return join_within_limit(map(self.format_project, seats), max_length, ", ")

    def format_attribute(self, index: int) -> str:
        """Return the name of attribute `index`."""
        if index == LOWEST_ATTRIBUTE:
            return _("the lowest attribute")
        return self.escape(self.public_state.attributes[index].name)

    def format_challenge_params(self) -> dict[str, str]:
        """Return the `clock` and `impediment` template parameters: the Challenges' own names."""
        clock, impediment = self.public_state.doomsday, self.public_state.impediment
        return {
            "clock": self.escape(clock.name) if clock else "",
            "impediment": self.escape(impediment.name) if impediment else "",
        }

    def format_invention(self, invention_id: int) -> str:
        """Return the name of a material, innovation, or open or recently counted proposal."""
        public_state = self.public_state
        if invention := public_state.materials.get(invention_id) or public_state.innovations.get(
            invention_id
        ):
            return self.escape(invention.name)
        for proposal in (
            *public_state.proposals.values(),
            *(result.proposal for result in public_state.vote_results),
        ):
            if proposal.id == invention_id:
                return self.escape(proposal.design.name)
        return _("an old proposal")

    def format_materials(self, amounts: MaterialAmounts) -> str:
        """Format `amounts` as a comma-separated list of quantities and material names."""
        parts = [
            f"{amount} {self.format_invention(material)}" for material, amount in amounts.items()
        ]
        return join_within_limit(parts, 400, ", ") or _("nothing")

    def format_param(self, key: str, value: Any) -> object:
        """Format a template parameter according to its `key`; return others unchanged."""
        match key:
            case "seat" | "target":
                return self.format_project(value)
            case "seats":
                return self.format_projects(value, 200)
            case "material" | "innovation" | "proposal":
                return self.format_invention(value)
            case "attribute":
                return self.format_attribute(value)
            case "rating":
                return format_rating(value)
        return value

    def format_action(self, action: Action, design: Design | None = None) -> str:
        """Describe `action` as an order. Research of a new invention is named by `design`."""
        if design:
            return _("Research {design} (new)").format(design=self.escape(design.name))
        if action.draft is not None or action.kind not in _ORDER_TEMPLATES:
            return _(ACTION_TERMS[action.kind].name)
        params = {
            key: self.format_param(key, value)
            for key, value in action._asdict().items()
            if value is not None
        }
        if action.kind is ActionType.UTILIZE and action.target is not None:
            return _("Utilize {innovation} on {attribute}, against {target}").format(**params)
        if action.kind is ActionType.UTILIZE and action.attribute is not None:
            return _("Utilize {innovation} on {attribute}").format(**params)
        return _(_ORDER_TEMPLATES[action.kind]).format(**params, **self.format_challenge_params())
