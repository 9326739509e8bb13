"""Which installed fonts a text needs, and how wide it is in them."""

from functools import cache

from matplotlib.artist import Artist
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.text import Text

# It comes with matplotlib. Others are looked for only when a text needs them, since each costs a search of all fonts.
MAIN_FONT = "DejaVu Sans"
PREFERRED = ("Noto Sans CJK", "Noto Sans", "Arial Unicode", "Hiragino Sans", "Microsoft YaHei", "Nirmala UI")
# For hinting and kerning.
SPARE = 1.04


def families_for(text: str) -> list[str]:
    """The main font, and then installed ones for the letters that it lacks."""
    return list(dict.fromkeys([MAIN_FONT, *map(_family_with, text)]))


def choose_fonts(*artists: Artist) -> None:
    """Give each text among these the fonts that it needs."""
    for text in artists:
        if isinstance(text, Text) and not text.get_text().isascii():
            text.set_fontfamily(families_for(text.get_text()))


def text_width(text: str, size: float, weight: str = "normal") -> float:
    """In inches, as the sum of its letters. That is many times quicker than laying it out, and seldom less."""
    return SPARE * size / 72 * sum(_advance(letter, weight) for letter in text)


@cache
def _advance(letter: str, weight: str) -> float:
    """As a share of the font's size. A letter that no font has is drawn as a wide box."""
    font = _font(_family_with(letter), weight)
    if not (glyph := font.get_char_index(ord(letter))):
        return 1.2
    font.set_size(100, 72)
    return font.load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


@cache
def _font(family: str, weight: str) -> FT2Font:
    return get_font(findfont(FontProperties(family=[family], weight=weight)))


@cache
def _family_with(letter: str) -> str:
    if letter.isascii() or _font(MAIN_FONT, "normal").get_char_index(ord(letter)):
        return MAIN_FONT
    return next((family for family, path in _fallbacks() if ord(letter) in _letters_in(path)), MAIN_FONT)


@cache
def _fallbacks() -> list[tuple[str, str]]:
    """Each upright family and a file of it, the preferred ones first. Last Resort has a box for every letter."""
    files = {font.name: font.fname for font in fontManager.ttflist if font.style == "normal" and font.weight == 400}
    usable = [(name, path) for name, path in files.items() if "LastResort" not in name.replace(" ", "")]
    return sorted(usable, key=lambda font: ([not font[0].startswith(name) for name in PREFERRED], font[0]))


@cache
def _letters_in(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(path).get_charmap())
    except OSError:  # matplotlib's list outlives a font that is uninstalled
        return frozenset()
