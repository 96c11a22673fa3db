"""The paper's stored certificates. `make exact` finds them anew."""

import msgspec
import pytest
from systems import obligation
from tampering import grids_alone

import verify
from verify.kernel.child import Service
from verify.kernel.exact import proves
from verify.kernel.proof import Basis
from verify.kernel.refutation import Exact
from verify.paper import bundled
from verify.paper.exact import paper_steps
from verify.prover.exact import proofs


@pytest.fixture(scope="module")
def stored():
    return msgspec.json.decode(bundled().code.exact.read_bytes(), type=dict[str, Exact])


@pytest.fixture
def searched(monkeypatch):
    """The keys of the steps for which a certificate is sought, in a process that has proved nothing yet."""
    keys, find = [], proofs.find_exact
    monkeypatch.setattr(proofs, "find_exact", lambda step, budget: keys.append(step.key) or find(step, budget))
    proofs._store.cache_clear()
    proofs._replay.cache_clear()
    return keys


def test_every_step_has_a_certificate_and_none_is_idle(stored):
    steps = paper_steps()
    assert steps.keys() == stored.keys(), "run `make exact`"
    assert [place for key, (place, step) in steps.items() if not proves(stored[key], step)] == [], "run `make exact`"
    assert bundled().code.exact.read_text(encoding="utf-8") == proofs.store_text(stored)


def test_the_audit_starts_no_solver_and_no_search_for_them(stored, searched, monkeypatch):
    monkeypatch.setattr(Service, "ask", lambda service, _: pytest.fail(f"{service.name} was asked"))
    with grids_alone():
        found = verify.audit(only="theorem-3.1", points=5)
    assert (found.results[0].proof.basis, searched) == (Basis.EXACT, [])
    assert found.exact and found.exact.items() <= stored.items()


def test_only_a_step_that_has_changed_is_searched(stored, searched):
    with grids_alone():
        found = verify.audit(only="theorem-3.1", points=5, set={"gamma": "1/2"})
    assert found.results[0].proof.basis is Basis.EXACT
    assert searched and {*searched} == found.exact.keys() - stored.keys() != found.exact.keys()


def test_a_users_proof_gets_those_of_the_papers_lemmas(stored, searched, data):
    with grids_alone():
        found = verify.audit(data / "corollaries.toml", only="half-general", points=5)
    assert found.exact.keys() & stored.keys()
    assert stored.keys().isdisjoint(searched)


def test_a_stale_certificate_is_replaced(stored):
    step = obligation("x^2 + 1 >= 2*x")
    store = proofs.Store({step.key: next(iter(stored.values()))})
    assert store.confirms(step)
    assert proves(store.certificate(step, proofs.BUDGET), step)
