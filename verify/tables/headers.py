"""Which name a column's header may have been meant for. A near miss must not pass as a label."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

_SYNONYMS = {"epsilon": "eps", "varepsilon": "eps", "lambda": "lam", "lamda": "lam", "sigmaz": "sigma"}


def same_name(header: str, names: Collection[str]) -> str | None:
    """The name that differs only in case, script or punctuation.

    >>> [same_name(h, {"gamma", "tau_max"}) for h in ("Gamma", "$γ$", "tau max", "gama")]
    ['gamma', 'gamma', 'tau_max', None]
    """
    whole = "".join(_words(header))
    return header if header in names else _by_key(names).get(_SYNONYMS.get(whole, whole))


def similar_name(header: str, names: Collection[str]) -> str | None:
    """Also the name that differs by a slip, or that stands as a word in the header.

    >>> [similar_name(h, {"gamma", "tau_max"}) for h in ("Gamma", "gama", "gamma (width)", "run")]
    ['gamma', 'gamma', 'gamma', None]
    """
    by_key, words = _by_key(names), _words(header)
    slips = get_close_matches("".join(words), [key for key in by_key if len(key) > 2], n=1, cutoff=0.8)
    slips += [key for key in by_key if sorted(key) == sorted("".join(words))]  # too short for difflib, as in "tua"
    return same_name(header, names) or next((by_key[key] for key in (*slips, *words) if key in by_key), None)


def _by_key(names: Collection[str]) -> dict[str, str]:
    return {name.replace("_", "").lower(): name for name in sorted(names)}


def _words(header: str) -> list[str]:
    latin = "".join(map(_spelt_out, unicodedata.normalize("NFKC", header[:200])))
    return [_SYNONYMS.get(word, word) for word in re.findall(r"[a-z0-9]+", latin.lower())]


def _spelt_out(letter: str) -> str:
    known_as = unicodedata.name(letter, "")
    return f" {known_as.split()[-1]} " if known_as.startswith("GREEK") else letter
