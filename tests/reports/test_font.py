import io
import re
from base64 import b64decode

from fontTools.ttLib import TTFont

from verify.reports.font import font_face


def test_the_subset_has_the_pages_characters_stretchy_braces_and_its_licence():
    font = TTFont(io.BytesIO(b64decode(re.search(r"base64,([^)]*)", font_face("⌈"))[1])))
    glyphs = font.getBestCmap()
    assert {*map(ord, "⌈𝜈𝑣")} <= glyphs.keys() and ord("⌊") not in glyphs
    assert glyphs[ord("-")] == glyphs[ord("−")]
    assert glyphs[ord("{")] in font["MATH"].table.MathVariants.VertGlyphCoverage.glyphs
    assert "STIX Fonts Project Authors" in font["name"].getDebugName(0)
    assert "Open Font License" in font["name"].getDebugName(13)
