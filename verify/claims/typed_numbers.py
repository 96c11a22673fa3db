"""Numbers as authors type them, in LaTeX or as plain text: reading one, and writing other digits in its style."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpq

from verify.errors import InputError, excerpt
from verify.formula.decimals import Numeral

_THIN = r"\\[,;: ]|\\thinspace ?|[~ \u00a0\u2009\u202f]"
_SPACE = rf"(?:{_THIN}|\\!|\s)*+"
_FONTS = "num|ensuremath|text|textbf|textit|emph|underline|mathrm|mathbf|mathit|boldsymbol|bm"
_SWITCH = r"\\(?:bf|bfseries|it|itshape|boldmath)(?![A-Za-z])"
_PHANTOM = r"\\h?phantom\{[-+$0-9.]*\}"
_BEFORE = rf"(?:[\s${{]|\\\(|\\(?:{_FONTS})\s*\{{|\\(?P<unit>SI|qty)\s*\{{|{_SWITCH}|{_PHANTOM})*?"
_AFTER = rf"(?:[\s$}}]|\\\)|{_PHANTOM})*+"
_SIGN = r"(?P<sign>[-+−–]|\$[-+]\$|\{[-+]\}|\\textminus(?:\{\})?|(?!\s))\s*+"
_MANTISSA = (
    rf"(?=\.?[0-9])(?P<whole>[1-9][0-9]{{0,2}}(?P<comma>\{{,\}}|[,'’]|{_THIN})[0-9]{{3}}(?:(?P=comma)[0-9]{{3}})*|[0-9]*+)"
    rf"(?:(?P<point>\.)(?P<places>(?:[0-9]{{3}}|[0-9]{{5}})(?P<gap>{_THIN})[0-9]++(?:(?P=gap)[0-9]++)*|[0-9]*+))?"
)
_TIMES = rf"{_SPACE}\$?{_SPACE}(?:\\times|\\cdot|\{{\\times\}}|\{{\\cdot\}}|[×·⋅*x]){_SPACE}\$?{_SPACE}"
_POWER = r"(?P<power>[-+−]?0{0,99}[0-9]{1,9})"
_SUPERSCRIPTS, _DIGITS = "⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789"
_TENS = (
    rf"(?:10\$?|\{{10\}})\s*\^\s*\{{\s*{_POWER}\s*\}}",
    r"10\s*\^\s*(?P<power>(?P<unbraced>[0-9]))",
    r"10(?P<power>(?P<raised>[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,9}))",
)
_PERCENT_UNIT = r"\{\s*\\(?:percent|%)\s*\}"
_PERCENT_SIGN = rf"\\?%|\\(?:si|unit){_PERCENT_UNIT}"
_PERCENT = rf"{_AFTER}(?(unit)(?P<in_unit>{_PERCENT_UNIT})|(?:{_SPACE}(?P<percent>{_PERCENT_SIGN}))?)"
_DECIMALS = (
    _MANTISSA,
    rf"{_MANTISSA}(?P<e>[eE]){_POWER}",
    rf"{_MANTISSA}\\(?:mathrm|text)\{{[eE]\}}\{{{_POWER}\}}",
    *(_MANTISSA + _TIMES + ten for ten in _TENS),
    *(f"(?P<bare>){ten}" for ten in _TENS),
)
_TERM = r"[-+−]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+−]?[0-9]++)?"
_FRAC = r"\\(?:[tds]|nice)?frac\s*"
_FRACTIONS = (
    rf"(?![-+−])(?P<top>{_TERM})(?P<slash>\s*/\s*)(?P<bottom>{_TERM})",
    rf"{_FRAC}\{{\s*(?P<top>{_TERM})\s*\}}\s*\{{\s*(?P<bottom>{_TERM})\s*\}}",
    rf"{_FRAC}(?P<unbraced>)(?P<top>[0-9])\s*(?P<bottom>[0-9])",
)
_FORMS = [
    _BEFORE + _SIGN + form + _AFTER
    for form in [*(d + _PERCENT for d in _DECIMALS), *(f + "(?(unit)(?!))" for f in _FRACTIONS)]
]
_IN_ASCII = str.maketrans("−" + _SUPERSCRIPTS, "-" + _DIGITS)
_LONE_COMMA = re.compile(r"[0-9]+,[0-9]{3}")


@dataclass(frozen=True)
class TypedNumber:
    """A number's text, with the place of each of its parts."""

    match: re.Match[str]

    def part(self, name: str) -> str:
        """The text of a named group of the patterns above; empty if it is absent."""
        return self.match.groupdict().get(name) or ""

    def has(self, name: str) -> bool:
        """Whether the named group took part in the match, even with no text."""
        return self.match.groupdict().get(name) is not None

    @property
    def is_fraction(self) -> bool:
        """Whether it is typed as a fraction."""
        return self.has("top")

    @property
    def is_percentage(self) -> bool:
        """Whether it has a percent sign."""
        return self.has("percent") or self.has("in_unit")

    @property
    def has_lone_comma(self) -> bool:
        """Whether it is like 1,760, which in much of the world is less than 2."""
        return bool(_LONE_COMMA.fullmatch(self.part("whole"))) and not self.has("point")

    @property
    def sign(self) -> str:
        """Its sign in ASCII; empty if none is typed."""
        return "+" if "+" in self.part("sign") else "-" if self.part("sign") else ""

    @property
    def numeral(self) -> Numeral:
        """The decimal that stands there, before any percent sign."""
        whole, places = (re.sub("[^0-9]", "", self.part(name)) for name in ("whole", "places"))
        power = self.part("power").translate(_IN_ASCII)
        return Numeral(self.sign, "1" if self.has("bare") else whole, self.part("point"), places, power)

    @property
    def digits(self) -> str:
        """Its value as a plain decimal with the same last place, or as a plain fraction.

        >>> [typed_number(text).digits for text in ("1.08×10⁻²", "4.0%", "1{,}760", "−1/2")]
        ['1.08e-2', '0.040', '1760', '-1/2']
        """
        if self.is_fraction:
            top, bottom = (self.part(name).translate(_IN_ASCII) for name in ("top", "bottom"))
            if self.sign and top[0] in "+-":
                top = ("+" if self.sign == top[0] else "-") + top[1:]
            return ("" if top[0] in "+-" else self.sign) + top + (self.part("slash") or "/") + bottom
        number = self.numeral
        if number.power:
            power = str(int(number.power) - 2) if self.is_percentage else number.power
            return number.mantissa + (self.part("e") or "e") + power
        if self.is_percentage:
            whole = number.whole.zfill(3)
            return f"{number.sign}{whole[:-2]}.{whole[-2:]}{number.places}"
        return number.mantissa

    @property
    def latex(self) -> str:
        """As LaTeX mathematics that needs no package. It is built from the parts, so no macro gets through."""
        if self.is_fraction:
            return self.digits
        number = self.numeral
        whole = _grouped(number.whole[::-1], 3, "},{" * self.has("comma"))[::-1]
        mantissa = "" if self.has("bare") else whole + number.point + number.places + r"\times" * bool(number.power)
        power = f"10^{{{int(number.power)}}}" if number.power else ""
        return number.sign + mantissa + power + r"\%" * self.is_percentage

    def with_numeral(self, new: Numeral) -> str:
        """Its text with another decimal in the place of `numeral`. Both have a power of ten, or neither has."""
        parts = {"sign": self._sign(negative=new.sign == "-")}
        if new.power:
            parts["power"] = self._power(int(new.power))
        if self.has("bare"):
            times = "×" if self.has("raised") else r"\times"
            return self._replaced(parts | {"bare": "" if new.whole == "1" else new.whole + times})
        comma = self.part("comma")
        if comma == "," and len(new.whole) <= 6 and not self.has("point"):
            comma = "{,}"
        whole = _grouped(new.whole[::-1], 3, comma[::-1])[::-1]
        if whole == "0" and new.places and not self.part("whole"):
            whole = ""
        size = len(self.part("places").partition(self.part("gap") or ".")[0])
        places = _grouped(new.places, size, self.part("gap"))
        if self.has("point"):
            return self._replaced(parts | {"whole": whole, "places": places})
        return self._replaced(parts | {"whole": f"{whole}.{places}" if places else whole})

    def with_fraction(self, value: fmpq) -> str:
        """The text of a fraction with another value."""
        top, bottom = str(abs(value.p)), str(value.q)
        if self.has("unbraced") and len(top + bottom) > 2:
            top, bottom = f"{{{top}}}", f"{{{bottom}}}"
        return self._replaced({"sign": self._sign(negative=value < 0), "top": top, "bottom": bottom})

    def _sign(self, *, negative: bool) -> str:
        typed = self.part("sign")
        if negative:
            return typed.replace("+", "-") or ("−" if "−" in self.match.string else "-")
        return typed if self.sign == "+" else ""

    def _power(self, power: int) -> str:
        typed = self.numeral.power
        size = typed.lstrip("+-")
        minus = "−" if "−" in self.part("power") else "-"
        sign = minus if power < 0 else "+" if typed[0] == "+" else ""
        spelt = sign + str(abs(power)).zfill(len(size) if size[0] == "0" else 1)
        if self.has("raised"):
            return spelt.translate(str.maketrans(_DIGITS, _SUPERSCRIPTS))
        return f"{{{spelt}}}" if self.has("unbraced") and len(spelt) > 1 else spelt

    def _replaced(self, parts: Mapping[str, str]) -> str:
        text = self.match.string
        for name in sorted(parts, key=lambda name: (self.match.span(name), name != "sign"), reverse=True):
            text = text[: self.match.start(name)] + parts[name] + text[self.match.end(name) :]
        return text


def typed_number(text: str) -> TypedNumber:
    """The number in the text. Raises InputError for any text that is not one number, and for a decimal comma."""
    found = next(filter(None, (re.fullmatch(form, text) for form in _FORMS)), None)
    in_siunitx = re.search(r"\\(num|SI|qty)\b", text)  # to which every comma is a decimal comma
    if found and not (in_siunitx and re.search(r"(?<!\\),", text)) and text.count("{") == text.count("}"):
        return TypedNumber(found)
    if re.search(r"[0-9](,|\{,\})[0-9]", text):
        fix = "a decimal comma is not read. Write a point, as in 0.5, and thousands as in 1{,}760 or \\num{1760}"
    elif re.search(r"\^\s*([-+−]|[0-9]{2})", text):
        fix = "put its exponent in braces, as in 10^{-12}"
    elif re.search(r"\\num\s*\[", text):
        fix = "the options of \\num can change its digits, so leave them out"
    elif re.search("[\udc80-\udcff]", text):  # a byte of another encoding
        fix = r"one of its characters is not UTF-8, so type it in ASCII, as in -1.08\times10^{-2}"
    else:
        fix = r"write just one, such as 0.15, 1e-30, 1.08\times10^{-2}, 4.0\% or 3/20"
    raise InputError(f"{quoted(text)} is not a number; {fix}")


def quoted(latex: str) -> str:
    """LaTeX for a message: its `excerpt`, with each backslash as it was typed."""
    return excerpt(latex).replace("\\\\", "\\")


def _grouped(digits: str, size: int, separator: str) -> str:
    return separator.join(digits[i : i + size] for i in range(0, len(digits), size)) if separator else digits
