"""An edit weakens nothing but the tolerance: each fault that an assertion caught, it still does.

Each test is red by rounding. FAULT=1, 2, … then plants one fault after another in its values, and
the real framework must reject each, be the assertion edited or declined.
"""

import os
import subprocess
import sys

import pytest

PYTHON_HEAD = """import os
import unittest

import numpy as np
import pytest
from numpy.testing import assert_equal

FAULT = int(os.environ.get("FAULT", "0"))


def pick(*values):
    return values[FAULT]


"""
CPP_HEAD = """#include <gmock/gmock.h>

#include <cstdlib>
#include <limits>
#include <vector>

const int kFault = std::getenv("FAULT") ? std::atoi(std::getenv("FAULT")) : 0;
const double kHuge = 2 * std::numeric_limits<double>::max();
double Off(double x) { return x * (1 + 4e-15); }
"""
PYTEST = f"{sys.executable} -B -m pytest -v -p no:cacheprovider"


def run(folder, command, **variables):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | variables
    return subprocess.run(
        f"exec 2>&1; {command}",
        shell=True,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
    )


def fixed(nearmiss, command, *flags, **variables):
    red = run(nearmiss.folder, command, **variables)
    assert red.returncode == 1, red.stdout
    done = nearmiss("fix", "--write", *flags, "-", stdin=red.stdout.encode())
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("body", "faults", "is_edited"),
    [
        ("assert_equal(pick(0.1 + 0.2, [], [0.3, 0.3], 0.31), 0.3)", 3, True),
        ("assert_equal(pick([0.1 + 0.2, 0.3], 0.3), [0.3, 0.3])", 1, False),
        ("assert_equal([0.1 + 0.2, pick(-0.0, 0.0)], [0.3, -0.0])", 1, False),
        ("assert_equal((0.1 + 0.2, 'ok'), (0.3, 'ok'))", 0, False),
        (
            "unittest.TestCase().assertAlmostEqual(pick(1 + 4e-15, 1.01), 1, None, None, 1e-15)",
            1,
            True,
        ),
        (
            "for got, want in [(pick(1e-9, 0), 1e-9), (1e9 + 2e-6, 1e9)]:\n"
            "        assert got == pytest.approx(want, abs=1e-12)",
            1,
            True,
        ),
        (
            "for got, want in [(pick(1e-9, 0), 1e-9), (1e9 + 2e-6, 1e9)]:\n"
            "        unittest.TestCase().assertAlmostEqual(got, want, delta=1e-12)",
            1,
            False,
        ),
        (
            "for got, want in [(pick(1e-9, 0), 1e-9), (1e9 + 2e-6, 1e9)]:\n"
            "        assert abs(got - want) < 1e-12",
            1,
            False,
        ),
        (
            "for got, want in [(pick(1e-20, 0), 1e-20), (0.1 + 0.2, 0.3)]:\n"
            "        unittest.TestCase().assertEqual(got, want)",
            1,
            True,
        ),
        (
            "got, want = {'x': [0.1 + 0.2], 's': ['a']}, {'x': [0.3], 's': ['a']}\n"
            "    for key in want:\n"
            "        np.testing.assert_array_equal(got[key], want[key])",
            0,
            False,
        ),
        (
            "import pandas as pd\n"
            "    a = pd.DataFrame({'id': [10**6 + FAULT], 'x': np.float32([1.0000001])})\n"
            "    b = pd.DataFrame({'id': [10**6], 'x': np.float32([1])})\n"
            "    pd.testing.assert_frame_equal(a, b, check_exact=True)",
            1,
            False,
        ),
        (
            "import torch\n"
            "    a = (torch.tensor([1.00002, 3]), torch.tensor([10**6 + FAULT]))\n"
            "    torch.testing.assert_close(a, (torch.tensor([1.0, 3]), torch.tensor([10**6])))",
            1,
            False,
        ),
        (
            "import torch\n"
            "    x = torch.tensor(0.1, dtype=torch.float64, requires_grad=True)\n"
            "    assert x + 0.2 == x * 0 + 0.3",
            0,
            False,
        ),
    ],
)
def test_python(nearmiss, body, faults, is_edited):
    source = f"{PYTHON_HEAD}def test_it():\n    {body}\n"
    path = nearmiss.folder / "test_it.py"
    path.write_text(source)
    said = fixed(nearmiss, PYTEST, "--unclear")
    assert (path.read_text() != source) == is_edited, said
    if is_edited:
        assert run(nearmiss.folder, PYTEST).returncode == 0
        for fault in range(1, faults + 1):
            assert run(nearmiss.folder, PYTEST, FAULT=str(fault)).returncode == 1, fault


def test_gtest_loops(nearmiss, says):
    (nearmiss.folder / "t.cc").write_text(
        CPP_HEAD
        + """
TEST(Edited, ExactBesideAnInfinityThatAFaultMisses) {
  const double got[] = {Off(2000), 1}, want[] = {2000, kFault ? kHuge : 1};
  for (int i = 0; i < 2; ++i) EXPECT_DOUBLE_EQ(got[i], want[i]);
}
TEST(Edited, Unsigned) {
  for (const unsigned n : {3U, 3000U}) EXPECT_DOUBLE_EQ(Off(n) + kFault, n);
}
TEST(Edited, ExpectedValueHasAState) {
  const double got[] = {Off(1), Off(2) + kFault};
  double counter = 0;
  const auto next = [&] { return ++counter; };
  for (int i = 0; i < 2; ++i) EXPECT_DOUBLE_EQ(got[i], next());
}
TEST(Edited, AbsoluteBoundForManyMagnitudes) {
  const double got[] = {kFault ? 0 : 1e-9, Off(1e9)}, want[] = {1e-9, 1e9};
  for (int i = 0; i < 2; ++i) EXPECT_NEAR(got[i], want[i], 1e-12);
}
TEST(Declined, BothValuesHaveAState) {
  double a = 0, b = 0;
  const auto first = [&] { return Off(++a); };
  const auto second = [&] { return ++b; };
  for (int i = 0; i < 2; ++i) EXPECT_DOUBLE_EQ(first(), second());
}
TEST(Declined, Pointwise) {
  const std::vector<double> got{1e-4, Off(1e9)}, want{1e-4, 1e9};
  EXPECT_THAT(got, testing::Pointwise(testing::DoubleNear(1e-12), want));
}
"""
    )
    build = "g++ -std=c++17 t.cc -lgmock -lgtest_main -lgtest -pthread -o t"
    assert run(nearmiss.folder, build).returncode == 0
    said = fixed(nearmiss, "./t")
    assert "4 edits written" in said, said
    assert says(said)
    assert run(nearmiss.folder, build).returncode == 0
    assert run(nearmiss.folder, "./t --gtest_filter='Edited.*'").returncode == 0
    assert " 6 FAILED TESTS" in run(nearmiss.folder, "./t", FAULT="1").stdout


CARGO_LOG = """running 1 test
test sum ... FAILED

failures:

---- sum stdout ----
thread 'sum' panicked at src/lib.rs:3:5:
assertion `left == right` failed
  left: 0.30000000000000004
 right: 0.3

failures:
    sum

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
"""


@pytest.mark.parametrize(
    ("manifest", "is_edited"),
    [
        ("[dev-dependencies]\napprox.workspace = true", True),
        ("[dependencies.approx]\nversion = '0.5'", True),
        ("[dependencies]\napprox = { version = '0.5', optional = true }", False),
        ("[workspace.dependencies]\napprox = '0.5'", False),
        ("[build-dependencies]\napprox = '0.5'", False),
        ("[features]\napprox = []", False),
    ],
)
def test_a_crate_is_used_only_where_every_build_of_the_tests_has_it(nearmiss, manifest, is_edited):
    (nearmiss.folder / "src").mkdir()
    (nearmiss.folder / "src/lib.rs").write_text(
        "#[test]\nfn sum() {\n    assert_eq!(0.1 + 0.2, 0.3);\n}\n"
    )
    (nearmiss.folder / "Cargo.toml").write_text(f"[package]\nname = 'geo'\n{manifest}\n")
    assert ("approx::" in nearmiss("fix", "-", stdin=CARGO_LOG.encode()).stdout) == is_edited


@pytest.mark.parametrize(("compared_in", "is_edited"), [("FT", True), ("f32", False)])
def test_burns_setter_must_be_for_the_type_of_the_comparison(nearmiss, compared_in, is_edited):
    (nearmiss.folder / "src").mkdir()
    (nearmiss.folder / "src/lib.rs").write_text(
        "#[test]\nfn sum() {\n"
        f"    a.assert_approx_eq::<{compared_in}>(&b, Tolerance::rel_abs(1e-3, 1e-5));\n}}\n"
    )
    log = CARGO_LOG.replace("sum", "f16_ty::sum").replace(
        "assertion `left == right` failed\n  left: 0.30000000000000004\n right: 0.3",
        "Tensors are not approx eq:\n  => Position 0: 0.76367 != 0.7617\n"
        "     diff (rel = +2.58e-3, abs = +1.95e-3), tol (rel = +1.00e-3, abs = +1.00e-5)",
    )
    done = nearmiss("fix", "-", stdin=log.encode())
    assert ("set_half_precision_relative" in done.stdout) == is_edited, done.stderr
