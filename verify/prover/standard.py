"""The standard inequalities: a small paper whose claims any proof may use.

A new one goes in standard.toml, after any that it needs. One in `x` alone, with a function alone on one side, is also
tried as a bound on that function, in the file's order.
"""

from pathlib import Path

from verify.claims.claim import Claim
from verify.claims.library import claims_in
from verify.claims.paper import Paper

STANDARD = "standard."  # begins each id
STANDARD_PAPER = Paper((("standard.toml", Path(__file__).with_name("standard.toml").read_text(encoding="utf-8")),))


def standard_claims() -> dict[str, Claim]:
    """The standard inequalities by id. Most have no script, and the search proves them whenever they are used."""
    return claims_in(STANDARD_PAPER, {}).usable
