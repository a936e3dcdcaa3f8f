"""The game setup screen, and one modal for each group of options."""

from collections.abc import Callable, Iterable, Sequence

from discord import ButtonStyle

from bot.core.time_zones import format_zone
from bot.i18n.translation import N_, _
from bot.repositories.countdown.attributes import PastAttribute
from bot.ui.components import (
    Color,
    build_action_row,
    build_action_rows,
    build_button,
    build_container_screen,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown, format_date_time, truncate_text
from bot.ui.modals import (
    build_checkbox_group,
    build_modal,
    build_modal_field,
    build_radio_group,
    build_text_input,
)
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.drafts import compute_checksum
from cogs.countdown.presets import GameSetupDraft, OptionsSection, Preset
from cogs.countdown.screens.common.controls import build_yes_no_radios
from cogs.countdown.screens.common.render_context import format_warning
from cogs.countdown.screens.common.status_lines import STRENGTH_LABELS, format_game_options
from cogs.countdown.screens.signup.join import build_past_attributes_field
from cogs.countdown.screens.signup.start_date import build_start_date_fields
from cogs.countdown.text.glossary import DOMAIN_TERMS, GlossaryTerm, format_duration
from engine.countdown.model.enums import ChallengeKind
from engine.countdown.model.limits import (
    DAY_SECONDS,
    HOUR_SECONDS,
    MAX_ATTRIBUTES,
    MAX_DESCRIPTION_LENGTH,
    MAX_NAME_LENGTH,
    MAX_PEOPLE,
)
from engine.countdown.model.settings import NamedDescription

PRESET_TERMS = {
    Preset.MONTH: GlossaryTerm(N_("A month"), N_("One turn a day"), "📅"),
    Preset.WEEK: GlossaryTerm(N_("A week"), N_("A turn every few hours"), "🗓️"),
    Preset.EVENING: GlossaryTerm(N_("One evening"), N_("A turn every few minutes"), "🌙"),
    Preset.PRACTICE: GlossaryTerm(N_("Solo practice"), N_("Private, at your own pace"), "🤖"),
}
CHALLENGE_TERMS = {
    ChallengeKind.DOOMSDAY: GlossaryTerm(N_("Doomsday Clock"), N_("At midnight everyone loses")),
    ChallengeKind.IMPEDIMENT: GlossaryTerm(N_("Impediment"), N_("No P until it is overcome")),
}
_SECTION_LABELS = {
    OptionsSection.PLAYERS: N_("Players"),
    OptionsSection.TIME: N_("Time"),
    OptionsSection.START_DATE: N_("Exact start"),
    OptionsSection.ATTRIBUTES: N_("Attributes"),
    OptionsSection.CHALLENGES: N_("Challenges"),
}
COMPUTER_RATIOS = (
    (0, 1), (1, 6), (1, 4), (1, 3), (1, 2), (2, 3), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1), (6, 1),
    (9, 1), (19, 1),
)  # fmt: skip
KEEP_START_DATE = -1
"""The value of the Start option that keeps an exact start date."""
_START_DELAY_OPTIONS_SECONDS = (
    600,
    1800,
    HOUR_SECONDS,
    3 * HOUR_SECONDS,
    6 * HOUR_SECONDS,
    12 * HOUR_SECONDS,
    DAY_SECONDS,
    36 * HOUR_SECONDS,
    2 * DAY_SECONDS,
    3 * DAY_SECONDS,
)
_TURN_LENGTH_OPTIONS_SECONDS = (
    120,
    240,
    600,
    1800,
    HOUR_SECONDS,
    2 * HOUR_SECONDS,
    3 * HOUR_SECONDS,
    5 * HOUR_SECONDS,
    8 * HOUR_SECONDS,
    12 * HOUR_SECONDS,
    DAY_SECONDS,
)


def render_setup_screen(setup: GameSetupDraft, error_message: str | None) -> Screen:
    """Render the summary of `setup`. An `error_message` disables the Create button."""
    settings = setup.settings
    attribute_names = join_within_limit(
        (
            escape_markdown(truncate_text(attribute.name, MAX_NAME_LENGTH))
            for attribute in settings.attributes
        ),
        700,
        ", ",
    )
    challenge_names = ", ".join(
        escape_markdown(challenge.name)
        for challenge in (settings.doomsday, settings.impediment)
        if challenge
    )
    summary = [
        None if settings.practice else _format_start(setup),
        _("Attributes: {count}").format(count=settings.attribute_count)
        + (f" ({attribute_names})" if attribute_names else ""),
        _("Challenges: {names}").format(names=challenge_names or _("none")),
    ]
    preset_options = [
        build_option(
            _(term.name),
            preset,
            _(term.description),
            emoji=term.emoji,
            selected=preset is setup.preset,
        )
        for preset, term in PRESET_TERMS.items()
    ]
    create_custom_id = routes.CREATE(compute_checksum(setup))
    section_buttons = [
        build_button(_(name), routes.OPEN_OPTIONS_MODAL(section))
        for section, name in _SECTION_LABELS.items()
        if section is not OptionsSection.START_DATE or not settings.practice
    ]
    section_buttons.append(build_button(_("Past attributes"), routes.PAST_ATTRIBUTES(0)))
    if not settings.practice:
        label = _("Stand-ins: on") if settings.auto_handover else _("Stand-ins: off")
        section_buttons.append(
            build_button(label, routes.SET_AUTO_HANDOVER(not settings.auto_handover))
        )
    return build_container_screen(
        build_text(_("## A new game of Countdown")),
        build_action_row(build_select(routes.SELECT_PRESET(), preset_options)),
        build_text(*format_game_options(settings), *(f"• {line}" for line in summary if line)),
        build_text(error_message and format_warning(error_message)),
        build_action_row(
            build_button(
                _("Create game"),
                create_custom_id,
                ButtonStyle.success,
                disabled=bool(error_message),
            )
        ),
        build_text(_("-# Or change something first:")),
        *build_action_rows(section_buttons, 2),
        color=Color.WARNING if error_message else Color.BRAND,
    )


def build_options_modal(
    section: OptionsSection,
    setup: GameSetupDraft,
    attribute_history: Sequence[PastAttribute],
    now: float,
) -> Component:
    """Build the modal for one `section` of the options, prefilled from `setup`."""
    match section:
        case OptionsSection.PLAYERS:
            fields = _build_player_fields(setup)
        case OptionsSection.TIME:
            fields = _build_time_fields(setup)
        case OptionsSection.START_DATE:
            fields = build_start_date_fields(setup, now)
        case OptionsSection.ATTRIBUTES:
            fields = _build_attribute_fields(setup, attribute_history)
        case OptionsSection.CHALLENGES:
            fields = _build_challenge_fields(setup)
    return build_modal(_(_SECTION_LABELS[section]), routes.SUBMIT_OPTIONS_MODAL(section), *fields)


def _format_start(setup: GameSetupDraft) -> str:
    """Format when the game starts: on a date, after a delay or when the seats are full."""
    if setup.settings.start_at:
        return _("Starts on {date}").format(date=format_date_time(setup.settings.start_at))
    return _format_start_delay(setup.start_in)


def _format_start_delay(start_in: int | None) -> str:
    """Format `start_in` as a delay, the set date (KEEP_START_DATE) or a start when full."""
    if start_in == KEEP_START_DATE:
        return _("Starts at the exact time that you set")
    if start_in:
        return _("Starts in {length}").format(length=format_duration(start_in))
    return _("Starts when the seats are full")


def _build_int_select(
    name: str, values: Iterable[int], selected_value: int, format_label: Callable[[int], str]
) -> Component:
    """Build a select of the sorted `values`, adding `selected_value` if it is missing."""
    option_values = sorted({*values, selected_value})
    return build_select(
        name,
        [
            build_option(format_label(value), value, selected=value == selected_value)
            for value in option_values
        ],
    )


def _build_player_fields(setup: GameSetupDraft) -> list[Component | None]:
    """Build the modal fields for seats, computer ratio and strength, late starts and domains."""
    settings = setup.settings
    ratio_options = [
        build_option(
            "{}:{}".format(*ratio) if ratio[0] else _("None"),
            index,
            selected=ratio == settings.ratio,
        )
        for index, ratio in enumerate(COMPUTER_RATIOS)
    ]
    strength_options = [
        build_option(_(name), strength, selected=strength is settings.strength)
        for strength, name in STRENGTH_LABELS.items()
    ]
    domain_options = [
        build_option(f"{domain} {_(term.name)}", domain, selected=domain in settings.domains)
        for domain, term in DOMAIN_TERMS.items()
    ]
    seats_select = _build_int_select("people", range(1, MAX_PEOPLE + 1), settings.max_people, str)
    return [
        build_modal_field(_("Seats for people"), seats_select),
        build_modal_field(
            _("Computers to people"),
            build_select("ratio", ratio_options),
            _("At 1:2, six people meet three computers."),
        ),
        build_modal_field(
            _("Computers' strength"), build_radio_group("strength", strength_options)
        ),
        build_modal_field(
            _("Allow late starts"), build_yes_no_radios("late", settings.late_starts)
        ),
        build_modal_field(
            _("Limit the domains"),
            build_checkbox_group("domains", domain_options),
            _("Tick none to allow all."),
        ),
    ]


def _build_time_fields(setup: GameSetupDraft) -> list[Component | None]:
    """Build the modal fields for start, turn length, deadline hour, zone and early turns."""
    settings = setup.settings
    early_turn_choices = {
        "auto": (_("Only with turns under a day"), None),
        "yes": (_("Yes"), True),
        "no": (_("No"), False),
    }
    early_turn_options = [
        build_option(label, value, selected=setting_value is settings.early_turns)
        for value, (label, setting_value) in early_turn_choices.items()
    ]
    hour_select = _build_int_select("hour", range(24), settings.deadline_hour, "{}:00".format)
    zone_input = build_text_input("zone", format_zone(settings.time_zone), max_length=64)
    return [
        build_modal_field(
            _("Start"),
            _build_int_select(
                "start",
                (0, *_START_DELAY_OPTIONS_SECONDS),
                KEEP_START_DATE if settings.start_at else setup.start_in or 0,
                _format_start_delay,
            ),
        ),
        build_modal_field(
            _("Turn length"),
            _build_int_select(
                "turn", _TURN_LENGTH_OPTIONS_SECONDS, settings.turn_seconds, format_duration
            ),
        ),
        build_modal_field(_("Deadline hour"), hour_select, _("For daily turns.")),
        build_modal_field(
            _("Time zone"), zone_input, _("A city, such as Madrid, or an offset, such as UTC+3.")
        ),
        build_modal_field(
            _("Run a turn once everyone is ready"), build_radio_group("early", early_turn_options)
        ),
    ]


def _build_attribute_fields(
    setup: GameSetupDraft, attribute_history: Sequence[PastAttribute]
) -> list[Component | None]:
    """Build the modal fields for the attribute count and the starting and past attributes."""
    settings = setup.settings
    attributes_text = "\n".join(
        f"{attribute.name}: {attribute.description}" if attribute.description else attribute.name
        for attribute in settings.attributes
    )
    attributes_input = build_text_input(
        "attributes",
        attributes_text,
        max_length=3000,
        required=False,
        multiline=True,
        placeholder=_("Speed: how fast it thinks"),
    )
    count_select = _build_int_select(
        "count", range(1, MAX_ATTRIBUTES + 1), settings.attribute_count, str
    )
    hint = _("One on each line. Players suggest the rest.")
    return [
        build_modal_field(_("Number of attributes"), count_select),
        build_modal_field(_("Starting attributes"), attributes_input, hint),
        build_past_attributes_field(attribute_history, MAX_ATTRIBUTES),
    ]


def _build_challenge_fields(setup: GameSetupDraft) -> list[Component | None]:
    """Build the challenge checkboxes and each challenge's name and description fields."""
    challenges: dict[ChallengeKind, NamedDescription | None] = {
        kind: setup.get_challenge(kind) for kind in ChallengeKind
    }
    kind_options = [
        build_option(_(term.name), kind, _(term.description), selected=challenges[kind] is not None)
        for kind, term in CHALLENGE_TERMS.items()
    ]
    fields: list[Component | None] = [
        build_modal_field(_("Challenges"), build_checkbox_group("challenges", kind_options))
    ]
    for kind, term in CHALLENGE_TERMS.items():
        challenge = challenges[kind] or NamedDescription(name=_(term.name))
        name_input = build_text_input(
            f"{kind}-name", challenge.name, max_length=MAX_NAME_LENGTH, required=False
        )
        description_input = build_text_input(
            f"{kind}-about",
            challenge.description,
            max_length=MAX_DESCRIPTION_LENGTH,
            required=False,
            multiline=True,
        )
        fields += [
            build_modal_field(_("{challenge}: name").format(challenge=_(term.name)), name_input),
            build_modal_field(
                _("{challenge}: description").format(challenge=_(term.name)), description_input
            ),
        ]
    return fields
