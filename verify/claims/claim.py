"""A claim, and the statement that it makes."""

from msgspec import Struct, structs

from verify.claims.printed import PrintedDigits, Source
from verify.claims.probability.chance import Chance, Simulation
from verify.claims.scope import Scope, signature
from verify.claims.script import Script
from verify.errors import excerpt
from verify.formula.parser import parse
from verify.formula.tree import walk


class Statement(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """At every point that meets `ranges` and `assume`, `show` holds. It needs nothing else to be understood."""

    variables: tuple[str, ...]
    integer: tuple[str, ...] = ()  # those of the variables that are integers
    define: dict[str, str] = {}
    ranges: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    show: str
    chance: Chance | None = None  # in a probabilistic claim, where the last hypotheses come from

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """The ranges and then `assume`. Each need only be defined where those before it hold."""
        return self.ranges + self.assume

    @property
    def integer_conditions(self) -> tuple[str, ...]:
        """For each of `integer`, the condition that it is a whole number."""
        return tuple(f"floor({word}) == {word}" for word in self.integer)

    @property
    def chance_formulas(self) -> list[str]:
        """The formulas in `chance`; none if the claim is not probabilistic."""
        return self.chance.formulas if self.chance else []

    def scope(self) -> Scope:
        """Its variables and definitions, with which its formulas are written out."""
        return Scope.of(self.variables, self.define)

    @property
    def has_integral(self) -> bool:
        """Whether it is written with an integral or an expectation, even one that has a closed form."""
        sources = (self.show, *self.hypotheses, *self.pruned().define.values())
        return any(part.op in ("integral", "expect") for part in walk(*map(parse, sources)))

    def pruned(self, *also: str) -> "Statement":
        """The statement with only the definitions that it, or one of the formulas in `also`, uses."""
        used = self.scope().uses(*map(parse, (*self.hypotheses, self.show, *self.chance_formulas, *also)))
        define = {key: body for key, body in self.define.items() if signature(key)[0] in used}
        return structs.replace(self, define=define)


class Checks(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a claim asks for beside its grids and its proof. A check that fails makes the claim undecided."""

    quadrature: str = ""  # the call or the expectation that every side of the claim's equations equals
    vectors: dict[str, str] = {}  # a quantity measured on real vectors -> the formula that should give it
    simulation: Simulation | None = None
    ranges: bool = False  # the scalars of real vectors must lie in the setting's ranges
    matrices: bool = False  # search real covariance matrices for a point at which the conclusion fails


class Claim(Struct, frozen=True, kw_only=True):
    """A statement under an id, with all else that its file says: its words, its proof and its checks."""

    id: str
    statement: Statement  # with all the definitions of its setting
    title: str = ""
    section: str = ""
    note: str = ""  # how the words of the claim became a formula
    setting: str = ""
    value: str = ""  # for a printed number, its formula,
    printed: str = ""  # its digits as they were typed,
    digits: PrintedDigits | None = None  # and as they are read,
    given: tuple[str, ...] = ()  # and the parameters at which it leaves the defaults
    source: Source | None = None  # of a number in a manuscript
    check: Checks = Checks()
    proof: Script = ()
    background: bool = False  # tried at the start of every proof that is found automatically
    side_proof: Script = ()
    cited: str = ""  # its source, if it is taken on trust
    find_proof: bool = False  # if it has no script
    file: str = ""
    of_paper: bool = False  # and not of a claim file that builds on one

    @property
    def place(self) -> str:
        """Where a message about this claim points to."""
        return self.source.place if self.source else f"{self.file}: claim {excerpt(self.id)}"
