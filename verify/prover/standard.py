"""The standard inequalities: a small paper whose claims any proof may use."""

from pathlib import Path

from verify.claims.claim import Claim
from verify.claims.library import claims_in
from verify.claims.paper import Paper

STANDARD = "standard."  # begins each id
STANDARD_PAPER = Paper((("standard.toml", Path(__file__).with_name("standard.toml").read_text(encoding="utf-8")),))


def standard_claims() -> dict[str, Claim]:
    """Each may rest on those before it. Most have no script, and are proved afresh by the search when they are used."""
    return claims_in(STANDARD_PAPER, {}).usable
