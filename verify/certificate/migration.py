"""Bringing the JSON of a certificate of format 1 to the current format.

Nothing is dropped, and nothing is trusted: `recheck` confirms a migrated field like any other. Malformed content is
left as it is, for `load` to refuse.
"""

import re
from typing import Any

from verify.certificate.model import FORMAT
from verify.errors import InputError

Json = dict[str, Any]


def migrated(data: Json) -> Json:
    """The JSON in the current format. Raises InputError if its `format`, a whole number, is unknown."""
    written = data["format"]
    if written == FORMAT:
        return data
    if written != 1:
        advice = "; upgrade rampcert" if written > FORMAT else ""
        raise InputError(f"this release reads formats 1 to {FORMAT}, not format {written}{advice}")
    data = data | {"format": FORMAT}
    if isinstance(data.get("results"), list):
        data["results"] = [_with_printed(result) for result in data["results"]]
    if isinstance(data.get("run"), dict):
        data["run"] = data["run"] | {"migrated_from": written}
    return data


def _with_printed(result: Any) -> Any:
    """The result with the field `printed`. Format 1 has those digits only in the text of the conclusion."""
    match result:
        case {"formula": str(formula), "statement": {"show": str(show)}}:
            value = re.escape(f"({formula})")
            for pattern, sign, exact in (
                (rf"{value} == (.+)", "", True),
                (rf"abs\({value} - (\S+)\) <=? \S+", "", False),
                (rf"\S+ <= {value} - (\S+) <=? \S+", "", False),
                (rf"\S+ <= -{value} - (\S+) <=? \S+", "-", False),
            ):
                if found := re.fullmatch(pattern, show, re.DOTALL):
                    return {**result, "printed": {"digits": sign + found[1], "exact": exact}}
    return result
