"""A name as a LaTeX symbol, and the check that a paper's own spelling of one is safe."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from verify.errors import InputError

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_GREEK += " omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_LETTERS = {"eps": r"\varepsilon", "inf": r"\infty"}
_SUBSCRIPTS = {"minus": "-", "plus": "+"}
_DECORATIONS = {"tilde": r"\widetilde{%s}", "hat": r"\widehat{%s}", "bar": r"\overline{%s}"}
_SUPERSCRIPTS = {"star": "*"}

# All that a paper may write in a symbol. None of it can leave the formula, in LaTeX or in MathML.
_SAFE_WORDS = _GREEK + " varepsilon vartheta varphi varrho varsigma ell infty partial nabla prime dagger star ast circ"
_SAFE_WORDS += " cdot times pm top perp min max sup inf"
_SAFE_WRAPPERS = "mathrm mathbf mathit mathsf mathcal hat widehat tilde widetilde bar overline dot ddot vec check"
_SAFE_ATOM = rf"(?:[A-Za-z0-9()+*/,.|-]|\\[|,]|\\(?:{'|'.join(_SAFE_WORDS.split())})(?![A-Za-z])|@)"
_SAFE_SCRIPTS = rf"(?:_ *{_SAFE_ATOM}(?: *\^ *{_SAFE_ATOM})?|\^ *{_SAFE_ATOM}(?: *_ *{_SAFE_ATOM})?)"
_SAFE_RUN = rf"(?: *{_SAFE_ATOM}(?: *{_SAFE_SCRIPTS})?)+ *"  # @ stands for a group that has passed
_WRAPPER = rf"\\(?:{'|'.join(_SAFE_WRAPPERS.split())})"
MAX_SYMBOL = 80

# A name -> its LaTeX, or "" for the plain spelling; and *_SUFFIX -> the superscript that the suffix stands for.
Symbols = Mapping[str, str]
NO_SYMBOLS: Symbols = MappingProxyType({})


def require_safe(key: str, spelling: str) -> None:
    """Raise InputError unless this entry of `Symbols` is well-formed mathematics, made of the safe commands alone."""
    if not re.fullmatch(r"\*_[A-Za-z0-9]+|[A-Za-z_]\w*", key, re.ASCII):
        raise InputError("the key must be a name such as sigma_min, or a suffix such as *_opt")
    if len(spelling) > MAX_SYMBOL:
        raise InputError(f"it is longer than the limit of {MAX_SYMBOL} characters")
    for command in re.findall(r"\\([A-Za-z]+)", spelling):
        if command not in (*_SAFE_WORDS.split(), *_SAFE_WRAPPERS.split()):
            raise InputError(f"\\{command} is not allowed; use Greek letters, accents, and fonts such as \\mathrm")
    rest, count = spelling.replace("@", "#"), 1
    while count:
        rest, count = re.subn(rf"(?:(?<![_^ ]) *{_WRAPPER}|^{_WRAPPER})?\{{{_SAFE_RUN}\}}", "@", rest)
    if not re.fullmatch(_SAFE_RUN, rest):
        raise InputError(r"write one symbol in single quotes, with no $, as in '\sigma_{\mathrm{min}}' or '\hat{x}^2'")


def symbol(name: str, symbols: Symbols = NO_SYMBOLS) -> str:
    r"""A name as mathematics: `c_b_tail` is c_{b,\mathrm{tail}}, `A_n_tilde` is \widetilde{A}_{n}."""
    if given := symbols.get(name, "").strip():
        return given
    superscripts = _SUPERSCRIPTS | {key[2:]: spelling for key, spelling in symbols.items() if key.startswith("*_")}
    head, *parts = name.split("_")
    phrase = len(head) > 5 and any(len(part) > 4 and part not in superscripts | _DECORATIONS for part in parts)
    if (phrase and head not in symbols) or not all([head, *parts]) or not head[0].isalpha():
        return r"\mathrm{" + name.replace("_", r"\_") + "}"
    stem = head if head in symbols else head.rstrip("0123456789")
    base = _word(stem, symbols)
    below = [head[len(stem) :]] if stem != head else []
    above = []
    for part in parts:
        if part in superscripts:
            above.append(superscripts[part])
        elif part in _DECORATIONS:
            base = _DECORATIONS[part] % base
        else:
            below.append(_SUBSCRIPTS.get(part) or _word(part, symbols))
    return base + "".join(f"{mark}{{{','.join(items)}}}" for mark, items in (("_", below), ("^", above)) if items)


def _word(word: str, symbols: Symbols) -> str:
    if given := symbols.get(word, "").strip():
        return f"{{{given}}}" if re.search("[_^]", given) else given  # it may get scripts of its own
    if word in _GREEK.split():
        return "\\" + word
    return _LETTERS.get(word) or (word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}")
