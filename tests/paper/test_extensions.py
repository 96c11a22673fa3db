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
