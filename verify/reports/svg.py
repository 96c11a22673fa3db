"""Matplotlib's SVG, rewritten to be much shorter. Nothing moves by more than a hundredth of a point or so."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

_GLYPH = "scale(0.015625)"  # the transform of a letter's outline, which has 6,400 units to the em
# The comments repeat the labels, which may have characters that XML forbids.
_NEEDLESS = re.compile(
    r'<!--.*?-->|<metadata>.*?</metadata>|<title>.*?</title>| xmlns(:xlink)?="[^"]*"|xlink:', re.DOTALL
)
_REFERENCE = re.compile(r'(?:(?<=href="#)|(?<=url\(#))[^")]*')


def shortened(svg: str) -> str:
    """The same picture on one line, without its metadata, comments and needless groups."""
    root = fromstring(_NEEDLESS.sub("", svg))
    names = {name: str(number) for number, name in enumerate(dict.fromkeys(_REFERENCE.findall(svg)))}
    for element in root.iter():
        _shorten(element, names)
    definitions = Element("defs")
    definitions.extend(one for defs in root.iter("defs") for one in defs)
    root[:] = [definitions, *_drawn(root)]
    SubElement(definitions, "style").text = _share_styles(root)
    root.set("xmlns", "http://www.w3.org/2000/svg")
    return _REFERENCE.sub(lambda name: names[name[0]], tostring(root, "unicode")).replace(" />", "/>")


def _shorten(element: Element, names: dict[str, str]) -> None:
    """Round its coordinates, and drop its white space. It keeps an id only if `names` has a short one for it."""
    element.text, element.tail = (element.text or "").strip(), None
    given = element.attrib
    if (id := given.pop("id", "")) in names:
        given["id"] = names[id]
    if element.tag == "use" and (shift := re.fullmatch(r"translate\((\S+) (\S+)\)", given.get("transform", ""))):
        given["x"], given["y"] = shift.groups()
        del given["transform"]
    if given.get("transform") == _GLYPH:
        given.update(d=_outline(given.get("d", "")), transform="scale(.15625)")
    for key in given.keys() & {"d", "x", "y"}:
        given[key] = re.sub(r"\s*([A-Za-z])\s*|\s+(?=-|$)", r"\1", _rounded(given[key]))
    if "transform" in given:
        given["transform"] = re.sub(r"translate\([^)]*", lambda shift: _rounded(shift[0]), given["transform"])
    if given.get("y") == "0":
        del given["y"]


def _rounded(numbers: str) -> str:
    return re.sub(r"\d+\.\d+", lambda found: f"{float(found[0]):.2f}".rstrip("0").removesuffix("."), numbers)


def _outline(path: str) -> str:
    """A letter in steps from point to point, at 640 units to the em. Letters take most of a plot's text."""
    steps, here, start = [], [0, 0], [0, 0]
    for command, numbers in re.findall(r"([MLQCz])([^MLQCz]*)", path):
        places = [round(float(number) / 10) for number in numbers.split()]
        steps.append(command.lower() + " ".join(str(place - here[i % 2]) for i, place in enumerate(places)))
        here = places[-2:] or start
        start = here if command == "M" else start
    return "".join(steps)


def _drawn(parent: Element) -> Iterator[Element]:
    """Its children but the definitions. Plain groups are dissolved, and neighbours with one clipping path joined."""
    children: list[Element] = []
    for child in parent:
        if child.tag == "g":
            child[:] = [*_drawn(child)]
            children += [child] if child.attrib else child
        elif child.tag != "defs":
            children.append(child)
    for clipped, run in groupby(children, lambda one: one.tag == "g" and one.keys() == ["clip-path"] and one.attrib):
        if clipped:
            group = Element("g", clipped)
            group.extend([one for member in run for one in member])
            yield group
        else:
            yield from run


def _share_styles(root: Element) -> str:
    """Turn each style that is repeated into a class, and return the rules for those."""
    styled = [(one, re.sub(r"(?<=[:;]) ", "", one.attrib.pop("style"))) for one in root.iterfind(".//*[@style]")]
    counts = Counter(style for _, style in styled)
    classes = {style: f"s{number}" for number, (style, count) in enumerate(counts.most_common()) if count > 1}
    for element, style in styled:
        element.attrib |= {"class": classes[style]} if style in classes else {"style": style}
    return "".join(f".{name}{{{style}}}" for style, name in classes.items())
