"""An exact certificate for one obligation, as plain data. Constraints are named by their positions in the system."""

from msgspec import Struct, field

Terms = dict[str, str]  # a polynomial, such as {"a0 a0 r1": "3/2", "": "-1"}


class Product(Struct, frozen=True, array_like=True, omit_defaults=True, forbid_unknown_fields=True):
    """weight·root²·Π factors, where the weight is positive and the factors are inequalities."""

    weight: str
    factors: tuple[int, ...] = ()
    root: Terms = field(default_factory=lambda: {"": "1"})


class Sum(Struct, frozen=True, tag="sum", omit_defaults=True, forbid_unknown_fields=True):
    """The products and the multiples of equations add up to 0, though one product is strictly positive."""

    products: tuple[Product, ...]
    multiples: dict[int, Terms] = {}


class Cases(Struct, frozen=True, tag="cases", forbid_unknown_fields=True):
    """One refutation for each case of a constraint. The constraints of that case go to the end of the list."""

    of: int
    cases: tuple["Refutation", ...]


class Trichotomy(Struct, frozen=True, tag="trichotomy", forbid_unknown_fields=True):
    """The same, for a polynomial that is negative, zero or positive."""

    of: Terms
    cases: tuple["Refutation", ...]


Refutation = Sum | Cases | Trichotomy


class Exact(Struct, frozen=True, forbid_unknown_fields=True):
    """The exact certificate of one obligation."""

    problem: int  # which of the obligation's problems it refutes, from 0
    refutation: Refutation
