"""What the built-in functions and notations of a formula mean. Formulas stand between backticks."""

from collections.abc import Iterable, Iterator, Mapping

from verify.claims.scope import FOR_ANY_LOSS, replaces_loss, signature
from verify.formula.calls import USAGE
from verify.formula.parser import parse
from verify.formula.tree import walk
from verify.functions import FUNCTIONS

_NOTATION = {
    **dict.fromkeys(("Phi", "phi"), "`Phi(x)` and `phi(x)` are the standard normal distribution function and density."),
    "Phi_inv": "`Phi_inv(x)` is the standard normal quantile.",
    "lambertw": "`lambertw(x)` is the principal branch of Lambert's function.",
    **dict.fromkeys(("Gamma", "log_Gamma"), "`Gamma(x)` is the gamma function."),
    "digamma": "`digamma(x)` is the digamma function.",
    "polygamma": "`polygamma(n, x)` is the derivative of order `n` of the digamma function.",
    "chi2_cdf": "`chi2_cdf(x, k)` is the chi-squared distribution function with `k` degrees of freedom.",
    "beta_cdf": "`beta_cdf(x, a, b)` is the regularised incomplete beta function.",
    "at": "`at(A, x=c)` is `A` with `c` in the place of `x`.",
    "diff": "`diff(A, x)` is the partial derivative of `A` in `x`.",
    "integral": "`integral(A, t, a, b)` is the integral of `A` over `t` from `a` to `b`.",
    "expect": "`expect(A, Z)` is the mean of `A` when `Z` is standard normal.",
    "sum": "`sum(A, k, a, b)` is the sum of `A` over the integers `k` from `a` to `b`.",
    "root": "`root(A, t, a, b)` is the only `t` from `a` to `b` at which `A` is 0.",
    "limit": "`limit(A, n)` is the limit of `A` as `n` grows.",
}


def built_ins(sources: Iterable[str], define: Mapping[str, str]) -> Iterator[str]:
    """A line for each built-in function or notation that the formulas use, directly or through another."""
    own = {signature(key)[0] for key in define}
    meanings = {op: f.definition for op, f in FUNCTIONS.items() if f.definition and op not in own}
    if replaces_loss(define):
        meanings |= {signature(key)[0]: body for key, body in FOR_ANY_LOSS.items()}
    used: set[str] = set()
    while new := {part.op for part in walk(*map(parse, sources))} - used:
        used |= new
        sources = [meanings[op] for op in new & meanings.keys()]
    for op, meaning in meanings.items():
        if op in used:
            remark = "" if op in own else FUNCTIONS[op].remark
            yield f"`{USAGE[op]}` = `{meaning}`" + (remark and f"; {remark}")
    yield from dict.fromkeys(words for op, words in _NOTATION.items() if op in used - own)
