"""Pagination of lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.i18n.translation import _
from bot.ui.components import build_action_row, build_button
from bot.ui.screen import Component


@dataclass(frozen=True)
class Page[T]:
    """One page of a list."""

    items: Sequence[T]
    index: int
    """The 0-based page index."""
    page_count: int

    def build_pagination_row(self, build_custom_id: Callable[[int], str]) -> Component | None:
        """Return a row with previous and next buttons, or None if there is one page.

        `build_custom_id` returns the custom ID that opens a given page index.
        """
        if self.page_count == 1:
            return None
        label = _("Page {number} of {count}").format(number=self.index + 1, count=self.page_count)
        return build_action_row(
            build_button("◀", build_custom_id(self.index - 1), disabled=self.index == 0),
            build_button(label, "page", disabled=True),
            build_button(
                "▶", build_custom_id(self.index + 1), disabled=self.index + 1 == self.page_count
            ),
        )


def paginate_items[T](items: Sequence[T], page_index: int, page_size: int) -> Page[T]:
    """Return the page at `page_index`, clamped because the list may have shrunk."""
    page_count = max(1, -(-len(items) // page_size))
    page_index = min(max(page_index, 0), page_count - 1)
    return Page(
        items[page_index * page_size : (page_index + 1) * page_size], page_index, page_count
    )


def paginate_by_size[T](
    items: Sequence[T],
    page_index: int,
    max_size: int,
    max_items: int,
    measure_item: Callable[[T], int],
) -> Page[T]:
    """Return the page at the clamped `page_index`.

    A page has at most `max_items` items, whose sizes by `measure_item` total at most `max_size`.
    A larger item gets a page of its own.
    """
    pages: list[list[T]] = [[]]
    used_size = 0
    for item in items:
        size = measure_item(item)
        if pages[-1] and (used_size + size > max_size or len(pages[-1]) == max_items):
            pages.append([])
            used_size = 0
        pages[-1].append(item)
        used_size += size
    page_index = min(max(page_index, 0), len(pages) - 1)
    return Page(pages[page_index], page_index, len(pages))
