import subprocess
from functools import cache

import pytest

import verify
from verify.certificate.papers import paper_of
from verify.coq.contents import Contents, Theorem, contents
from verify.coq.context import Context
from verify.coq.items import Item, small_name
from verify.coq.printing import printed
from verify.coq.running import checked, lacking
from verify.coq.statements.modules import Statements
from verify.coq.terms import Hypothesis, functions_of
from verify.paper import bundled
from verify.parallel import silent

_lacking = cache(lacking)


def pytest_runtest_setup(item):
    if item.get_closest_marker("coq") and _lacking():
        pytest.skip(_lacking())


@pytest.fixture(scope="session")
def coq_folder(tmp_path_factory):
    """One for all tests, so that the library is compiled once."""
    return tmp_path_factory.mktemp("coq")


@pytest.fixture
def run_make():
    return lambda folder, *targets: subprocess.run(["make", *targets], cwd=folder, capture_output=True, text=True)


@pytest.fixture
def refusals(coq_folder):
    """For cases (goal, proof, hypotheses), Coq's message by the position of each that it refuses."""

    def run(cases):
        nothing = Statements("", "", {}, frozenset({"F"}))
        made = Contents(nothing, nothing)
        for index, (goal, proof, conditions) in enumerate(cases):
            lemmas, assumed = {}, [Hypothesis(condition) for condition in conditions]
            known = Context().assuming(assumed)
            bound = [*sorted(goal.names.union(*(condition.names for condition in conditions))), *assumed]
            claim, term = (
                printed(one, lambda lemma, lemmas=lemmas: lemmas.setdefault(lemma, small_name(lemma)))
                for one in (functions_of(bound, goal, "forall"), functions_of(bound, proof(known)))
            )
            name = f"case{index}"
            text = f"Definition {name}_says := {claim}.\nLemma {name} : {name}_says.\nProof. exact ({term}). Qed.\n"
            made.items[name] = Item(name, text, tuple(lemmas))
            made.theorems.append(Theorem(str(index), f"{name}_holds", f"{name}_says", name))
        return {int(index): message for index, message in checked(made, bundled(), coq_folder, 2).refused.items()}

    return run


@pytest.fixture
def accepts_all(refusals):
    def run(cases):
        assert refusals(cases) == {}

    return run


@pytest.fixture
def accepts(accepts_all):
    return lambda goal, proof, *hypotheses: accepts_all([(goal, proof, hypotheses)])


@pytest.fixture
def confirmed(coq_folder, tmp_path):
    """The ids in a claim file, or in a certificate, that Coq confirms."""

    def run(claims):
        if isinstance(claims, str):
            (tmp_path / "claims.toml").write_text(claims, encoding="utf-8")
            claims = verify.audit(tmp_path / "claims.toml", points=20)
        paper = paper_of(claims, bundled())
        made = contents(claims, paper, silent)
        found = checked(made, paper, coq_folder, 2)
        print(made.left_out, made.without_point, found.refused, found.points_refused, sep="\n")
        return {theorem.id for theorem in found.theorems}

    return run
