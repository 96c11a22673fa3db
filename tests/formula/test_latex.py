import pytest

from verify.errors import InputError
from verify.formula.latex import latex
from verify.formula.parser import parse
from verify.formula.symbols import require_safe, symbol
from verify.paper import bundled


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eps", r"\varepsilon"),
        ("a1", "a_{1}"),
        ("c_b_tail", r"c_{b,\mathrm{tail}}"),
        ("A_n_tilde", r"\widetilde{A}_{n}"),
        ("U_n_sphere", r"U_{n}^{\partial}"),
        ("lam_minus", r"\lambda_{-}"),
        ("R_star", "R^{*}"),
        ("input", r"\mathrm{input}"),
        ("_odd__name", r"\mathrm{\_odd\_\_name}"),
    ],
)
def test_symbols(name, expected):
    assert symbol(name, bundled().symbols) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("eps*kappa/(2*gamma*B)", r"\frac{\varepsilon\,\kappa}{2\,\gamma\,B}"),
        ("x - (y - z)", "x - (y - z)"),
        ("x - -y", "x - (-y)"),
        ("x + -y*z", r"x + (-y\,z)"),
        ("x*-y", r"x\,(-y)"),
        ("(-x)^2", "(-x)^{2}"),
        ("-x^2", "-x^{2}"),
        ("(x^2)^3", "(x^{2})^{3}"),
        ("R_star^2", "(R^{*})^{2}"),
        ("(x/y)^2", r"\left(\frac{x}{y}\right)^{2}"),
        ("2*3", r"2 \cdot 3"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("2.5e-30", r"2.5\cdot 10^{-30}"),
        ("0 < x <= 1", r"0 < x \le 1"),
        ("dF_dnu(gamma, nu, v)", r"\partial_{\nu}F_{\gamma}(\nu, v)"),
        ("at(A_n, n=2)", r"\left.A_{n}\right|_{n=2}"),
        ("x*at(x, x=y)", r"x\,\left(\left.x\right|_{x=y}\right)"),
        ("at(x*x, x=y)", r"\left.(x\,x)\right|_{x=y}"),
        ("factorial(factorial(n))", "(n!)!"),
        ("a or b and c", r"a \quad\text{or}\quad (b \quad\text{and}\quad c)"),
        ("not (x > 0 and y > 0)", r"\text{not }(x > 0 \quad\text{and}\quad y > 0)"),
    ],
)
def test_brackets_keep_the_meaning(formula, expected):
    assert latex(parse(formula), bundled().symbols) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("lam2", r"\lambda_{2}"), ("w0", "w_0"), ("w0_max", r"{w_0}_{\mathrm{max}}"), ("x_opt_star", r"x^{\dagger,*}")],
)
def test_a_paper_says_how_its_names_are_set(name, expected):
    assert symbol(name, {"lam": r"\lambda", "w0": "w_0", "*_opt": r"\dagger"}) == expected
    assert symbol("lam") == r"\mathrm{lam}"


@pytest.mark.parametrize(
    "spelling",
    [
        *(r"\input{f}", r"\href{a}{b}", r"\\", "$x$", "x%", "a&b", "<b>", "x#", "@", "^^41", "x\n", "", "x" * 81, "é"),
        *("{x", "x}", "}x{", "{}", "x_", "x_1_2", "x^1^2", r"\hat", r"\hat x", r"x_\hat{y}", "\\"),
    ],
)
def test_a_spelling_cannot_leave_its_formula(spelling):
    for safe in (r"\sigma_{\mathrm{min}}^2", r"\hat{\mathbf{x}}_1", r"\|a - Bu\|^{2}", r"a \bar{b}"):
        require_safe("x", safe)
    with pytest.raises(InputError):
        require_safe("x", spelling)
