"""Every certificate that a command writes for random input is saved, loaded and confirmed by `recheck`.

RAMPCERT_ROUND_TRIPS multiplies the number of seeds.
"""

import json
import os
from collections import Counter
from decimal import Context, Decimal
from random import Random

import pytest
from tampering import small_grids

import verify

SCALE = int(os.environ.get("RAMPCERT_ROUND_TRIPS", "1"))
NUMBERS = ["0", "1", "2", "3", "1/2", "0.15", "1e-5", "1000"]
SHAPES = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "-{}", "{}^2", "sqrt({})", "exp({})", "log({})", "Phi({})", "abs({})"]
SHAPES += ["min({}, {})", "max({}, {})", "floor({})"]
HYPOTHESES = ["x > 0", "-1 <= x <= 1", "1 <= x <= 2", "x > 1 and x < 0", "x == 1/3", "x == n/2", "x == sqrt(n)"]
WHOLE = ["1 <= n <= 5", "n >= 0", "n == 3", "n == 6/2", "n == 1/2", "n == floor(x)", "n == ceil(x) + 1"]


def formula(rng, names, depth=2):
    if not depth or rng.random() < 0.2:
        return rng.choice([*NUMBERS, *names, *names, *names])
    shape = rng.choice(SHAPES)
    return shape.format(*(f"({formula(rng, names, depth - 1)})" for _ in range(shape.count("{}"))))


def condition(rng, names):
    left, right = formula(rng, names), formula(rng, names)
    true = [f"({left})^2 >= 0", f"{left} <= max({left}, {right})", f"exp({left}) > 0", f"{left} == {left}"]
    true.append(f"phi({left}) < 0.399")  # which no fixed fact gives
    return rng.choice([*true, *(f"{left} {sign} {right}" for sign in ("<", "<=", "==", "!=", ">="))])


def ordinary(rng):
    claim = {"real": ["x"], "assume": [rng.choice(HYPOTHESES)], "integer": ["n"]}
    claim["assume"].insert(rng.randrange(2), rng.choice(WHOLE))
    claim["show"] = condition(rng, ["x", "n"])
    if (roll := rng.random()) < 0.7:  # a script; one that fails at once leaves a true claim tested
        claim["proof"] = [{"have": claim["show"] if roll < 0.35 else "0 > 1"}]
    return claim


def printed(rng):
    """Digits of every form, for a value at them, at a tie, or beyond."""
    size = rng.choice([1, 10, 100, 99, 995, rng.randrange(10**7)])
    number = Decimal(rng.choice([1, -1]) * size).scaleb(rng.randint(-8, 3))
    value = number + Decimal(rng.choice(["0", "0", "0.05", "-0.05", "0.5", "-0.5", "0.3", "1"])).scaleb(
        number.as_tuple().exponent
    )
    source = rng.choice([f"{value:f}", f"({value:f})*sqrt(2)^2/2", f"{value:f} + exp(-99)", formula(rng, [])])
    digits, exact = rng.choice(
        [
            (f"{number:f}", False),
            (f"{number:+f}", False),
            (f"{number:e}", False),
            (f"{Context(prec=2).plus(number):E}", False),
            (f"{number:f}", True),
            (f"{int(number):,}", True),
            ("{}/{}".format(*number.as_integer_ratio()), False),
        ]
    )
    return {"title": f"{digits} (a table)", "value": source, "printed": digits, "exact": exact}


def claims_file(path, claims):
    def spelt(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {spelt(item)}" for key, item in value.items()) + "}"
        return f"[{', '.join(map(spelt, value))}]" if isinstance(value, list) else json.dumps(value)

    path.write_text("claim = " + spelt([{"id": f"c{index}"} | claim for index, claim in enumerate(claims)]))
    return path


def audited(rng, path):
    claim = rng.choice([ordinary, printed])(rng)
    with small_grids():
        return verify.audit(claims_file(path, [claim]), points=5, seed=rng.randrange(99), digits=rng.choice([5, 50]))


def tabled(rng, _):
    names = ["m", "eps", "n", "kappa", "c_b", "G_n"]
    formulas = [f"m*0 + {formula(rng, names)}", formula(rng, names)]
    vary = {"m": rng.sample(["0", "0.75", "2", "1e-9", "30", "-1"], 2)}
    given = rng.choice([{}, {"eps": "1/3"}, {"d": "m"}])
    return verify.table(formulas, vary=vary, set=given, digits=rng.choice([1, 7, 50]))


def sharpened(rng, path):
    left, right = formula(rng, ["x"]), formula(rng, ["x"], 1)
    show = rng.choice([f"{left} >= {right}", f"({left})^2 + 1 >= x", f"x <= exp({right})"])
    claim = {"real": ["x"], "assume": [rng.choice(HYPOTHESES[:5])], "show": show, "proof": [{"have": show}]}
    return verify.sharp("c0", claims_file(path, [claim]), digits=3, budget=20_000, factor_only=True)


@pytest.mark.parametrize(
    ("command", "seeds", "verdicts"),
    [
        (audited, 150, {"proved", "tested", "refuted", "undefined", "vacuous"}),
        (tabled, 40, {"proved", "undefined"}),
        (sharpened, 40, {"tested", "refuted", "undefined", "vacuous"}),
    ],
)
def test_what_a_command_writes_is_confirmed(command, seeds, verdicts, tmp_path):
    seen, rejected = Counter(), {}
    for seed in range(seeds * SCALE):
        try:
            certificate = command(Random(seed), tmp_path / "claims.toml")
        except verify.InputError:
            seen["refused"] += 1
            continue
        path = verify.save(certificate, tmp_path / "run.json")
        assert verify.load(path) == certificate, seed
        seen.update(result.verdict for result in certificate.results)
        if faults := verify.recheck(path).faults:
            rejected[seed] = (certificate.results[0].statement, faults)
    assert rejected == {}
    assert verdicts <= seen.keys()
    assert seen["refused"] < seeds * SCALE / 3


@pytest.mark.parametrize("show", ["exp(x) >= x^3", "x*y != 1", "x + y >= x*y", "(x - y)^2 > 0"])
def test_the_search_of_a_false_claim_is_repeated_alike(claim_file, show):
    certificate = verify.audit(claim_file(f'real = ["x", "y"]\nassume = ["x > 0"]\nshow = "{show}"'), points=200)
    assert certificate.results[0].verdict == "refuted"
    assert verify.recheck(certificate, rerun=True).ok
