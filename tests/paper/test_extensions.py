"""Our own theorems about the paper's model."""

import pytest

from verify.paper import bundled_library
from verify.prover.prover import prove

GROWTH = ["extension.anisotropic-growth", "extension.anisotropic-growth.any-r", "extension.tail-growth"]


@pytest.mark.slow
@pytest.mark.parametrize("id", GROWTH)
def test_the_growth_theorems_have_proofs(id):
    library = bundled_library()
    assert prove(library.claims[id], library).failure is None


def test_the_sharp_bound_assumes_no_more_than_theorem_5_1():
    ours, theirs = (bundled_library().claim(id).statement for id in ("extension.sharp-localised-bound", "theorem-5.1"))
    assert (ours.assume, ours.chance.failure) == (theirs.assume, theirs.chance.failure)
