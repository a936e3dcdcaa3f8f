"""Chart text is readable in every script."""

import random
import subprocess
import sys

import pytest

from bot.charts import fonts
from bot.charts.text_layout import lay_out_text

FONT_SIZE = 28
UNASSIGNED_CHARACTER = "\U0010ffff"


def get_drawn_text(text, max_width=900):
    return "".join(run.text for run in lay_out_text(text, FONT_SIZE, max_width))


def list_missing_glyphs(text):
    """Return the characters that Pillow would draw as their font's missing-glyph box."""
    return [
        character
        for run in lay_out_text(text, FONT_SIZE, 900)
        for character in run.text
        if bytes(run.font.getmask(character)) == bytes(run.font.getmask(UNASSIGNED_CHARACTER))
        and not character.isspace()
    ]


@pytest.mark.parametrize("name", ["さくら", "王小明", "김민준", "🦊🔥", "สมชาย", "Işıl 山田 🎲"])
def test_lay_out_text_supported_script_keeps_every_character(name):
    assert get_drawn_text(name) == name
    assert list_missing_glyphs(name) == []


def test_lay_out_text_arabic_is_joined_and_reversed_after_its_rank():
    assert get_drawn_text("1. نور") == (
        "1. \N{ARABIC LETTER REH ISOLATED FORM}\N{ARABIC LETTER WAW FINAL FORM}"
        "\N{ARABIC LETTER NOON INITIAL FORM}"
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("𝓐𝓭𝓪", "Ada"),
        ("👍🏽❤️", "👍❤"),
        ("\ue123", "?"),
        ("\u3164\u200b", "?"),
        ("\N{RIGHT-TO-LEFT OVERRIDE}Ada", "Ada"),
    ],
)
def test_lay_out_text_character_without_glyph_gets_readable_fallback(name, expected):
    assert get_drawn_text(name) == expected


def test_lay_out_text_without_raqm_transliterates_shaped_script(monkeypatch):
    monkeypatch.setattr(fonts.features, "check_feature", lambda _name: False)
    monkeypatch.setattr(fonts, "_list_fallback_fonts", fonts._list_fallback_fonts.__wrapped__)
    assert get_drawn_text("सीता") == "sita"


def test_lay_out_text_random_code_points_draw_no_box():
    rng = random.Random(7)
    for _ in range(60):
        name = "".join(
            chr(rng.choice([rng.randrange(0xD800), rng.randrange(0xE000, 0x21000)]))
            for _ in range(8)
        )
        assert list_missing_glyphs(name) == [], ascii(name)


@pytest.mark.parametrize("name", ["山田" * 16, "محمد " * 8, "🦊" * 32])
def test_lay_out_text_long_name_is_truncated_to_max_width(name):
    assert "…" in get_drawn_text(name, 200)
    assert 100 < sum(run.width for run in lay_out_text(name, FONT_SIZE, 200)) <= 200


def test_draw_text_ascii_name_imports_no_fallback_library():
    script = (
        "import sys; from bot.charts.canvas import Canvas; Canvas(50).draw_text((0, 0), 'Ada');"
        "assert not {'fontTools', 'anyascii', 'bidi', 'manimgx_fonts_cjk'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
