"""How each built-in call is written, and which of their names a file may not define as its own."""

from verify.functions import FUNCTIONS

# The second argument of these is a name, which they bind.
CALCULUS = {
    "diff": "diff(FORMULA, NAME)",
    "integral": "integral(FORMULA, NAME, FROM, TO)",
    "expect": "expect(FORMULA, NAME)",
    "sum": "sum(FORMULA, NAME, FROM, TO)",
    "root": "root(FORMULA, NAME, FROM, TO)",
    "limit": "limit(FORMULA, NAME)",
}
USAGE = {
    **{function: f"{function}({', '.join(f.parameters)})" for function, f in FUNCTIONS.items()},
    **CALCULUS,
    "implies": "implies(P, Q)",
    "iff": "iff(P, Q)",
    "where": "where(FORMULA, CONDITION)",
}
# A file may define any other built-in name as its own. These occur in formulas that rampcert writes into a claim.
RESERVED = frozenset({"sqrt", "exp", "log", "log2", "abs", "min", "max", "floor", "ceil"})
RESERVED |= {"implies", "iff", "where", "at", "diff", "integral", "limit", "pi"}
