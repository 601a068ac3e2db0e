"""An edit changes a tolerance, and never what the code under test is given."""

import pytest
from test_fix_guards import CPP_HEAD, PYTEST, fixed, run
from test_fix_scope import write

HEAD = """from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose

X = np.array([1.2345678912, 2.3456789123])


def solve(x, tol=0):
    return x * (1 + 1e-15)


linear_solve = shortest_path = checkpointed = approx_inverse = near_pd = t_test = solve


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
    ],
)
def test_an_argument_that_is_computed_with_is_scaled_in_the_assertion(nearmiss, steps):
    source = (
        f"def check(x, tol):\n    {steps}\n    assert_allclose(got, x, rtol=tol)\n"
        "def test_a():\n    check(X, tol=2e-16)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "check(X, tol=2e-16)")


def test_an_argument_that_is_only_shown_is_edited_where_it_is_given(nearmiss):
    source = (
        "def check(x, tol):\n    text = 'within %g' % tol\n"
        "    assert_allclose(solve(x), x, rtol=tol, err_msg=text)\n"
        "def test_a():\n    check(X, tol=2e-16)\n"
    )
    assert turns_green_and_keeps(nearmiss, source, "check(X, tol=2e-15)")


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


def test_the_same_holds_for_members_and_rows_in_cpp(nearmiss):
    path = write(
        nearmiss,
        "a_test.cpp",
        CPP_HEAD + "struct Options { double tol; };\n"
        "double Solve(Options, double x) { return Off(x); }\n"
        "void Check(double x, double tol) {\n  Options options;\n  options.tol = tol;\n"
        "  EXPECT_NEAR(Solve(options, x), x, tol);\n}\n"
        "TEST(A, Member) { Check(1.2345678912, 2e-15); }\n"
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
