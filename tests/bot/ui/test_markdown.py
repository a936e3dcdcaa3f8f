import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.ui.markdown import escape_markdown, format_progress_bar, truncate_text
from bot.ui.pagination import paginate_items

MARKUP_TOKENS = [
    *"\\*_~|`<>[]()#@:/&;-+.!= a1ş",
    *("**", "||", "-#", "1.", "2)", "https://a.bc", "<@1>", "@everyone", "&amp;", "&#35;", ":a:"),
]
LINES = st.lists(st.sampled_from(MARKUP_TOKENS), min_size=1).map(
    lambda pieces: "".join(pieces).strip()
)
TEXTS = st.text() | st.lists(LINES).map("\n".join)
deterministic = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@deterministic
@given(LINES.filter(bool))
def test_escape_markdown_output_parses_as_plain_text(typed):
    _open, paragraph, _close = MarkdownIt().enable("strikethrough").parse(escape_markdown(typed))
    assert [(part.type, part.content) for part in paragraph.children] == [("text", typed)]


@deterministic
@given(TEXTS)
def test_escape_markdown_escapes_discord_markup_losslessly(typed):
    escaped = escape_markdown(typed)
    # Discord drops a backslash before anything but a letter, a digit or a space.
    escape = re.compile(r"\\([^0-9A-Za-z\s])")
    assert escape.sub(r"\1", escaped) == typed
    unescaped = escape.sub("\0", escaped)
    assert not re.search(r"[\\*_~|`<\[@]|://|:\w+:|^ *(?:[-+>#]|\d+\. )", unescaped, re.MULTILINE)
    assert len(escaped) <= 2 * len(typed)


@pytest.mark.parametrize(
    "user_text", ["What is 1/2 of 3.5?", "Rock & roll: who's first?", "Iğdır 😀"]
)
def test_escape_markdown_leaves_plain_text_unchanged(user_text):
    assert escape_markdown(user_text) == user_text


def test_escape_markdown_breaks_invite_links():
    assert escape_markdown("discord.gg/abc") == r"discord.gg\/abc"


def test_truncate_text_shortens_only_over_limit():
    assert [truncate_text("abcd", max_length) for max_length in (3, 4)] == ["ab…", "abcd"]


def test_progress_bar_is_full_only_at_total():
    assert [format_progress_bar(filled, 100, 4) for filled in (-1, 99, 150)] == [
        "▱▱▱▱",
        "▰▰▰▱",
        "▰▰▰▰",
    ]


@pytest.mark.parametrize(("number", "items"), [(-1, [0, 1]), (1, [2, 3]), (99, [4])])
def test_out_of_range_page_is_clamped(number, items):
    assert list(paginate_items(range(5), number, 2).items) == items
