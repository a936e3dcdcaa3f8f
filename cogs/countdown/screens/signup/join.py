"""Screens and modals for choosing a domain, naming a project and suggesting attributes."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.repositories.countdown.attributes import PastAttribute
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_action_rows,
    build_button,
    build_container_screen,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.modals import build_checkbox_group, build_modal, build_modal_field, build_text_input
from bot.ui.pagination import paginate_items
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.drafts import RejectedFormInput
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext, join_lines
from cogs.countdown.text.glossary import DOMAIN_TERMS, format_domain_rates
from engine.countdown.model.enums import Domain, Phase
from engine.countdown.model.limits import MAX_ATTRIBUTES, MAX_NAME_LENGTH

REMINDERS_FIELD = "reminders"
_PAST_ATTRIBUTES_PER_PAGE = 20


def render_domains_screen(render_context: RenderContext) -> Screen:
    """Render the allowed domains, each with a button that opens the join modal."""
    public_state = render_context.public_state
    allowed_domains = public_state.options.allowed_domains
    descriptions = [
        join_lines(
            f"**{domain} {_(DOMAIN_TERMS[domain].name)}**",
            format_subtext(
                " · ".join(
                    [
                        *format_domain_rates(domain, public_state.tuning),
                        _(DOMAIN_TERMS[domain].description),
                    ]
                )
            ),
        )
        # A phone opens the list at its end, so the domain for newcomers comes last.
        for domain in sorted(allowed_domains, key=lambda domain: domain is Domain.COM)
    ]
    buttons = [
        build_button(
            domain,
            routes.OPEN_JOIN_MODAL(render_context.game_id, domain),
            ButtonStyle.primary if domain is Domain.COM else ButtonStyle.secondary,
        )
        for domain in allowed_domains
    ]
    past_attributes_button = build_button(
        _("Past attributes"), routes.PAST_ATTRIBUTES(render_context.game_id)
    )
    return render_context.build_screen(
        _("Pick a domain"),
        build_text(*descriptions),
        *build_action_rows(
            [
                *buttons,
                past_attributes_button if is_accepting_suggestions(render_context) else None,
            ],
            4,
        ),
    )


def build_join_modal(
    render_context: RenderContext,
    domain: Domain,
    form_input: RejectedFormInput,
    attribute_history: Sequence[PastAttribute],
) -> Component:
    """Build the modal for a new project's name, any suggestions, and the choice of reminders."""
    return build_modal(
        _("Your {domain} project").format(domain=domain),
        routes.SUBMIT_JOIN_MODAL(render_context.game_id, domain),
        build_modal_field(
            _("Project name"),
            build_text_input("name", form_input.get_text("name"), max_length=MAX_NAME_LENGTH),
        ),
        _build_reminders_field(render_context, form_input),
        *_build_suggestion_fields(render_context, form_input, attribute_history),
    )


def _build_reminders_field(
    render_context: RenderContext, form_input: RejectedFormInput
) -> Component | None:
    """Build the reminder opt-in checkbox, or None if already enabled or in practice."""
    if render_context.reminders_enabled or render_context.public_state.options.practice:
        return None
    option = build_option(
        _("Remind me by DM"), "on", selected=bool(form_input.get_text(REMINDERS_FIELD))
    )
    return build_modal_field(
        _("Reminders"),
        build_checkbox_group(REMINDERS_FIELD, [option]),
        _("At most one a turn, and only when something waits for you."),
    )


def build_suggestions_modal(
    render_context: RenderContext,
    form_input: RejectedFormInput,
    attribute_history: Sequence[PastAttribute],
) -> Component:
    """Build the modal for attribute suggestions, prefilled from `form_input`."""
    fields = _build_suggestion_fields(render_context, form_input, attribute_history)
    return build_modal(
        _("Suggest attributes"), routes.SUBMIT_SUGGESTIONS_MODAL(render_context.game_id), *fields
    )


def is_accepting_suggestions(render_context: RenderContext) -> bool:
    """Return True if the game is in sign-up and has open attribute slots."""
    return (
        render_context.public_state.phase is Phase.SIGN_UP
        and render_context.public_state.open_slots > 0
    )


def _build_suggestion_fields(
    render_context: RenderContext,
    form_input: RejectedFormInput,
    attribute_history: Sequence[PastAttribute],
) -> list[Component | None]:
    """Build the typed and past attribute fields, or none if suggestions are closed."""
    if not is_accepting_suggestions(render_context):
        return []
    open_slots = render_context.public_state.open_slots
    suggestions_input = build_text_input(
        "suggestions",
        form_input.get_text("suggestions"),
        max_length=MAX_ATTRIBUTES * (MAX_NAME_LENGTH + 2),
        required=False,
        multiline=True,
        placeholder=_("Speed, Empathy, Reach"),
    )
    hint = _("Optional, and secret until the Pre-Game. At most {count}, with commas between.")
    return [
        build_modal_field(
            _("Attributes to compete in"), suggestions_input, hint.format(count=open_slots)
        ),
        build_past_attributes_field(
            attribute_history, open_slots, form_input.entries.get("past", [])
        ),
    ]


def build_past_attributes_field(
    attribute_history: Sequence[PastAttribute], max_values: int, selected_names: Sequence[str] = ()
) -> Component | None:
    """Build a multi-select of earlier games' attributes, or None if there are none."""
    if not attribute_history:
        return None
    options = [
        build_option(
            attribute.name,
            attribute.name,
            _format_attribute_usage(attribute),
            selected=attribute.name in selected_names[:max_values],
        )
        for attribute in attribute_history[:MAX_OPTIONS]
    ]
    return build_modal_field(
        _("From past games"),
        build_select("past", options, min_values=0, max_values=max_values),
        _("The most popular. The Past attributes button lists them all.")
        if len(attribute_history) > MAX_OPTIONS
        else None,
    )


def render_past_attributes_screen(
    attribute_history: Sequence[PastAttribute], page_index: int, game_id: int
) -> Screen:
    """Render a page of earlier games' attributes with their usage.

    The Back button opens the lobby or the domain choice of `game_id`, or the setup if it is 0.
    """
    page = paginate_items(attribute_history, page_index, _PAST_ATTRIBUTES_PER_PAGE)
    entries = [
        f"**{escape_markdown(attribute.name)}** · {_format_attribute_usage(attribute)}"
        for attribute in page.items
    ]
    back_custom_id = routes.JOIN(game_id) if game_id else routes.SETUP()
    return build_container_screen(
        build_text(_("## Attributes of past games"), *entries or [_("This server has none yet.")]),
        page.build_pagination_row(lambda page_index: routes.PAST_ATTRIBUTES(game_id, page_index)),
        build_action_row(build_button(_("Back"), back_custom_id)),
    )


def _format_attribute_usage(attribute: PastAttribute) -> str:
    """Format the attribute's game count and its count of suggestions and votes."""
    games_template = ngettext("Used in {count} game", "Used in {count} games", attribute.game_count)
    backers_template = ngettext(
        "{count} suggestion or vote", "{count} suggestions and votes", attribute.backer_count
    )
    return (
        f"{games_template.format(count=attribute.game_count)} · "
        f"{backers_template.format(count=attribute.backer_count)}"
    )
