import numpy as np
import pytest
from msgspec.structs import replace

from verify.arithmetic.intervals import Intervals
from verify.enclosures.intervals import Interval
from verify.errors import InputError
from verify.formula.evaluator import compiled
from verify.paper import bundled_library
from verify.paper.checks.matrices import MODELS, against_matrices, minimisers, random_models
from verify.paper.checks.vectors import directions

STATEMENT = bundled_library().claim("extension.anisotropic-growth").statement


def test_the_growth_bound_survives_and_its_tail_term_is_nearly_tight():
    found = against_matrices(STATEMENT, seed="0")
    assert not found.failed
    assert 1 <= float(found.ratio) < 1.2
    assert found.weights > 100_000
    assert found.max_r == 8


@pytest.mark.parametrize("show", ["R - R_star >= kappa*dist2/B^2", "1.2*c_b*beta^2 <= R - R_star"])
def test_a_larger_constant_is_caught(show):
    assert against_matrices(replace(STATEMENT, show=show), seed="0").failed


@pytest.mark.parametrize("show", ["R == R_star", "R >= R_star and R >= 0", "R >= turn"])
def test_other_conclusions_are_refused(show):
    with pytest.raises(InputError, match="one inequality"):
        against_matrices(replace(STATEMENT, show=show), seed="0")


@pytest.mark.parametrize("r", [2, 5, 8])
@np.errstate(all="ignore")
def test_no_weight_on_the_sphere_beats_the_minimiser(r):
    rng = np.random.default_rng(r)
    models = random_models(r, rng)
    a_star, B = minimisers(models), models.parameters["B"][..., None]
    others = a_star + B * 10 ** rng.uniform(-4, 1, (MODELS, 300, 1)) * directions(rng, MODELS, 300, r)
    others *= B / np.linalg.norm(others, axis=-1, keepdims=True)
    least, risks = (models.on_sphere("F(gamma, nu, v)", a) for a in (a_star, others))
    assert np.all(risks.mid + risks.rad >= least.mid - least.rad)


@np.errstate(all="ignore")
def test_the_claim_in_scalars_describes_every_plane_through_a_real_minimiser():
    rng = np.random.default_rng(0)
    models = random_models(6, rng)
    first = minimisers(models) / models.parameters["B"][..., None]
    second = directions(rng, MODELS, 1, 6)
    second -= np.vecdot(second, first)[..., None] * first
    second /= np.linalg.norm(second, axis=-1, keepdims=True)
    plane = np.concatenate([first, second], axis=1)
    block = plane @ models.Lambda @ plane.mT
    least, most = np.linalg.eigvalsh(block).T[..., None]
    point = {**models.parameters, "lam_minus": least, "lam_plus": most, "mu1": models.moments(first)[0]}
    point["turn"] = (block[:, :1, 0] - least) / (most - least)
    scalars = Intervals({word: Interval(values) for word, values in point.items()})
    found = {word: scalars.value(compiled(STATEMENT.scope().quantity(word))).mid for word in ("l22", "l12", "mu2")}
    side = np.sign(block[:, :1, 1])
    np.testing.assert_allclose(found["l22"], block[:, 1:, 1], rtol=1e-6)
    np.testing.assert_allclose(found["l12"], side * block[:, :1, 1], rtol=1e-6)
    np.testing.assert_allclose(found["mu2"], side * models.moments(second)[0], rtol=1e-5)
