"""A certificate of the paper that differs from this release passes only if it is wholly an earlier release's."""

import dataclasses

import msgspec
import pytest
from msgspec.structs import replace
from tampering import GONE, edited, small_grids

import verify
from verify import recheck
from verify.certificate.recheck import provenance
from verify.certificate.recheck import releases as recorded
from verify.certificate.recheck.releases import Release, constants_digest, released_library, releases, result_digest
from verify.jobs.inputs import load
from verify.paper import bundled
from verify.tables.constants import constants

AS_RELEASED = "its statement is that of release"


def says(findings, place, words):
    return any(finding.place == place and words in finding.message for finding in findings)


def with_releases(folder):
    return dataclasses.replace(bundled(), code=dataclasses.replace(bundled().code, releases=folder))


def part(certificate, *ids):
    results = tuple(result for result in certificate.results if result.id in ids)
    return replace(certificate, results=results, inputs=replace(certificate.inputs, only=ids))


@pytest.fixture(scope="module")
def old(data):
    return part(verify.load(data / "released" / "paper.json"), "eq-3", "printed.kappa", "printed.count-fits")


@pytest.fixture(scope="module")
def old_with_set(data):
    return part(verify.load(data / "released" / "paper-set.json"), "eq-3", "printed.c-b")


@pytest.fixture
def pretend(monkeypatch, request):
    """Make the only earlier release one that had exactly the claims of a certificate."""

    def record(certificate):
        table = constants_digest(certificate.constants) if certificate.constants else ""
        release = Release(request.node.name, table, {r.id: result_digest(r) for r in certificate.results})
        monkeypatch.setattr(provenance, "releases", lambda _: (release,))

    return record


@pytest.mark.parametrize("release", releases(bundled()), ids=lambda release: release.version)
def test_every_released_claim_can_still_be_built(release):
    lost = release.claims.keys() - released_library(bundled(), release, {}).claims.keys()
    assert not lost, f"copy their old entries to verify/paper/releases/{release.version}.toml"


@pytest.mark.parametrize("kind", ["old", "old_with_set"])
def test_a_claim_that_has_since_been_restated_is_a_notice(kind, request):
    found = recheck(request.getfixturevalue(kind))
    assert found.faults == ()
    assert {notice.place for notice in found.notices if AS_RELEASED in notice.message} == {"eq-3"}
    assert not says(found.confirmed, "eq-3", "the statement is the paper's")


@pytest.mark.parametrize("kind", ["old", "old_with_set"])
@pytest.mark.parametrize(
    "changes",
    [
        {"results/eq-3/statement/assume": lambda assume: [*assume, "g1 > -1e99"]},
        {"results/eq-3/statement/ranges/0": GONE},
        {"results/eq-3/statement/show": "v == v"},
        {"results/eq-3/statement/define/s": "sqrt(beta^2 + q^2)"},
        {"results/eq-3/setting": "general"},
        {"results/eq-3/vectors": GONE},
        {"results/1/statement/define/d": "m - eps + 0"},
        {"results/1": GONE},
        {"inputs/only": ["eq-3"]},
        {"inputs/only": lambda only: [*only, "eq-4"]},
        {"inputs/set": {"gamma": "1/3"}},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_anything_else_is_a_fault(kind, changes, request):
    found = recheck(edited(request.getfixturevalue(kind), changes))
    assert says(found.faults, "eq-3", "not the paper's")
    assert not says(found.notices, "eq-3", AS_RELEASED)


def test_a_run_with_set_cannot_hide_it(old_with_set):
    assert says(recheck(edited(old_with_set, {"inputs/set": {}})).faults, "eq-3", "not the paper's")


def test_the_evidence_and_the_digits_in_titles_are_still_checked(old):
    assert says(recheck(edited(old, {"results/eq-3/proof": GONE})).faults, "eq-3", "proof is missing")
    assert says(recheck(edited(old, {"results/1/title": "0.09 (Section 6.2)"})).faults, "printed.kappa", "title")


def test_a_mixture_of_releases_is_a_fault(old, monkeypatch):
    other = edited(old, {"results/printed.kappa/statement/define/d": "m - eps + 0"})
    with small_grids():
        current = verify.audit(only="eq-3", points=10)
    later = replace(other, results=(*current.results, *other.results[1:]), exact=current.exact)
    second = Release("second", "", {result.id: result_digest(result) for result in later.results})
    monkeypatch.setattr(provenance, "releases", lambda _: (*releases(bundled()), second))
    assert (recheck(old).faults, recheck(later).faults) == ((), ())
    assert {fault.place for fault in recheck(other).faults} == {"eq-3", "printed.kappa"}


def test_claims_that_have_since_been_added_or_dropped_are_notices(old, pretend):
    smaller = edited(old, {"inputs/only": ["eq-3", "printed.*"], "results/printed.count-fits/id": "printed.gone"})
    assert says(recheck(smaller).faults, "results", "printed.c-b is missing")
    pretend(smaller)
    found = recheck(smaller)
    assert found.faults == ()
    assert says(found.notices, "results", "this release adds printed.a-n-entry-free")
    assert says(found.notices, "results", "this release drops printed.gone")
    assert says(recheck(edited(smaller, {"results/printed.kappa": GONE})).faults, "results", "printed.kappa is missing")


def test_constants_that_have_since_been_redefined_are_a_notice(old, pretend):
    full = edited(replace(old, constants=constants(bundled(), {}, 50)), {"inputs/only": []})
    earlier = edited(full, {"constants/plan/setting/define/d": "m - eps + 0"})
    pretend(earlier)
    found = recheck(earlier)
    assert found.faults == ()
    assert says(found.notices, "constants", "those of release")
    for changes in (
        {"constants/plan/setting/define/d": "m - eps - 0"},
        {"constants/rows/0/cells/0/rounded": "1.7"},
        {"constants/rows/0/cells/0": {"mark": "undecided"}},
        {"constants/plan/set": {"k": "32"}},
    ):
        assert {fault.place for fault in recheck(edited(earlier, changes)).faults} == {"constants"}, changes


def test_sharp_of_a_claim_that_has_since_been_restated_is_a_notice(claim_file, monkeypatch, tmp_path):
    body = 'setting = "isotropic"\nassume = ["r == 1", "sphere", "witness", "local"]\nshow = "E >= c_b*beta^2"'
    source = tmp_path / "restated.toml"
    source.write_text(claim_file(body).read_text().replace('id = "c"', 'id = "corollary-1"'))
    run = edited(verify.sharp("corollary-1", source, digits=2, factor_only=True), {"inputs/files": []})
    assert says(recheck(run).faults, "corollary-1", "not the paper's")

    digest = recorded.claim_digest(load([source]).claim("corollary-1"))
    monkeypatch.setattr("verify.jobs.recheck.bundled", lambda: with_releases(tmp_path))
    monkeypatch.setattr(provenance, "releases", lambda _: (Release("restated", "", {"corollary-1": digest}),))
    assert recheck(run).faults == ()
    assert says(recheck(run).notices, "corollary-1", AS_RELEASED)
    assert says(recheck(edited(run, {"inputs/set": {"m": "3"}})).faults, "corollary-1", "not the paper's")


def test_a_release_is_recorded_once_from_a_full_audit(old, tmp_path):
    paper = with_releases(tmp_path)
    with pytest.raises(verify.InputError, match="full audit"):
        recorded.add_release(old, paper)
    full = edited(replace(old, constants=constants(bundled(), {}, 50)), {"inputs/only": []})
    release = msgspec.json.decode(recorded.add_release(full, paper).read_bytes(), type=Release)
    assert release.claims == {result.id: releases(bundled())[0].claims[result.id] for result in old.results}
    with pytest.raises(verify.InputError, match="recorded already"):
        recorded.add_release(full, paper)


def test_rerun_searches_the_certificates_own_statement(old, monkeypatch):
    from verify.jobs import rerun

    searched, examine_all = [], rerun.examine_all

    def recording(claims, *arguments, **options):
        searched.extend(claim.statement.pruned() for claim in claims)
        return examine_all(claims, *arguments, **options)

    monkeypatch.setattr(rerun, "examine_all", recording)
    with small_grids():
        assert recheck(old, rerun=True).faults == ()
    assert sorted(searched, key=str) == sorted((result.statement for result in old.results), key=str)


def test_counts_that_another_release_made_are_never_confirmed_unless_repeated(own):
    forged = {"results/proved/grids/adversarial/held": 10**6, "results/proved/grids/adversarial/admissible": 10**6}
    hidden = {"results/tested/statement/assume/0": "-1 <= x <= 2 and x != 0"}
    with small_grids():
        assert says(recheck(part(edited(own, forged), "proved"), rerun=True).faults, "proved", "run again it is 20")
        for elsewhere in ({"run/migrated_from": 1}, {"run/versions/rampcert": "0.0.1"}):
            found = recheck(part(edited(own, forged | elsewhere), "proved"), rerun=True)
            assert found.faults == ()
            assert says(found.unconfirmed, "proved", "the counts of grids.adversarial")
            assert says(found.notices, "proved", "another release wrote it")
            assert not says(found.confirmed, "proved", "the counts of grids.adversarial")
            refuted = recheck(part(edited(own, hidden | elsewhere), "tested"), rerun=True)
            assert says(refuted.faults, "tested", "run again it is refuted")


def test_a_lower_end_that_another_release_found_stays_unconfirmed(sharpened):
    starved = edited(sharpened, {"results/0/sharpness/budget": 1, "run/migrated_from": 1})
    found = recheck(starved, rerun=True)
    assert found.faults == ()
    assert says(found.unconfirmed, "corollary-1", "lower end")
    assert not says(found.confirmed, "corollary-1", "by repeating the search")
