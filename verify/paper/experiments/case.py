"""What a setting of Section 6 stands for: its model, its training problem and its samples."""

from typing import get_args

from numpy.random import default_rng

from verify.certificate.fits import Case, Method
from verify.paper.samples import Array, Model, draw

# A method's position enters the seed of its starts. The last needs no optimiser.
METHODS: tuple[Method, ...] = get_args(Method)

PARAMETERS = ("n", "r", "k", "m", "sigma", "tau", "tau_max", "gamma", "B", "eps", "attack")


def model_of(case: Case) -> Model:
    """The law of the case's samples."""
    return Model(int(case["r"]), int(case["k"]), case["m"], case["sigma"], case["tau"])


def loss_of(case: Case) -> tuple[float, float, float]:
    """The attack, γ and B of the training problem."""
    return case["attack"], case["gamma"], case["B"]


def seed_of(case: Case, seed: int, repetition: int) -> int:
    """The seed of one sample. Seeds that differ by less than the number of repetitions share samples."""
    return seed + 100_000 * case.setting + repetition


def sample_of(case: Case, seed: int, repetition: int) -> Array:
    """The sample of one repetition."""
    return draw(model_of(case), int(case["n"]), default_rng(seed_of(case, seed, repetition)))
