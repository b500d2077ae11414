import math
import pickle
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.grading.reading import Unreadable, read_number, read_vector

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
HALF_ROOT = math.sqrt(0.5)

LITERALS = {
    (0.0072, 4): [
        *["0.0072", ".0072", "+0.0072", "  0.0072\n", "0,0072", ",0072", "0·0072", "0.007 2", "0.0072."],
        *["7.2e-3", "7.2E-03", "7,2E-03", "7.2 e -3", "7.2ᴇ-3", "7.2*^-3", "0.72%", "0,72 %", "%0,72"],
        *["7.2*10^-3", "7.2 × 10^(-3)", "7.2x10^-3", "7.2·10⁻³", "7.2*10**-3", r"$7.2\times10^{-3}$"],
        *["０．００７２", "٠٫٠٠٧٢", "۰٫۰۰۷۲", "०.००७२", "\u200b0.0072\u200b", "\u202a0.0072\u202c"],
        *["≈ 0.0072", "~0.0072", "MSE = 0.0072", "MSE: 0.0072", "=0.0072", "about 0.0072", "0.0072…"],
        *["[1] 0.0072", "## [1] 0.0072", "np.float64(0.0072)", "array([0.0072])", "Out[3]: 0.0072"],
        *["array(0.0072, dtype=float32)", "Decimal('0.0072')", '"0.0072"', "x = 0.0144/2 ≈ 0.0072"],
    ],
    (9499970, 0): [
        *["9,499,970", "9 499 970", "9.499.970", "9'499'970", "9’499’970", "94,99,970", "9_499_970"],
        *["9\u2009499\u2009970", "9\u202f499\u202f970", "9\xa0499\xa0970", "9{,}499{,}970", "٩٬٤٩٩٬٩٧٠"],
    ],
    (9499970, 1): ["9,499,970.0", "9.499.970,0", "9 499 970,0"],
    (-0.8, 1): ["-0.8", "−0.8", "–0.8", "—0.8", "‐0.8", "－0.8", "- 0.8", "⁻0.8", "(−0.8)", "β₁ = −0,8"],
    (0.3907, 4): ["39.07%", "39.07％", "39.07 percent", r"39.07\%"],
    (0.391, 3): ["0,391"],
    (1.234, 3): ["1.234"],
    (1234.567, 3): ["1234,567", "1,234.567", "1.234,567", "1 234,567"],
    (0.007202, 6): ["7,202E-03", "7,202 × 10^-3", "0.007 202"],
    (9.5e6, -5): ["9.5e6", "9.5×10⁶"],
    (0.5, 3): ["0.500"],
    (1, 0): ["1", "1.", "β₁ − β₂ = 1", "b1 - b2 = 1", "‖w‖² = 1", "x1: 1", "1 - x = 1", "2x = 1"],
}


@pytest.mark.parametrize(("text", "expected"), [(t, key) for key, texts in LITERALS.items() for t in texts])
def test_literal_gives_its_value_and_last_place(text, expected):
    reading = read_number(text)
    assert (reading, reading.decimals) == expected


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "10/25.5942": 10 / 25.5942,
        "=10÷25,6": 10 / 25.6,
        "sqrt(0.005)": 0.005**0.5,
        "SQRT(0,005)": 0.005**0.5,
        "np.sqrt(2)/2": HALF_ROOT,
        "1/√2": HALF_ROOT,
        "√2/2": HALF_ROOT,
        r"\frac{1}{\sqrt{2}}": HALF_ROOT,
        "2√2": 8**0.5,
        "(0.1185737^2 + 0.0185737^2)/2": (0.1185737**2 + 0.0185737**2) / 2,
        "(0.3² + 0.4**2)": 0.25,
        "-2^2": -4,
        "2^3^2": 512,
        "2^-1": 0.5,
        "10⁻³": 0.001,
        "8/4/2": 1,
        "1 - 2 - 3": -4,
        "1 - -3": 4,
        "2(3 + 4)": 14,
        "2 · 3": 6,
        "0.5·3": 1.5,
        "2 x 3": 6,
        "1 - 39%": 0.61,
        "|1 - 3|": 2,
        "½": 0.5,
        "-1½": -1.5,
        "ln(exp(2))": 2,
        "log10(1000)": 3,
        "2π": math.tau,
        "1e6/(1e6 + 1 000)": 1000 / 1001,
    }.items(),
)
def test_calculation_gives_its_value_and_no_last_place(text, value):
    reading = read_number(text)
    assert reading == pytest.approx(value, rel=1e-14)
    assert reading.decimals is None


REFUSALS = {
    "could be 1234 or 1.234": ["1,234", "-1,234", "1,234.", "1,234/2", "x = 1,234", "1,234%"],
    "blank": ["", "  ", "\u200b"],
    "finite": ["nan", "inf", "-Infinity", "∞", "NA"],
    "zero": ["1/0", "1/(2-2)"],
    "separators": ["0.1.2", "1,23,4", "0,123,456", "1,234,56.7", "1.234.56", "0 123"],
    "too large": ["9^9^9", "1e999", "1e308*10", "1/(1e308*10)", "exp(1000)", "0e99999"],
    "too small": ["1e-99999"],
    "no real value": ["sqrt(-1)", "(-8)^0.5", "ln(0)"],
    "200 characters": ["1" * 201],
    "nested": ["-(" * 40 + "1" + ")" * 40, "√" * 150 + "2", "1^" * 90 + "1"],
    "cannot be read": ["seven", "__import__('os')", "1//2", "1₂", "5k", "--1", "1:2", "<0.5", "≠ 1", "\x00"],
    "stops short": ["1 +", "(1", "sqrt"],
    "more than one": ["1 2", "1 1/2", "(1, 2)", "0.5; 0.6", "10 % 3"],
    "several values": ["x = 1 or x = 2", "a = 1, b = 2", "x >= 1", "x != 1", "not = 1"],
    "exponent": ["7.2×10−3", "7.2×10 −3\u200b"],
    "two numbers": ["1 -1", "[1 -1]"],
    "±": ["±1", "0.5+-0.1", "0.5 +/- 0.1"],
    "repeating": ["0.(3)", "0,1(6)"],
    "decimal point or a product": ["2·5"],
    "denominator": ["1/2√2", "6/2(1+2)"],
    "base": ["log(10)"],
    "decimal digits": ["0x10"],
}


@pytest.mark.parametrize(("text", "cause"), [(t, key) for key, texts in REFUSALS.items() for t in texts])
def test_refusal_names_the_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_number(text)


VECTORS = {
    (1, -1): [
        *["(1, -1)", "[1 -1]", "1; -1", "1,-1", "c(1, -1)", "array([ 1., -1.])", "[ 1. -1.]", "{1, -1}"],
        *["⟨1, −1⟩", "<1, -1>", "(1, −1)ᵀ", "(1,-1)^T", "[1 -1]'", "np.array([1, -1]).T", "(1|-1)"],
        *["1\n-1\n", "1\r\n-1", "1\t-1", "[[ 1.]\n [-1.]]", "[[1], [-1]]", "[[1, -1]]", "[1]  1 -1"],
        *["     [,1]\n[1,]    1\n[2,]   -1", "（１，－１）", "1、-1", "(1 , -1)", "(1, -1,)", "(1, -1)."],
        *["w = (1, -1)", "(x, y) = (1, -1)", "β₁ = 1, β₂ = −1", "x=1 and y=-1", "v = w = (1, -1)"],
        *["-(-1, 1)", "(np.float64(1.0), np.float64(-1.0))", r"\begin{pmatrix}1\\-1\end{pmatrix}"],
        *["2 - 1, 1 - 2", "2 - 1 1 - 2", "(1, - 1)"],
    ],
    (1.5, -2.5): ["1,5; -2,5", "1,5 -2,5", "(1,5, -2,5)", "1,5\n-2,5", "1.5,-2.5", "0,5*(3; -5)"],
    (HALF_ROOT, -HALF_ROOT): [
        *["(1,-1)/sqrt(2)", "(1/sqrt(2), -1/sqrt(2))", "1/√2 -1/√2", "1/√2 (1, −1)ᵀ", "(1/√2)(1,-1)"],
        *["np.array([1, -1]) / np.sqrt(2)", "sqrt(0,5); -sqrt(0,5)", "c(1,-1)*2^-0.5", "(√2/2,-√2/2)"],
    ],
    (1, 234): ["1,234", "1 234", "1, 234"],
    (1234567, 2): ["1,234,567; 2", "(1 234 567, 2)"],
    (1, 2, 3): ["1,2,3", "1,2, 3", "1 2 3"],
    (1.5,): ["1,5", "[1.5]"],
}


@pytest.mark.parametrize(("text", "entries"), [(t, key) for key, texts in VECTORS.items() for t in texts])
def test_vector(text, entries):
    assert read_vector(text, len(entries)) == pytest.approx(entries, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "cause"),
    {
        "1": "needs 2 entries",
        "1 - 1": "needs 2 entries",
        "(1, 2, 3)": "needs 2 entries, and that has 3",
        "1,5,-2,5": "semicolons",
        "1 + (1, -1)": "needs 2",
        "(1, -1) + 1": "needs 2",
        "2/(1, -1)": "needs 2",
        "(1,5)*(1,2)": "needs 2",
        "1,234; 5": "Entry 1: 1,234 could be",
        "1 -1, 2": "Entry 1",
        "(1, x)": "Entry 2",
        "b2 = 1, b1 = -1": "out of order",
        "1e300*(1e300, 1)": "too large",
        "": "blank",
        "1, " * 100: "200 characters",
    }.items(),
)
def test_vector_refusal_names_the_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_vector(text, 2)


def test_entries_keep_their_last_place_unless_scaled():
    assert [entry.decimals for entry in read_vector("(0.50, 1/2, 3)", 3)] == [2, None, 0]
    assert [entry.decimals for entry in read_vector("(1, -1)/2", 2)] == [None, None]


def test_reading_survives_pickling():
    copy = pickle.loads(pickle.dumps(read_number("0.50")))
    assert (copy, copy.decimals) == (0.5, 2)


finite = st.floats(allow_nan=False, allow_infinity=False)


@seeded
@given(finite, st.sampled_from(["{!r}", "{:.17E}", "np.float64({!r})", "[1] {!r}", "λ ≈ {!r}.", "={!r}"]))
def test_any_float_reads_back_as_printed(value, form):
    assert read_number(form.format(value)) == value


@seeded
@given(
    units=st.integers(-(10**12), 10**12),
    places=st.integers(0, 8),
    marks=st.sampled_from([".", ",", ".,", ",.", ", ", ".'", ",\u202f", ".\u2009"]),
    zero=st.sampled_from("0０٠۰०"),
    minus=st.sampled_from("-−–"),
)
def test_any_locale_reads_back_or_is_called_ambiguous(units, places, marks, zero, minus):
    value = Decimal(units).scaleb(-places)
    digits = {ord("0") + digit: ord(zero) + digit for digit in range(10)}
    local = f"{value:,f}".translate({ord("."): marks[0], ord(","): marks[1:], ord("-"): minus})
    text = local.translate(digits)
    lone_mark_before_three_digits = 1000 <= abs(units) < 10**6 and local[-4] in ".,"
    if lone_mark_before_three_digits and local[-4] == ",":
        with pytest.raises(Unreadable, match="could be"):
            read_number(text)
    elif lone_mark_before_three_digits:
        assert read_number(text) == units / 1000  # a lone point is always a decimal point
    else:
        reading = read_number(text)
        assert (reading, reading.decimals) == (float(value), places)


@seeded
@given(
    st.lists(finite, min_size=2, max_size=5),
    st.sampled_from([", ", ",", "; ", " ", "\n", "\t"]),
    st.sampled_from(["{}", "({})", "[{}]", "c({})", "array([{}])", "w = ⟨{}⟩ᵀ"]),
)
def test_any_vector_reads_back(values, separator, form):
    assert read_vector(form.format(separator.join(map(repr, values))), len(values)) == tuple(values)


calculations = st.recursive(
    st.integers(1, 99).map(lambda n: (str(n), n)),
    lambda part: st.one_of(
        st.builds(lambda a, b: (f"({a[0]} + {b[0]})", a[1] + b[1]), part, part),
        st.builds(lambda a, b: (f"({a[0]})×({b[0]})", a[1] * b[1]), part, part),
        st.builds(lambda a, b: (f"{a[0]}÷({b[0]})", a[1] / b[1]), part, part),
        st.builds(lambda a: (f"√({a[0]})", math.sqrt(a[1])), part),
    ),
    max_leaves=6,
)


@seeded
@given(calculations)
def test_any_calculation_reads_as_its_value(calculation):
    text, value = calculation
    assert read_number(text) == pytest.approx(value, rel=1e-12)


pieces = st.sampled_from([*"0159.,;' \n()[]{}|+-*/^%=√²½·e\\", "sqrt", "000", "e308", "x=", r"\frac", "ᵀ"])


@settings(seeded, max_examples=600)
@given(st.text(max_size=220) | st.lists(pieces, max_size=12).map("".join), st.integers(1, 3))
def test_any_text_gives_finite_numbers_or_a_refusal(text, length):
    with suppress(Unreadable):
        assert math.isfinite(read_number(text))
    with suppress(Unreadable):
        assert [math.isfinite(entry) for entry in read_vector(text, length)] == [True] * length
