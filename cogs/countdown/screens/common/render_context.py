"""The inputs of a Countdown screen, and the layout helpers that screens share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from discord import ButtonStyle, ComponentType

from bot.i18n.translation import _, current_language
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_separator,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.pagination import Page, paginate_by_size
from bot.ui.screen import Attachment, Component, Screen
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.text_height import (
    BUTTON_ROW_HEIGHT_PIXELS,
    estimate_height,
)
from cogs.countdown.text.name_formatter import NameFormatter
from cogs.countdown.text.vocabulary import localize_design, localize_names
from engine.countdown.model.enums import Action, Design
from engine.countdown.model.private_state import Order, PrivateState
from engine.countdown.model.public_state import Project, PublicState
from engine.countdown.views.results import compute_standings
from engine.countdown.views.view import View

_MAX_PAGE_LENGTH = 2600
"""Characters of list text per page; the rest of Discord's 4,000 is for the other text."""
_MAX_LINES_PER_PAGE = 24
_MAX_ENTRIES_PER_PAGE = 5


class NoticeKind(Enum):
    """Whether an interaction succeeded or was rejected."""

    SUCCESS = auto()
    WARNING = auto()


class Notice(NamedTuple):
    """The result of an interaction, which the next screen shows."""

    kind: NoticeKind
    message: str


class ListEntry(NamedTuple):
    """A list item with up to three buttons."""

    content: str
    buttons: Sequence[Component | None] = ()

    def estimate_height(self) -> int:
        """Return the height in pixels of the content and the buttons."""
        return estimate_height(self.content) + BUTTON_ROW_HEIGHT_PIXELS * any(self.buttons)


@dataclass
class RenderContext:
    """Everything that a Countdown screen is rendered from, for one viewer."""

    game_id: int
    view: View
    user_ids: dict[int, int]
    """Discord user IDs by seat. Computer players and erased users have none."""
    thread_url: str | None = None
    """The URL of the game's discussion thread."""
    page: int = 0
    notice: Notice | None = None
    undo_tab: Tab | None = None
    """If set, the notice has an Undo button, which then shows this tab."""
    channel_warning: str | None = None
    reminders_enabled: bool = False
    reports_enabled: bool = False
    can_manage: bool = False
    _states_by_language: dict[str, PublicState] = field(init=False, default_factory=dict)

    @property
    def public_state(self) -> PublicState:
        """The part of the game state that everyone may see, with built-in names translated."""
        language = current_language.get()
        if language not in self._states_by_language:
            self._states_by_language[language] = localize_names(self.view.board)
        return self._states_by_language[language]

    @property
    def private_state(self) -> PrivateState:
        """The secrets of the viewer, who must have a seat."""
        return self.view.own_context.private_state

    @property
    def own_project(self) -> Project:
        """The project of the viewer, who must have a seat."""
        return self.view.own_context.project

    @property
    def own_seat(self) -> int:
        """The seat of the viewer, who must have one."""
        return self.own_project.seat

    @property
    def localized_view(self) -> View:
        """`view` with the translated names of `public_state`."""
        return replace(self.view, board=self.public_state)

    @property
    def names(self) -> NameFormatter:
        """A name formatter for message text, which escapes markdown."""
        return NameFormatter(self.public_state, escape_markdown)

    @property
    def labels(self) -> NameFormatter:
        """A name formatter for component labels and charts, which does not escape."""
        return NameFormatter(self.public_state, str)

    def compute_own_rank(self) -> int:
        """Return the viewer's 1-based rank in the standings."""
        standings = compute_standings(self.view.board)
        return next(standing.rank for standing in standings if standing.seat == self.own_seat)

    def find_order(self, action: Action) -> Order | None:
        """Return the viewer's queued order for `action`, or None."""
        return next((order for order in self.private_state.queue if order.action == action), None)

    def format_order(self, action: Action, names: NameFormatter | None = None) -> str:
        """Describe one of the viewer's own orders, naming research by its design."""
        research = self.private_state.find_research(action)
        return self.format_action(action, research.design if research else None, names)

    def format_action(
        self, action: Action, design: Design | None, names: NameFormatter | None = None
    ) -> str:
        """Describe `action` with `names`, naming new research by the localized `design`."""
        return (names or self.names).format_action(
            action, design and localize_design(self.view.board, design)
        )

    def format_notice(self) -> str | None:
        """Return the notice's message after the sign of its kind, or None without a notice."""
        if not self.notice:
            return None
        format_message = (
            format_success if self.notice.kind is NoticeKind.SUCCESS else format_warning
        )
        return format_message(self.notice.message)

    def format_mention(self, seat: int) -> str | None:
        """Return the mention of the user in `seat`, or None if it has no user."""
        return f"<@{self.user_ids[seat]}>" if seat in self.user_ids else None

    def build_tab_button(
        self, label: str, tab: Tab, style: ButtonStyle = ButtonStyle.secondary
    ) -> Component:
        """Build a button that shows `tab`."""
        return build_button(label, routes.SHOW_TAB(self.game_id, tab), style)

    def build_thread_button(self) -> Component | None:
        """Build the link to the discussion thread, or None if there is no thread."""
        return build_link_button(_("Talk"), self.thread_url) if self.thread_url else None

    def build_home_button(self) -> Component:
        """Build the button that shows the home tab."""
        if self.view.board.ending:
            return self.build_tab_button(_("Results"), Tab.HOME)
        return self.build_tab_button(_("Dashboard") if self.view.context else _("Back"), Tab.HOME)

    def build_undo_button(self, return_tab: Tab) -> Component | None:
        """Build the button that reverts the viewer's latest edit, or None if there is none."""
        if not (edits := self.private_state.edits):
            return None
        return build_button(_("Undo"), routes.UNDO_EDIT(self.game_id, edits[-1].id, return_tab))

    def build_screen(
        self, title: str, *components: Component | None, files: Iterable[Attachment] = ()
    ) -> Screen:
        """Build a screen from `title`, `components` and the current notice.

        The notice goes directly above the closing rows of controls, where the player has pressed.
        """
        is_warning = self.notice and self.notice.kind is NoticeKind.WARNING
        body = [component for component in components if component]
        index = len(body)
        while index and body[index - 1]["type"] == ComponentType.action_row.value:
            index -= 1
        return build_container_screen(
            build_text(f"## {title}"),
            *body[:index],
            build_text(self.format_notice()),
            build_action_row(self.build_undo_button(self.undo_tab) if self.undo_tab else None),
            *body[index:],
            color=Color.WARNING if is_warning else Color.BRAND,
            files=files,
        )

    def get_text_page(self, lines: Sequence[str]) -> Page[str]:
        """Return the current page of `lines`, limited by length and line count."""
        return paginate_by_size(lines, self.page, _MAX_PAGE_LENGTH, _MAX_LINES_PER_PAGE, len)

    def build_paged_text(
        self, tab: Tab, lines: Sequence[str], empty_text: str = "", *, max_height_pixels: int = 0
    ) -> list[Component | None]:
        """Build the current page of `lines` and the pagination row for `tab`.

        If `max_height_pixels` is set, both fit that height. Otherwise a page may need scrolling.
        """
        page = (
            self._get_fitted_page(lines, max_height_pixels, _MAX_LINES_PER_PAGE, estimate_height)
            if max_height_pixels
            else self.get_text_page(lines)
        )
        pagination_row = page.build_pagination_row(partial(routes.SHOW_TAB, self.game_id, tab))
        return [build_text(*page.items or [empty_text]), pagination_row]

    def build_paged_entries(
        self, tab: Tab, entries: Sequence[ListEntry], empty_text: str, max_height_pixels: int
    ) -> list[Component | None]:
        """Build the current page of `entries` and its pagination row in `max_height_pixels`."""
        page = self._get_fitted_page(
            entries, max_height_pixels, _MAX_ENTRIES_PER_PAGE, ListEntry.estimate_height
        )
        components = [
            component
            for page_entry in page.items
            for component in (build_text(page_entry.content), build_action_row(*page_entry.buttons))
        ]
        return [
            *(components or [build_text(empty_text)]),
            page.build_pagination_row(partial(routes.SHOW_TAB, self.game_id, tab)),
            # It keeps the notice from coming between the last entry and its buttons.
            build_separator(),
        ]

    def _get_fitted_page[T](
        self,
        items: Sequence[T],
        max_height_pixels: int,
        max_items: int,
        measure_item: Callable[[T], int],
    ) -> Page[T]:
        """Return the current page of `items`, leaving height for a pagination row if it has one."""
        heights = [measure_item(item) for item in items]
        if sum(heights) > max_height_pixels:
            max_height_pixels -= BUTTON_ROW_HEIGHT_PIXELS
        page = paginate_by_size(
            range(len(items)), self.page, max_height_pixels, max_items, heights.__getitem__
        )
        return Page([items[index] for index in page.items], page.index, page.page_count)


def format_success(content: str) -> str:
    """Prefix `content` with a check mark."""
    return f"✅ {content}"


def format_warning(content: str) -> str:
    """Prefix `content` with a warning sign."""
    return f"⚠️ {content}"


def format_subtext(content: str | None) -> str | None:
    """Format `content` as Discord subtext, or return None if it is empty."""
    return f"-# {content}" if content else None


def join_lines(*parts: str | None) -> str:
    """Join the non-empty `parts` with newlines."""
    return "\n".join(filter(None, parts))
