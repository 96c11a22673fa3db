"""The committed reference certificate and schema. `make reference` writes both anew."""

import json
from unittest.mock import patch

import jsonschema
import pytest
from tampering import as_json, small_grids

import verify
from verify.certificate.storage import schema


@pytest.fixture(scope="module")
def committed(request):
    return request.config.rootpath / "certificates"


@pytest.fixture(scope="module")
def validator(committed):
    return jsonschema.Draft202012Validator(json.loads((committed / "schema.json").read_text(encoding="utf-8")))


def test_nothing_has_regressed_since_the_reference(committed):
    """Every proof is replayed. The grids are small, and the simulations and cross-checks have tests of their own."""
    with small_grids(), patch("verify.audits.examine.with_checks", lambda result, *_, **__: result):
        now = verify.audit(points=20)
    reference = verify.load(committed / "reference.json")
    assert reference.constants
    assert verify.diff(reference, now).regressions == (), "if this is intended, run `make reference`"
    assert [r.id for r in now.results] == [r.id for r in reference.results], "run `make reference` to guard new claims"


def test_the_schema_is_current(validator):
    validator.check_schema(validator.schema)
    assert validator.schema == json.loads(json.dumps(schema())), "run `make reference`"


@pytest.mark.parametrize("kind", ["own", "with_constants", "sharpened", "tabled", "fitted"])
def test_a_run_meets_the_schema(kind, validator, request):
    run = request.getfixturevalue(kind)
    validator.validate(json.loads(run.read_bytes()) if kind == "fitted" else as_json(run))


@pytest.mark.parametrize("wrong", [{"verdict": "true"}, {"value": 1.41}, {"unknown": ""}])
def test_the_schema_refuses_what_is_no_result(own, validator, wrong):
    data = as_json(own)
    assert not validator.is_valid(data | {"results": [data["results"][0] | wrong]})
