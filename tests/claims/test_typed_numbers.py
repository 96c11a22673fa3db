import pytest

import verify
from verify.claims.printed import PrintedDigits, printed_digits

READ = {
    "1.08e-2": [
        r"1.08\times10^{-2}",
        r"1.08 \cdot 10^{ -2 }",
        r"$1.08\!\times\!10^{-2}$",
        r"1.08{\times}10^{−2}",
        r"\num{1.08e-2}",
        r"1.08\mathrm{e}{-2}",
        r"\(\mathbf{1.08e-2}\)",
        "1.08×10⁻²",
        r"1.08e0\%",
    ],
    "1e-3": ["10^{-3}"],
    "2e5": [r"2\times10^5"],
    "0.040": [r"4.0\%", r"4.0\,\%", r"$4.0$\%", "4.0 %", r"\SI{4.0}{\percent}", r"\textbf{4.0\%}"],
    "-12.00": [r"-1{,}200\%"],
    "0.005": [r".5\%"],
    "1760": ["1{,}760", r"1\,760", "1 760", "1~760", "1\u202f760", r"\num{1760}", r"\num{1\,760}"],
    "1234567": ["1,234,567", "1'234'567"],
    "1760.5": ["1,760.5"],
    "0.0862773": [r"0.086\,277\,3", r"0.086\,2773", r"0.08627\,73"],
    "-0.5": ["−0.5", "$-$0.5", "$-0.5$", r"\textminus{}0.5", "{-}0.5", "- 0.5"],
    "1/2": [r"\frac{1}{2}", r"\tfrac12", r"\nicefrac{1}{2}", r"$\dfrac{ 1 }{ 2 }$"],
    "-1/2": [r"-\frac{1}{2}", r"\frac{-1}{2}", "−1/2"],
    "+1/2": [r"-\frac{-1}{2}"],
}
REFUSED = {
    "just one reading": ["1,760", r"1,760\%", "-12,345"],
    "decimal comma": ["0,5", "0{,}5", "0{,}760", "1,76", "1.760,5", r"\num{1,760}", r"\num{1,234,567}", "1234,567"],
    "in braces": ["10^-2", r"2\times10^12"],
    "options of": [r"\num[round-precision=2]{0.123}"],
    "write just one": [
        *("", ".", "x", "--1", "1 1/2", "12 34", "0.5 1", "1.234.567", "210^{3}", "2^{3}", "١٢", "1}{2", "0.5}"),
        *(r"2\frac{1}{2}", r"1\cdot5", r"0.5\pm0.1", r"\approx0.5", r"\SI{3}{\kilo\metre}", r"\frac{1}{2}\%"),
        *(r"\frac123", r"\sqrt{2}", r"\SI{1/2}", r"\SI{4}", r"\frac{1}{2}3", "1/2/3", "1.5(2)"),
    ],
}


@pytest.mark.parametrize(("typed", "digits"), [(typed, digits) for digits, forms in READ.items() for typed in forms])
def test_forms(typed, digits):
    assert printed_digits(typed, exact=False) == PrintedDigits(digits, exact="/" in digits)


@pytest.mark.parametrize("typed", ["+0.5", "5.", ".5", "1.0E+02", "-0.00", "1.5/2", "1e-3 / 7", "1/-2", "+1/2"])
def test_a_plain_number_is_kept_as_it_is(typed):
    assert printed_digits(typed, exact=False).digits == typed


@pytest.mark.parametrize(("typed", "why"), [(typed, why) for why, forms in REFUSED.items() for typed in forms])
def test_what_could_be_misread_is_refused_by_name(typed, why):
    with pytest.raises(verify.InputError, match=why):
        printed_digits(typed, exact=False)


def test_a_claim_file_and_its_appendix_read_the_same_forms(tmp_path):
    numbers = {"1760.2": "1{,}760", "0.0401": r"4.0\%", "0.01081": r"1.08\times10^{-2}", "0.5": r"\frac{1}{2}"}
    claims = (
        f"[[claim]]\nid = 'n{value}'\nvalue = '{value}'\nprinted = '{typed}'\n" for value, typed in numbers.items()
    )
    (tmp_path / "paper.toml").write_text("[paper]\ntitle = 'T'\n" + "".join(claims))
    (tmp_path / "appendix.toml").write_text("[[table]]\nid = 'all'\ncaption = 'C'\nprinted = ['n*']\n")
    for certificate in (verify.audit(tmp_path), verify.table(paper=tmp_path)):
        assert {result.verdict for result in certificate.results} == {"proved"}
        assert verify.recheck(certificate).ok
