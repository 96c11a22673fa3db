"""The page's font for mathematics: the part of STIX Two Math that it uses. ziamath ships the font."""

import io
from base64 import b64encode
from functools import lru_cache
from importlib.metadata import distribution
from string import printable

from fontTools import subset
from fontTools.ttLib import TTFont

FILE = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# A browser draws these although no text has them: the italic Latin and Greek letters, and the radical.
_IMPLIED = {*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6E2, 0x1D71C), ord("√")}
_USUAL = (
    printable + "αβγδεηθκλμνπρστφϕΔΛΦ−≤≥≠⋅·×∂∞→∫∑⟹⟺‖∗ℰ²’\u2009\u202f\xa0\u2061"
)  # so that most pages share a subset
_NOTICES = [0, 1, 2, 5, 7, 13, 14]  # of the name table. The Open Font License asks for the copyright and the licence.


def font_face(html: str) -> str:
    """The CSS rule that embeds the font, with each character of the page that it has."""
    source = f"url(data:font/woff;base64,{_woff(frozenset(html + _USUAL))})"
    return f'@font-face {{ font-family: "Report Math"; src: {source}; }}'


@lru_cache(maxsize=8)
def _woff(characters: frozenset[str]) -> str:
    font = TTFont(str(distribution("ziamath").locate_file(FILE)), recalcTimestamp=False, recalcBBoxes=False, lazy=True)
    options = subset.Options(layout_features=["ssty", "dtls"], name_IDs=_NOTICES, hinting=False)
    options.drop_tables += ["GPOS", "GDEF"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes={*map(ord, characters), *_IMPLIED})
    subsetter.subset(font)
    minus = font.getBestCmap()[ord("−")]
    for table in font["cmap"].tables:  # a number keeps its ASCII sign, so that it pastes, and still shows a minus
        table.cmap[ord("-")] = minus
    font.flavor, content = "woff", io.BytesIO()
    font.save(content)
    font.close()
    return b64encode(content.getvalue()).decode()
