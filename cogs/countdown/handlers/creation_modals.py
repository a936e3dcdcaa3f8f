"""Parses the game setup modals. The engine validates the resulting settings."""

from bot.core.errors import StaleComponentError
from bot.core.time_zones import find_zone
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from cogs.countdown.drafts import parse_name_list
from cogs.countdown.presets import GameSetupDraft, OptionsSection
from cogs.countdown.screens.signup.creation import CHALLENGE_TERMS, COMPUTER_RATIOS, KEEP_START_DATE
from cogs.countdown.screens.signup.start_date import parse_start_date
from engine.countdown.mechanics.text_validation import is_name_taken
from engine.countdown.model.enums import ChallengeKind, Domain
from engine.countdown.model.settings import NamedDescription
from engine.strength import Strength


def parse_options_modal(
    ctx: InteractionContext, section: OptionsSection, setup: GameSetupDraft
) -> GameSetupDraft:
    """Return a copy of `setup` with the submitted values of `section` applied."""
    match section:
        case OptionsSection.PLAYERS:
            return _parse_player_options(ctx, setup)
        case OptionsSection.TIME:
            return _parse_time_options(ctx, setup)
        case OptionsSection.START_DATE:
            return parse_start_date(setup, ctx.get_text_input("day"), ctx.get_text_input("time"))
        case OptionsSection.ATTRIBUTES:
            return _parse_attribute_options(ctx, setup)
        case OptionsSection.CHALLENGES:
            return _parse_challenge_options(ctx, setup)


def _parse_int_field(ctx: InteractionContext, name: str) -> int:
    """Return the modal field `name` as an integer, or raise `StaleComponentError`."""
    return parse_argument(int, ctx.get_text_input(name))


def _parse_player_options(ctx: InteractionContext, setup: GameSetupDraft) -> GameSetupDraft:
    """Return `setup` with the submitted seat, computer, late-start and domain settings."""
    if not 0 <= (ratio_index := _parse_int_field(ctx, "ratio")) < len(COMPUTER_RATIOS):
        raise StaleComponentError
    return setup.with_settings(
        max_people=_parse_int_field(ctx, "people"),
        ratio=COMPUTER_RATIOS[ratio_index],
        strength=parse_argument(Strength, ctx.get_text_input("strength")),
        late_starts=parse_argument(bool, ctx.get_text_input("late")),
        domains=tuple(domain for domain in Domain if domain in ctx.get_selected_values("domains")),
    )


def _parse_time_options(ctx: InteractionContext, setup: GameSetupDraft) -> GameSetupDraft:
    """Return `setup` with the submitted start, turn, deadline and time zone settings."""
    zone = ctx.get_text_input("zone")
    if (start_in := _parse_int_field(ctx, "start")) != KEEP_START_DATE:
        setup = setup.model_copy(update={"start_in": start_in or None}).with_settings(start_at=None)
    return setup.with_settings(
        turn_seconds=_parse_int_field(ctx, "turn"),
        deadline_hour=_parse_int_field(ctx, "hour"),
        time_zone=find_zone(zone) or zone,
        early_turns={"yes": True, "no": False}.get(ctx.get_text_input("early")),
    )


def _parse_attribute_options(ctx: InteractionContext, setup: GameSetupDraft) -> GameSetupDraft:
    """Return `setup` with the submitted attribute count and typed or selected attributes."""
    attributes: list[NamedDescription] = []
    for line in ctx.get_text_input("attributes").splitlines():
        name, colon, description = line.partition(":")
        if colon:
            attributes.append(NamedDescription(name=name.strip(), description=description.strip()))
        else:
            attributes += [
                NamedDescription(name=listed_name) for listed_name in parse_name_list(line)
            ]
    entered_names = [attribute.name for attribute in attributes]
    attributes += [
        NamedDescription(name=name)
        for name in ctx.get_selected_values("past")
        if not is_name_taken(name, entered_names)
    ]
    return setup.with_settings(
        attribute_count=_parse_int_field(ctx, "count"), attributes=tuple(attributes)
    )


def _parse_challenge_options(ctx: InteractionContext, setup: GameSetupDraft) -> GameSetupDraft:
    """Return `setup` with the challenges that were checked or newly customized."""
    challenges = {}
    for kind, term in CHALLENGE_TERMS.items():
        name = ctx.get_text_input(f"{kind}-name") or _(term.name)
        challenge = NamedDescription(name=name, description=ctx.get_text_input(f"{kind}-about"))
        # Entering a name or description enables a new Challenge even if its box is unchecked.
        is_customized = not setup.get_challenge(kind) and challenge != NamedDescription(
            name=_(term.name)
        )
        challenges[kind] = (
            challenge if is_customized or kind in ctx.get_selected_values("challenges") else None
        )
    return setup.with_settings(
        doomsday=challenges[ChallengeKind.DOOMSDAY], impediment=challenges[ChallengeKind.IMPEDIMENT]
    )
