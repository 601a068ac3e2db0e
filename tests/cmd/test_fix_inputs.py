"""An edit changes a tolerance, and never what the code under test is given."""

import pytest
from test_fix_guards import CPP_HEAD, PYTEST, fixed, run
from test_fix_scope import write

HEAD = """from collections import namedtuple
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose

X = np.array([1.2345678912, 2.3456789123])


def solve(x, tol=0):
    return x * (1 + 1e-15)


linear_solve = shortest_path = checkpointed = approx_inverse = near_pd = t_test = solve


def check_settings(x, limit):
    return solve(x, limit)


def check_options(x, **options):
    return solve(x, **options)


def assert_close_to_x(got, limit):
    assert_allclose(got, X, rtol=limit)


def check_again(limit, times):
    if times:
        check_again(limit, times - 1)


class Solver:
    run = staticmethod(solve)


"""


def turns_green_and_keeps(nearmiss, source, kept):
    path = write(nearmiss, "test_a.py", HEAD + source)
    fixed(nearmiss, PYTEST)
    return kept in path.read_text() and run(nearmiss.folder, PYTEST).returncode == 0


@pytest.mark.parametrize(
    "steps",
    [
        "got = solve(x, tol=tol)",
        "got = linear_solve(x, tol=tol)",
        "got = shortest_path(x, tol=tol)",
        "got = checkpointed(x, tol=tol)",
        "got = approx_inverse(x, tol=tol)",
        "got = near_pd(x, tol=tol)",
        "got = t_test(x, tol=tol)",
        "solver = Solver()\n    solver.tol = tol\n    got = solver.run(x)",
        "options = dict(tol=tol)\n    got = solve(x, **options)",
        "inner = tol / 10\n    got = solve(x, inner)",
        "got = x[x > tol] * (1 + 1e-15)",
        "got = solve(x)\n    got[got < tol] = 0",
        "got = solve(x)\n    while got[0] < tol:\n        got *= 2",
        "got = solve(x)\n    for one in x:\n        if one < tol:\n            break",
        "got = solve(x)\n    check_options(x, tol=tol)",
        "got = solve(x)\n    x = x + tol / 100",
        "got = solve(x)\n    check_settings(x, tol)",
    ],
)
def test_an_argument_that_is_computed_with_is_scaled_in_the_assertion(nearmiss, steps):
    source = (
        f"def check(x, tol):\n    {steps}\n    assert_allclose(got, x, rtol=tol)\n"
        "def test_a():\n    check(X, tol=2e-16)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "check(X, tol=2e-16)")


@pytest.mark.parametrize(
    "other_use",
    [
        "text = 'within %g' % tol\n    assert_allclose(x, x, err_msg=text)",
        "__import__('logging').debug('within %g', tol)",
        "assert_close_to_x(x, tol)",
        "bad = abs(x - x) > tol\n    assert not bad.any()",
        "if abs(x[0] - x[0]) > tol:\n        print(x)",
        "check_again(tol, 3)",
        "assert x[0] - tol <= x[0] <= x[0] + tol",
        "if abs(x[0] - x[0]) > tol:\n        raise AssertionError",
    ],
)
def test_an_argument_that_is_only_shown_or_checked_by_is_edited_at_the_call(nearmiss, other_use):
    source = (
        f"def check(x, tol):\n    assert_allclose(solve(x), x, rtol=tol)\n    {other_use}\n"
        "def test_a():\n    check(X, tol=2e-16)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "check(X, tol=2e-15)")


@pytest.mark.parametrize("name", ["nulp", "errtol", "tolfac", "eps_factor"])
def test_a_multiple_that_is_named_like_a_tolerance_is_edited_at_the_call(nearmiss, name):
    source = (
        f"def check(x, {name}):\n    assert_allclose(solve(x), x, rtol={name} * 1e-16)\n"
        f"def test_a():\n    check(X, {name}=2)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, f"{name}=20)")


@pytest.mark.parametrize("count", ["n_steps", "reps"])
def test_a_count_that_scales_a_tolerance_is_not_taken_for_it(nearmiss, count):
    source = (
        f"def check(x, {count}):\n    assert_allclose(solve(x), x, rtol={count} * 1e-16)\n"
        f"def test_a():\n    check(X, {count}=2)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, f"{count}=2)")


@pytest.mark.parametrize(
    ("assertion", "call"),
    [
        ("assert_allclose(x * np.float32(1 + 3e-7), x)", "check(X.astype('f'), 0, eps=1e-7)"),
        (
            "np.testing.assert_array_almost_equal(np.nextafter(x, 900), x)",
            "check(50 * X.astype('f'), 0, 6)",
        ),
    ],
)
def test_an_argument_that_happens_to_equal_a_default_is_left_alone(nearmiss, assertion, call):
    source = f"def check(x, seed, eps):\n    {assertion}\ndef test_a():\n    {call}\n"
    assert turns_green_and_keeps(nearmiss, source, call)


def test_a_rows_input_is_not_taken_for_the_tolerance_that_it_leaves_out(nearmiss):
    source = (
        "@dataclass\nclass Case:\n    x: float\n    tol: float = 1e-16\n"
        "@pytest.mark.parametrize('case', [Case(1e-16), Case(0.5, 1e-9)])\n"
        "def test_a(case):\n    want = np.expm1(case.x) * X\n"
        "    assert_allclose(solve(want), want, rtol=case.tol)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "[Case(1e-16), Case(0.5, 1e-9)]")


@pytest.mark.parametrize(
    ("record", "row"),
    [
        ("Case = namedtuple('Case', 'x tol', defaults=[1e-16])", "Case(1e-16)"),
        (
            "class Case:\n    def __init__(self, x, tol=1e-16):\n"
            "        self.x = x\n        self.tol = tol",
            "Case(1e-16)",
        ),
        (
            "@dataclass\nclass Base:\n    x: float\n"
            "@dataclass\nclass Case(Base):\n    tol: float = 1e-16",
            "Case(1e-16)",
        ),
        (
            "class Case:\n    def __init__(self, tol):\n"
            "        self.tol = tol\n        self.x = solve(1, tol)",
            "Case(tol=1e-16)",
        ),
        (
            "@dataclass\nclass Case:\n    tol: float\n"
            "    @property\n    def x(self):\n        return solve(1, self.tol)",
            "Case(1e-16)",
        ),
    ],
)
def test_an_argument_that_may_be_a_constructors_input_is_left_alone(nearmiss, record, row):
    source = (
        f"{record}\n@pytest.mark.parametrize('case', [{row}])\n"
        "def test_a(case):\n    assert_allclose(solve(X), X, rtol=case.tol)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, f"[{row}]")


@pytest.mark.parametrize(
    "record",
    [
        "Case = namedtuple('Case', ['x', 'tol'])",
        "class Case:\n    def __init__(self, x, tol):\n        self.x = x\n        self.tol = tol",
    ],
)
def test_a_plain_records_field_is_edited_in_its_row(nearmiss, record):
    source = (
        f"{record}\n@pytest.mark.parametrize('case', [Case(2e-16, 2e-16)])\n"
        "def test_a(case):\n    assert_allclose(solve(X), X, rtol=case.tol)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "[Case(2e-16, 2e-15)]")


@pytest.mark.parametrize(
    ("parameter", "value"), [("tol", "tol"), ("request", "request.getfixturevalue('tol')")]
)
def test_a_row_that_a_fixture_computes_with_is_left_alone(nearmiss, parameter, value):
    source = (
        f"@pytest.fixture\ndef got({parameter}):\n    return solve(X, {value})\n"
        "@pytest.mark.parametrize('tol', [2e-16])\n"
        "def test_a(got, tol):\n    assert_allclose(got, X, rtol=tol)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "[2e-16]")


@pytest.mark.parametrize(
    "later",
    [
        "assert_allclose(np.expm1(2e-16), tol)",
        "assert np.expm1(tol) * 2 < 1e-15",
        "assert 2 * tol == 4e-16",
        "__import__('unittest').TestCase().assertGreater(1e-15, tol)",
    ],
)
def test_a_variable_that_a_later_check_compares_is_left_alone(nearmiss, later):
    source = (
        f"def test_a():\n    tol = 2e-16\n    assert_allclose(solve(X), X, rtol=tol)\n    {later}\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "tol = 2e-16")


@pytest.mark.parametrize(
    ("other", "override"), [("1e-2", "max(tol, 2e-15)"), ("1e-30", "10 * tol"), ("0", "10 * tol")]
)
def test_an_override_for_one_row_moves_the_others_least(nearmiss, other, override):
    source = (
        f"@pytest.mark.parametrize('name, tol', [('off', 2e-16), ('exact', {other})])\n"
        "def test_a(name, tol):\n    got = solve(X, tol) if name == 'off' else X\n"
        "    assert_allclose(got, X, rtol=tol)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, f"rtol={override})")


def test_an_override_for_one_solver_does_not_raise_a_tighter_ones_figure_to_it(nearmiss):
    source = (
        "class Fit:\n    def __init__(self, tol):\n        self.tol = tol\n"
        "    def run(self):\n        return solve(X) if self.tol > 1e-20 else X\n"
        "@pytest.mark.parametrize('fit', [Fit(2e-16), Fit(1e-30)])\n"
        "def test_a(fit):\n    assert_allclose(fit.run(), X, rtol=fit.tol)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "rtol=10 * fit.tol)")


def test_a_large_step_for_one_row_is_declined_beside_a_tighter_one(nearmiss):
    source = HEAD + (
        "@pytest.mark.parametrize('name, tol', [('off', 1e-18), ('exact', 1e-30)])\n"
        "def test_a(name, tol):\n    got = solve(X, tol) if name == 'off' else X\n"
        "    assert_allclose(got, X, rtol=tol)\n"
    )
    path = write(nearmiss, "test_a.py", source)
    assert "1 declined" in fixed(nearmiss, PYTEST) and path.read_text() == source


def test_an_attribute_that_another_test_reads_by_its_name_is_left_alone(nearmiss):
    source = (
        "class TestA:\n    rtol = 2e-16\n"
        "    def test_a(self):\n        assert_allclose(solve(X), X, rtol=self.rtol)\n"
        "    def test_b(self):\n        assert_allclose(X, X, rtol=getattr(self, 'rtol', 0))\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "rtol = 2e-16")


def test_the_same_holds_for_members_and_rows_in_cpp(nearmiss):
    path = write(
        nearmiss,
        "a_test.cpp",
        CPP_HEAD + "struct Options { double tol; };\n"
        "double Solve(Options, double x) { return Off(x); }\n"
        "void Check(double x, double tol) {\n  Options options;\n  options.tol = tol;\n"
        "  EXPECT_NEAR(Solve(options, x), x, tol);\n}\n"
        "TEST(A, Member) { Check(1.2345678912, 2e-15); }\n"
        "void Braced(double x, double limit) {\n  Options options{limit};\n"
        "  EXPECT_NEAR(Solve(options, x), x, limit);\n}\n"
        "TEST(A, Braces) { Braced(1.2345678912, 3e-15); }\n"
        "struct Base : testing::TestWithParam<double> {\n"
        "  void SetUp() override { got = Solve({GetParam()}, 1.25); }\n  double got;\n};\n"
        "class Q : public Base {};\n"
        "TEST_P(Q, Setting) { EXPECT_NEAR(got, 1.25, GetParam()); }\n"
        "INSTANTIATE_TEST_SUITE_P(All, Q, testing::Values(4e-15));\n"
        "struct Case { double x, want; double tol = 1e-15; };\n"
        "class P : public testing::TestWithParam<Case> {};\n"
        "TEST_P(P, Row) { EXPECT_NEAR(Off(1 + GetParam().x), GetParam().want, GetParam().tol); }\n"
        "INSTANTIATE_TEST_SUITE_P(All, P, testing::Values(Case{1e-15, 1.0}, Case{0, 1, 1e-9}));\n",
    )
    said = fixed(nearmiss, "g++ a_test.cpp -o a -lgtest -lgtest_main -pthread && ./a")
    assert "has changed" not in said
    assert "* tol);" in path.read_text()
    assert "Check(1.2345678912, 2e-15)" in path.read_text()
    assert "Case{1e-15, 1.0}" in path.read_text()
    assert "Braced(1.2345678912, 3e-15)" in path.read_text() and "* limit);" in path.read_text()
    assert "Values(4e-15)" in path.read_text() and "* GetParam());" in path.read_text()
