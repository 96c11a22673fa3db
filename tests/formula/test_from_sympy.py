import random
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy as sp
from sympy import Rational as Q

import verify
from verify.formula.from_sympy import _CONSTANTS, _FORMULAS

x, y, t, k, n = sp.symbols("x y t k n")
RELATIONS = sp.Lt, sp.Le, sp.Gt, sp.Ge, sp.Eq, sp.Ne
LOGIC = {"Not", "Implies", "ITE", "Lt", "Le", "Gt", "Ge", "Eq", "Ne"}
FUNCTIONS = [key for key in _FORMULAS if key[0] not in LOGIC]
VALUES = [Q(p, q) for p, q in [(-7, 3), (-2, 1), (-1, 3), (0, 1), (2, 7), (1, 1), (2, 1), (13, 4)]]


def agrees(expression, point):
    """Whether there is a value. If there is, it must be SymPy's."""
    used = {symbol: value for symbol, value in point.items() if symbol in expression.free_symbols}
    try:
        ours = verify.evaluate(expression, set=used, digits=30, setting="none")
    except verify.UndecidedError:
        return False
    except verify.InputError as error:
        assert "has no value here" in str(error) or "I, zoo or nan" in str(error), expression
        return False
    theirs = expression.subs(used).doit().replace(sp.erfcinv, lambda z: sp.erfinv(1 - z)).evalf(50)
    assert abs(sp.Float(str(ours), 50) - theirs) <= 1e-28 * abs(theirs) + 1e-45, (expression, used)
    return True


@pytest.mark.parametrize(("word", "arity"), FUNCTIONS)
def test_each_function_has_sympys_value_or_none(word, arity):
    options = {"evaluate": False} if word == "log" else {}
    expression = getattr(sp, word)(*(x, y)[:arity], **options)
    points = [{x: a, y: b} for a in VALUES for b in VALUES[: 1 if arity == 1 else None]]
    assert sum(agrees(expression, point) for point in points) >= 2


def quantity(rng, depth):
    if not depth:
        return rng.choice([x, x, y, y, sp.pi, sp.E, Q(rng.randint(1, 9), rng.randint(1, 4)) * rng.choice([1, -1])])
    a, b = quantity(rng, depth - 1), quantity(rng, rng.randrange(depth))
    return rng.choice(
        [
            lambda: a + b,
            lambda: a - b,
            lambda: a * b,
            lambda: a / b,
            lambda: a ** rng.choice([-2, -1, 3, Q(1, 2), Q(-1, 2), Q(1, 3), Q(-5, 3), y]),
            lambda: rng.choice([sp.sin, sp.atan, sp.log, sp.erf, sp.Abs, sp.tanh, sp.asinh])(a),
            lambda: rng.choice([sp.Min, sp.Max])(x, y, rng.choice(VALUES)) * a,
            lambda: sp.Piecewise((a, condition(rng, 2)), (b, condition(rng, 0)), (y, True), evaluate=False),
        ]
    )()


def condition(rng, depth):
    if not depth:
        return rng.choice(RELATIONS)(rng.choice([x, y, x + y]), rng.choice(VALUES))
    joins = [(sp.And, 3), (sp.Or, 2), (sp.Not, 1), (sp.Implies, 2), (sp.Xor, 3), (sp.Equivalent, 3), (sp.ITE, 3)]
    join, arity = rng.choice(joins)
    return join(*(condition(rng, rng.randrange(depth)) for _ in range(arity)))


def test_random_expressions_have_sympys_value():
    rng = random.Random(14)
    found = [agrees(quantity(rng, 3), {x: rng.choice(VALUES[::2]), y: rng.choice(VALUES[-2:])}) for _ in range(120)]
    assert sum(found) > 70


def test_random_conditions_have_sympys_truth():
    rng = random.Random(3)
    for _ in range(100):
        expression, point = condition(rng, 2), {x: rng.choice(VALUES), y: rng.choice(VALUES)}
        ours = verify.evaluate("(1 if P else 0) + 0*x*y", set={"P": expression, **point}, digits=1, setting="none")
        assert ours == ("1" if expression.subs(point) else "0"), (expression, point)


d, other = sp.Dummy("x"), sp.Dummy("x")


@pytest.mark.parametrize(
    "expression",
    [
        *(getattr(sp, word) for word in _CONSTANTS if word not in ("true", "false")),
        sp.Sum(1 / k**2, (k, 1, 30)),
        sp.Sum(k**2, (k, 5, 2)),
        sp.Sum(k**2, (k, 3, x)),
        sp.Sum(k**2, (k, x, 3)),
        sp.Sum(k * n**2, (k, 1, n), (n, 1, 4)),
        sp.Sum(d * x, (d, 1, 3)) + sp.Sum(d, (d, 1, 4)),
        sp.Sum(d, (d, 1, 2)) + sp.Sum(d * other, (other, 1, 2), (d, 1, 4)) * sp.Sum(d, (d, 1, 3)),
        sp.Integral(sp.exp(-(t**2)), (t, -sp.oo, x)),
        sp.Integral(sp.sin(t), (t, 3, x)),
        sp.Integral(t * y**2, (t, 0, y), (y, 1, 2)),
        sp.Derivative(sp.sin(x * y), x, 2, y),
        sp.Integral(sp.Derivative(t**3 * sp.floor(y + 1), t), (t, x, 1)),
        sp.real_root(x, 3),
        sp.Pow(x, -1, evaluate=False) * sp.Pow(sp.E, y, evaluate=False),
        sp.Add(*(sp.sqrt(i) for i in range(1, 500))),
        sp.Symbol("lambda") * sp.Symbol("κ"),
    ],
    ids=lambda expression: type(expression).__name__,
)
def test_binders_and_constants(expression):
    assert agrees(expression, {x: Q(-2), y: Q(1, 3), sp.Symbol("lambda"): Q(2), sp.Symbol("κ"): Q(3)})


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (x ** Q(1, 3), "no value here"),
        (sp.Piecewise((1, x > 0)), "no value here"),
        (sp.sqrt(sp.Symbol("x", positive=True) ** 2), "no value here"),
        (sp.Symbol("x", odd=True), "no value here"),
        (sp.Symbol("x", prime=True), "assumes what no formula can say"),
        (sp.Symbol("x", imaginary=True), "assumes what no formula can say"),
        (sp.Symbol("x", commutative=False), "assumes what no formula can say"),
        (x + sp.Symbol("x", real=True), "two different symbols"),
        (x + sp.Symbol("κ") + sp.Symbol("kappa"), "two different symbols"),
        (0.5 * x, "Float is not exact"),
        (x * sp.Symbol("e"), "sympy.E"),
        (x * sp.Symbol("pi"), "sympy.pi"),
        (x * sp.Symbol("1 + 1"), "plain name"),
        (x * sp.Symbol("True"), "plain name"),
        (x + d, "Dummy"),
        (x + sp.I, "must be real"),
        (sp.Sum(x**k, (k, 0, sp.oo)), "oo can only"),
        (sp.Integral(x, x), "both its ends"),
        (sp.Derivative(sp.sin(x), (x, n)), "whole order"),
        (sp.LambertW(x, -1), "principal branch"),
        (sp.zeta(x), "zeta has no counterpart"),
        (sp.Function("exp")(x), "name of its own"),
        (sp.Abs(sp.Function("f", positive=True)(x)), "may assume only that it is real"),
        (sp.Integral(sp.Derivative(sp.Heaviside(t), t), (t, x, 1)), "DiracDelta"),
        (sp.Integral(sp.Derivative(sp.Abs(t), t, 2), (t, x, 1)), "DiracDelta"),
        (sp.IndexedBase("a")[1], "no counterpart"),
        (sp.S.Naturals, "no counterpart"),
        (type("sin", (sp.sin,), {})(x), "no counterpart"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_has_no_exact_meaning_gets_no_digits(expression, message):
    with pytest.raises(verify.InputError, match=message):
        verify.evaluate(expression, set={x: -8}, setting="none")


def test_an_expression_goes_wherever_a_formula_does():
    tau, f = sp.Symbol("tau", positive=True), sp.Function("f")
    mixed = [sp.Symbol("kappa"), "kappa", Fraction(1, 4)]
    assert verify.evaluate(mixed, digits=3) == ["0.0863", "0.0863", "0.250"]
    assert verify.evaluate(f(3), set={f(t): t**2 + sp.sqrt(2)}, digits=4) == "10.41"
    assert verify.evaluate(sp.Function("Phi")(1), digits=4) == "0.8413"
    table = verify.table(sp.sqrt(tau), vary={tau: [4, sp.pi]}, digits=3)
    assert [row.cells[0].rounded for row in table.results[0].table.rows] == ["2.00", "1.77"]
    assert verify.recheck(table).ok


@pytest.mark.parametrize(
    ("expression", "key"),
    [
        (sp.gamma(x), "Gamma(z)"),
        (sp.erfinv(1 / x), "Phi_inv(z)"),
        (sp.EulerGamma, "digamma(z)"),
        (sp.Sum(k, (k, 1, 3)), "sum(z, a, b, c)"),
        (sp.Integral(sp.exp(-t), (t, 0, sp.oo)), "inf"),
    ],
)
def test_a_definition_cannot_change_what_sympy_means(expression, key, tmp_path):
    own, paper = {key: "7", "x": 4}, tmp_path / "paper.toml"
    paper.write_text(f'[paper]\ntitle = "t"\n[[setting]]\nid = "s"\nreal = "x"\ndefine = {{ "{key}" = "7" }}')
    appendix = tmp_path / "appendix.toml"
    appendix.write_text(f'define = {{ "{key}" = "7", w = "4" }}\n[[table]]\nid = "t"\nformulas = ["m"]')
    claim = {"id": "a", "show": sp.Eq(expression, 7, evaluate=False)}
    for call in (
        lambda: verify.evaluate(iter([expression]), set=own),
        lambda: verify.evaluate("y", set={**own, "y": expression}),
        lambda: verify.evaluate(expression, set={"x": 4}, paper=paper),
        lambda: verify.table(expression, set=own),
        lambda: verify.table("y", vary={"y": [expression]}, set=own),
        lambda: verify.table("y", vary={"y": iter([expression])}, set=own),
        lambda: verify.table("y", rows=iter([{"y": expression}]), set=own),
        lambda: verify.table(appendix=appendix, set={"m": expression.subs(x, sp.Symbol("w"))}),
        lambda: verify.audit(
            claims={"id": "a", "real": ["x", "y"], "define": {key: "7"}, "show": "y == 7"}, set={"y": expression}
        ),
        lambda: verify.audit(claims={**claim, "real": x, "define": {key: "7"}}),
        lambda: verify.audit(claims=iter([{**claim, "setting": "s"}]), paper=paper),
        lambda: verify.sharp("a", claims={**claim, "real": x}, set=own),
    ):
        with pytest.raises(verify.InputError, match="which is redefined"):
            call()
    assert verify.evaluate(sp.Function("Gamma")(4) + sp.sin(x), set={"Gamma(z)": 7, x: 0}, digits=2) == "7.0"


def test_a_huge_expression_is_refused():
    deep = wide = x
    for _ in range(40):
        wide = sp.sign(wide, evaluate=False)
    for _ in range(250):
        deep = sp.sin(deep, evaluate=False)
        hash(deep)
    for expression in deep, wide:
        with pytest.raises(verify.InputError, match="past the limit"):
            verify.evaluate(expression)


def test_sympy_is_loaded_only_by_the_user():
    code = "import sys, verify; verify.evaluate(['pi', 2], set={'m': 3}); print('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_no_command_reads_sympys_function_in_set_as_the_users_own(tmp_path):
    given, own, tex = {"m": sp.gamma(sp.Rational(7, 2), evaluate=False)}, {"Gamma(z)": "7"}, tmp_path / "paper.tex"
    claim = {"id": "a", "real": "m", "define": own, "show": "m + Gamma(1) >= 1"}
    for mark, values in ((r"\rampcert{m}{2.0}", given | own), (r"\rampcert[Gamma(z)=7]{m}{2.0}", given)):
        tex.write_text(mark)
        with pytest.raises(verify.InputError, match="which is redefined"):
            verify.update(tex, set=values)
        assert tex.read_text() == mark
    with pytest.raises(verify.InputError, match="which is redefined"):
        verify.sharp("a", claims=claim, set=given)
    with pytest.raises(verify.InputError, match="which is redefined"):
        verify.experiments(settings=[0], repetitions=1, set=given | own)
