"""How the papers that two certificates carry differ, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from verify.certificate.model import PaperRecord
from verify.claims.files import toml
from verify.errors import excerpt, located

MAX_LISTED = 20
_ENTRIES = ("setting", "claim", "table")


def paper_changes(old: PaperRecord | None, new: PaperRecord | None) -> list[str]:
    """How the new paper differs from the old. A certificate that carries no files is about the bundled paper."""
    was, now = (repr(paper.title) if paper and paper.files else "the bundled paper" for paper in (old, new))
    found = [f"it was about {was}, and is now about {now}"] if was != now else []
    if not (old and new and old.files and new.files) or old.files == new.files:
        return found
    found += _differences("", _content(old), _content(new))
    if len(found) > MAX_LISTED:
        return [*found[:MAX_LISTED], f"further changes in its text: {len(found) - MAX_LISTED}"]
    return found or ["its files differ in their names, order, comments or layout"]


def _content(paper: PaperRecord) -> dict[str, Any]:
    """Each setting, claim and table under its id, whichever file it is in."""
    content: dict[str, Any] = {}
    for file in paper.files:
        with located(file.name):
            table = toml(file.text)
        for key, value in table.items():
            if key == "paper" and isinstance(value, dict):
                content["[paper]"] = {field: given for field, given in value.items() if field != "title"}
            elif key in _ENTRIES and isinstance(value, list) and all(isinstance(entry, dict) for entry in value):
                content |= {f"{key} {excerpt(str(entry.get('id')))}": entry for entry in value}
            else:
                content[f"{file.name}: {key}"] = value
    return content


def _differences(within: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in {**old, **new}:
        place, was, now = f"{within}{key}", old.get(key), new.get(key)
        if was == now:
            continue
        if was is None or now is None:
            yield f"{place} is {'new' if was is None else 'gone'}"
        elif isinstance(was, dict) and isinstance(now, dict):
            yield from _differences(f"{place}: ", was, now)
        elif isinstance(was, str) and isinstance(now, str) and excerpt(was) != excerpt(now):
            yield f"{place} was {excerpt(was)}, and is now {excerpt(now)}"
        else:
            yield f"{place} changed"
