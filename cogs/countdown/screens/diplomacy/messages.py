"""Screens for private messages: the inbox, one conversation, muting and reporting."""

from collections.abc import Mapping, Sequence
from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.repositories.countdown.messages import StoredMessage
from bot.ui.components import (
    build_action_row,
    build_button,
    build_option,
    build_section,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown, format_relative_time, truncate_text
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from bot.ui.pagination import paginate_by_size, paginate_items
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.drafts import RejectedFormInput
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext
from engine.countdown.mechanics.messages import list_possible_recipients, parse_conversation_key
from engine.countdown.model.enums import Phase
from engine.countdown.model.limits import (
    MAX_CONVERSATION_RECIPIENTS,
    MAX_MESSAGES_PER_TURN,
    MAX_PRIVATE_MESSAGE_LENGTH,
)

MAX_MESSAGES_PER_PAGE = 5
_MAX_PAGE_LENGTH = 420
"""Characters of names and text per page, so that a page and its buttons fit a phone's screen."""
_CONVERSATIONS_PER_PAGE = 3
_PREVIEW_LENGTH = 32


def render_inbox_screen(
    render_context: RenderContext, latest_messages: Mapping[str, StoredMessage]
) -> Screen:
    """Render the viewer's conversations, unread ones first, from `latest_messages` by key."""
    game_id, context = render_context.game_id, render_context.view.own_context
    unread_counts = context.private_state.mailbox.unread_counts
    keys = sorted(latest_messages, key=lambda key: key not in unread_counts)
    page = paginate_items(keys, render_context.page, _CONVERSATIONS_PER_PAGE)
    options = _build_player_options(render_context)
    can_write = options and render_context.public_state.phase in (Phase.PRE_GAME, Phase.MAIN)
    select = build_select(
        routes.OPEN_MESSAGE_MODAL(game_id),
        options,
        _("Write to up to {count} projects…").format(count=MAX_CONVERSATION_RECIPIENTS),
        max_values=MAX_CONVERSATION_RECIPIENTS,
    )
    return render_context.build_screen(
        _("Messages"),
        build_text(
            format_subtext(_("Moderators can read a message only if a recipient reports it.")),
            None if keys else _("You have no messages."),
            None if options else _("No other person plays here. Computers answer offers only."),
        ),
        *(
            _build_conversation_section(
                render_context, key, latest_messages[key], unread_counts.get(key, 0)
            )
            for key in page.items
        ),
        page.build_pagination_row(partial(routes.SHOW_INBOX, game_id)),
        build_action_row(select) if can_write else None,
        build_action_row(
            build_button(_("Mute…"), routes.SHOW_MUTES(game_id)) if options else None,
            render_context.build_home_button(),
        ),
    )


def render_conversation_screen(
    render_context: RenderContext, key: str, messages: Sequence[StoredMessage], is_newest: bool
) -> Screen:
    """Render as many of `messages`, which are newest first, as fit on one page.

    `is_newest` says whether they include the latest message of the conversation `key`.
    """
    game_id, own_seat = render_context.game_id, render_context.own_seat
    shown = paginate_by_size(
        messages,
        0,
        _MAX_PAGE_LENGTH,
        MAX_MESSAGES_PER_PAGE,
        lambda message: len(
            render_context.labels.format_project(message.content.seat) + message.content.text
        ),
    ).items
    report_options = [
        build_option(
            message.content.text,
            message.id,
            render_context.labels.format_project(message.content.seat),
        )
        for message in shown
        if message.content.seat != own_seat
    ]
    is_running = render_context.public_state.phase is not Phase.OVER
    return render_context.build_screen(
        _("Messages"),
        build_text(
            format_subtext(
                _("With {projects}").format(projects=_format_others(render_context, key))
            )
        ),
        *(_build_message_text(render_context, message) for message in reversed(shown)),
        None if shown else build_text(_("You have no messages.")),
        build_action_row(
            build_button(_("Write"), routes.OPEN_MESSAGE_MODAL(game_id, key), ButtonStyle.primary)
            if is_running
            else None,
            build_button(_("Older"), routes.SHOW_CONVERSATION(game_id, key, shown[-1].id))
            if len(shown) < len(messages)
            else None,
            None
            if is_newest
            else build_button(_("Newest"), routes.SHOW_CONVERSATION(game_id, key)),
            build_button(_("Back"), routes.SHOW_INBOX(game_id)),
        ),
        build_action_row(
            build_select(
                routes.CONFIRM_REPORT(game_id, key), report_options, _("Report a message…")
            )
        )
        if report_options
        else None,
    )


def build_message_modal(
    render_context: RenderContext, key: str, form_input: RejectedFormInput
) -> Component:
    """Build the modal for a new message in the conversation `key`."""
    recipients = ", ".join(
        render_context.labels.format_project(seat)
        for seat in _list_other_seats(render_context, key)
    )
    text_input = build_text_input(
        "message",
        form_input.get_text("message"),
        max_length=MAX_PRIVATE_MESSAGE_LENGTH,
        multiline=True,
    )
    hint = _("Plain words, no links. At most {count} messages a turn.")
    return build_modal(
        _("To {projects}").format(projects=recipients),
        routes.SUBMIT_MESSAGE_MODAL(render_context.game_id, key),
        build_modal_field(_("Message"), text_input, hint.format(count=MAX_MESSAGES_PER_TURN)),
    )


def render_report_confirmation_screen(
    render_context: RenderContext, key: str, message: StoredMessage
) -> Screen:
    """Render the confirmation for disclosing `message` of conversation `key` to moderators."""
    build_report_id = partial(routes.REPORT_MESSAGE, render_context.game_id, key, message.id)
    return render_context.build_screen(
        _("Report this message?"),
        _build_message_text(render_context, message),
        build_text(
            _("The server's moderators will see this message and who wrote it, and no other."),
        ),
        build_action_row(
            build_button(_("Report it"), build_report_id(False), ButtonStyle.danger),
            build_button(_("Report and mute"), build_report_id(True), ButtonStyle.danger),
            build_button(_("Back"), routes.SHOW_CONVERSATION(render_context.game_id, key)),
        ),
    )


def render_mutes_screen(render_context: RenderContext) -> Screen:
    """Render the select of the projects that the viewer has muted."""
    muted_seats = render_context.private_state.mailbox.muted_seats
    options = _build_player_options(render_context, muted_seats)
    select = build_select(
        routes.SET_MUTES(render_context.game_id),
        options,
        _("Who is muted?"),
        min_values=0,
        max_values=len(options),
    )
    return render_context.build_screen(
        _("Mute"),
        build_text(
            _("**Muted:** {projects}").format(
                projects=render_context.names.format_projects(muted_seats) or _("none")
            ),
            format_subtext(_("You get no messages or notes from a muted project. It is not told.")),
        ),
        build_action_row(select) if options else None,
        build_action_row(build_button(_("Back"), routes.SHOW_INBOX(render_context.game_id))),
    )


def render_reports_screen(
    render_context: RenderContext, message: StoredMessage | None, report_count: int
) -> Screen:
    """Render the oldest reported `message` for a moderator, or that there is none."""
    game_id = render_context.game_id
    back_button = build_button(_("Back"), routes.MANAGE(game_id))
    if message is None:
        return render_context.build_screen(
            _("Reported messages"),
            build_text(_("No report is waiting.")),
            build_action_row(back_button),
        )
    count_template = ngettext("{count} report waits.", "{count} reports wait.", report_count)
    build_resolve_id = partial(routes.RESOLVE_REPORT, game_id, message.id)
    return render_context.build_screen(
        _("Reported messages"),
        build_text(
            count_template.format(count=report_count),
            _("{player} wrote:").format(player=f"<@{message.content.user_id}>"),
        ),
        _build_message_text(render_context, message),
        build_text(
            format_subtext(_("A silenced project can send no messages or notes in this game.")),
        ),
        build_action_row(
            build_button(
                _("Delete it"), build_resolve_id(routes.ReportResolution.DELETE), ButtonStyle.danger
            ),
            build_button(
                _("Delete and silence"),
                build_resolve_id(routes.ReportResolution.SILENCE),
                ButtonStyle.danger,
            ),
        ),
        build_action_row(
            build_button(_("Dismiss report"), build_resolve_id(routes.ReportResolution.DISMISS)),
            back_button,
        ),
    )


def build_inbox_button(render_context: RenderContext) -> Component:
    """Build the button that shows the inbox, with the number of unread messages."""
    mailbox = render_context.private_state.mailbox
    custom_id = routes.SHOW_INBOX(render_context.game_id)
    if unread_count := sum(mailbox.unread_counts.values()):
        return build_button(f"{_('Messages')} ({unread_count})", custom_id, ButtonStyle.primary)
    return build_button(_("Messages"), custom_id)


def _build_message_text(render_context: RenderContext, message: StoredMessage) -> Component | None:
    """Build a text display of `message` alone, so that its quotation cannot absorb other lines."""
    content = message.content
    sender = render_context.names.format_project(content.seat)
    return build_text(
        format_subtext(f"**{sender}** · {format_relative_time(content.sent_at)}"),
        f"> {escape_markdown(content.text)}",
    )


def _build_conversation_section(
    render_context: RenderContext, key: str, latest: StoredMessage, unread_count: int
) -> Component:
    """Build a section with the other members, a preview of `latest` and a Read button."""
    custom_id = routes.SHOW_CONVERSATION(render_context.game_id, key)
    label = _("Read")
    return build_section(
        build_button(f"{label} ({unread_count})", custom_id, ButtonStyle.primary)
        if unread_count
        else build_button(label, custom_id),
        f"**{_format_others(render_context, key)}**",
        format_subtext(escape_markdown(truncate_text(latest.content.text, _PREVIEW_LENGTH))),
    )


def _build_player_options(
    render_context: RenderContext, selected_seats: Sequence[int] = ()
) -> list[Component]:
    """Build select options for the possible recipients and `selected_seats`."""
    own_seat = render_context.own_seat
    seats = {*list_possible_recipients(render_context.public_state, own_seat), *selected_seats}
    return [
        build_option(
            render_context.labels.format_project(seat), seat, selected=seat in selected_seats
        )
        for seat in sorted(seats)
    ]


def _list_other_seats(render_context: RenderContext, key: str) -> list[int]:
    """List the seats in conversation `key` other than the viewer's."""
    own_seat = render_context.own_seat
    return [seat for seat in parse_conversation_key(key) if seat != own_seat]


def _format_others(render_context: RenderContext, key: str) -> str:
    """Format the project names in conversation `key` other than the viewer's."""
    return render_context.names.format_projects(_list_other_seats(render_context, key), 400)
