"""The chain of fonts for chart text. A fallback font is opened only when a character needs it."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont, features
lazy from fontTools.ttLib import TTFont

_REGULAR_WEIGHT = 400
_SIMPLE_SCRIPTS = ("Arabic", "Thai", "Ethiopic", "Symbols")
_SHAPED_SCRIPTS = (
    *("Devanagari", "Bengali", "Tamil", "Telugu", "Gujarati", "Gurmukhi", "Kannada"),
    *("Malayalam", "Oriya", "Sinhala", "Khmer", "Myanmar"),
)


class FontFile(NamedTuple):
    """A font file, and the Pillow layout engine that its script needs."""

    path: str
    layout: ImageFont.Layout = ImageFont.Layout.BASIC


DEFAULT_FONT = FontFile(str(Path(__file__).with_name("DejaVuSans.ttf")))


@cache
def load_font(size: int, font_file: FontFile = DEFAULT_FONT) -> ImageFont.FreeTypeFont:
    """Return `font_file` at `size` pixels and regular weight, cached."""
    font = ImageFont.truetype(font_file.path, size, layout_engine=font_file.layout)
    if font_file != DEFAULT_FONT:
        # The Noto fonts are variable, and the CJK one defaults to its thinnest weight.
        font.set_variation_by_axes([_REGULAR_WEIGHT])
    return font


def find_font(character: str) -> FontFile | None:
    """Return the first font that has a glyph for `character`, or None."""
    if character.isascii() or ord(character) in _load_code_points(DEFAULT_FONT):
        return DEFAULT_FONT
    return next(
        (font for font in _list_fallback_fonts() if ord(character) in _load_code_points(font)), None
    )


@cache
def _list_fallback_fonts() -> list[FontFile]:
    """List the emoji, script and CJK fonts; scripts that need shaping only if Raqm is available."""
    directory = files("manimgx_fonts")

    def get_path(script: str) -> str:
        """Return the path of the Noto Sans font for `script`."""
        return str(directory / f"NotoSans{script}[wght].ttf")

    # Raqm needs the system's FriBiDi. Without it, these scripts' letters would be out of order.
    shaped_scripts = _SHAPED_SCRIPTS if features.check_feature("raqm") else ()
    return [
        FontFile(str(directory / "NotoEmoji[wght].ttf")),
        *(FontFile(get_path(script)) for script in _SIMPLE_SCRIPTS),
        *(FontFile(get_path(script), ImageFont.Layout.RAQM) for script in shaped_scripts),
        FontFile(str(files("manimgx_fonts_cjk") / "NotoSansCJK-VF.otf.ttc")),
    ]


@cache
def _load_code_points(font_file: FontFile) -> frozenset[int]:
    """Return the code points that `font_file` has glyphs for."""
    with TTFont(font_file.path, fontNumber=0, lazy=True) as font:
        # Placeholder names avoid parsing the outlines, which is most of a CJK font.
        font.setGlyphOrder([str(index) for index in range(font["maxp"].numGlyphs)])
        return frozenset(font.getBestCmap())
