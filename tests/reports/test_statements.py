from msgspec.structs import replace

from verify.paper import bundled, bundled_library
from verify.reports.statements import conclusions, notation, statement_parts

CLAIM = bundled_library().claim("corollary-1")


def test_what_the_setting_gives_is_shown_once_in_the_notation():
    statement = CLAIM.statement.pruned()
    found = statement_parts(statement, bundled())
    assert (found.setting, found.own.ranges, found.own.define) == ("isotropic", (), {})
    assert notation([(statement, "", True)], bundled())["isotropic"].define == statement.define


def test_a_statement_that_drops_a_range_is_not_shown_as_in_the_setting():
    ranges = tuple(source for source in CLAIM.statement.ranges if source != "gamma > 0")
    found = statement_parts(replace(CLAIM.statement, ranges=ranges), bundled(), "isotropic")
    assert (found.setting, found.own.ranges) == ("", ranges)


def test_only_an_outer_conjunction_is_split():
    assert conclusions("x > 0 and implies(x > 1, y > 0)") == ["x > 0", "implies(x > 1, y > 0)"]
    for whole in ("0 < x < 1", "x > 0 and y > 0 or z > 0"):
        assert conclusions(whole) == [whole]
