"""The digits that should replace a wrong printed number, from the enclosure in its result."""

from flint import fmpq
from msgspec import structs

from verify.arithmetic.pointwise import Truth, decide
from verify.arithmetic.recorded_numbers import ends
from verify.arithmetic.rounding import simple_fraction
from verify.certificate.model import Result
from verify.claims.printed import printed_digits, rounding_range, rounds_to
from verify.claims.problem import problem
from verify.claims.restyle import restyled
from verify.claims.typed_numbers import typed_number
from verify.errors import InputError
from verify.formula.decimals import rational


def right_number(result: Result) -> str:
    """What to type in the place of a wrong number. Raises InputError, with the reason, if nothing is certain.

    A candidate is returned only if the whole enclosure of the value rounds to it, or if ball arithmetic proves that the
    formula does.
    """
    assert result.printed and result.statement
    typed, rounding = result.source.typed if result.source else result.printed.digits, result.printed.round
    if result.value is None:
        raise InputError("its value could not be enclosed to enough digits")
    bounds = [rational(end) for end in ends(result.value)]
    if typed_number(typed).is_fraction:
        nearby = [bounds[0] if bounds[0] == bounds[1] else simple_fraction(bounds[0], 10**15)]
    else:
        nearby = [bounds[0], bounds[1], *[fmpq(0)] * (bounds[0] < 0 < bounds[1])]
    for candidate in dict.fromkeys(restyled(typed, value, rounding) for value in reversed(nearby)):
        new = printed_digits(candidate, exact=False, round=rounding)
        if bounds[0] == bounds[1] or (not new.exact and all(b in rounding_range(new.digits, rounding) for b in bounds)):
            return candidate
        # The enclosure holds a point at which the digits change, and the value may be just that.
        show = rounds_to(result.formula, new.digits, exact=new.exact, round=rounding)
        if decide(problem(structs.replace(result.statement, show=show)).show, {}) is Truth.TRUE:
            return candidate
    if result.printed.exact:
        raise InputError("no fraction was found to equal its value; type a decimal")
    raise InputError("its value is too close to a point at which the digits change; type one more digit")
