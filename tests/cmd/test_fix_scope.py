"""An edit for a port holds for the job, the dtype and the test that need it."""

import pytest
from test_fix_guards import PYTEST, fixed, run

PORTED = """import os

import numpy as np

DTYPE = np.dtype(os.environ.get("DT", "float64"))


def test_sum():
    total = np.full(1000, 0.1, DTYPE).cumsum()[-1:] * (1 + float(os.environ.get("BUG", "0")))
    np.testing.assert_allclose(total, 100, rtol=1e-12)
"""
FIXTURES = """import numpy as np
import pytest


@pytest.fixture(params=[np.float32, np.float64])
def dtype(request):
    return request.param


@pytest.fixture
def limit(dtype):
    return {np.float32: 1e-6, np.float64: 1e-13}[dtype]
"""
USER = """

def test_{name}(dtype, limit):
    np.testing.assert_allclose(np.full({terms}, 0.1, dtype).cumsum()[-1:], {terms} / 10, rtol=limit)
"""


def write(nearmiss, name, text):
    path = nearmiss.folder / name
    path.write_text(text)
    return path


def test_a_leap_is_declined_while_another_job_passes_and_made_with_a_condition(nearmiss):
    path = write(nearmiss, "test_a.py", PORTED)
    for name in ("float32", "float64"):
        write(nearmiss, f"{name}.log", run(nearmiss.folder, PYTEST, DT=name).stdout)
    logs = ["--platform", "a", "float64.log", "--platform", "b", "float32.log"]
    assert "--when" in nearmiss("fix", "--write", *logs).stderr
    assert path.read_text() == PORTED

    for _ in range(2):
        nearmiss("fix", "--write", "--when", "DTYPE == np.float32", *logs)
        assert "rtol=2e-5 if DTYPE == np.float32 else 1e-12)" in path.read_text()
    assert run(nearmiss.folder, PYTEST, DT="float32").returncode == 0
    assert run(nearmiss.folder, PYTEST, DT="float64", BUG="1e-9").returncode == 1


def test_a_small_step_says_that_it_reaches_the_other_job(nearmiss, says):
    write(nearmiss, "test_a.py", PORTED.replace("1e-12", "5e-6"))
    for name in ("float32", "float64"):
        write(nearmiss, f"{name}.log", run(nearmiss.folder, PYTEST, DT=name).stdout)
    done = nearmiss("fix", "--platform", "a", "float64.log", "--platform", "b", "float32.log")
    assert says(done.stderr)


def test_a_condition_that_is_written_already_is_not_written_again(nearmiss):
    condition = "DTYPE == np.float32"
    path = write(nearmiss, "test_a.py", PORTED.replace("1e-12", f"1e-6 if {condition} else 1e-12"))
    fixed(nearmiss, PYTEST, "--when", condition, DT="float32")
    assert f"rtol=2e-5 if {condition} else 1e-12)" in path.read_text()


def test_the_standard_modules_of_a_condition_are_imported_and_other_names_are_not(nearmiss, says):
    path = write(nearmiss, "test_a.py", PORTED)
    said = fixed(nearmiss, PYTEST, "--when", "ON_GPU", DT="float32")
    assert says(said)
    assert "ON_GPU" in said
    fixed(nearmiss, PYTEST, "--when", "sys.platform == 'linux'", DT="float32")
    assert path.read_text().startswith("import os\nimport sys\n")
    assert run(nearmiss.folder, PYTEST, DT="float32").returncode == 0


def test_an_exact_comparison_stays_exact_for_other_jobs(nearmiss):
    path = write(
        nearmiss, "test_a.py", "import os\n\n\ndef test_a():\n    assert 0.1 + 0.2 == 0.3\n"
    )
    fixed(nearmiss, PYTEST, "--when", "'NEW' in os.environ")
    assert "rel=5e-16 if 'NEW' in os.environ else 0, abs=0" in " ".join(path.read_text().split())
    assert run(nearmiss.folder, PYTEST, NEW="1").returncode == 0
    assert run(nearmiss.folder, PYTEST).returncode == 1


def test_a_fixture_of_one_test_is_edited_where_it_stands(nearmiss):
    path = write(nearmiss, "test_a.py", FIXTURES + USER.format(name="long", terms=1000))
    fixed(nearmiss, PYTEST)
    assert "{np.float32: 2e-5, np.float64: 1e-13}" in path.read_text()
    assert run(nearmiss.folder, PYTEST).returncode == 0


@pytest.mark.parametrize("home", ["test_a.py", "conftest.py"])
def test_a_fixture_that_others_may_use_is_overridden_for_the_failing_dtype(nearmiss, home):
    tests = USER.format(name="long", terms=1000)
    if home == "conftest.py":
        write(nearmiss, home, FIXTURES)
        path = write(nearmiss, "test_a.py", "import numpy as np\n" + tests)
    else:
        path = write(nearmiss, home, FIXTURES + tests + USER.format(name="short", terms=2))
    fixed(nearmiss, PYTEST)
    assert (nearmiss.folder / home).read_text().startswith(FIXTURES)
    assert "20 * limit if dtype == np.float32 else limit" in path.read_text()
    assert run(nearmiss.folder, PYTEST).returncode == 0


def test_siblings_get_one_figure(nearmiss):
    path = write(
        nearmiss,
        "t.cc",
        """#include <gtest/gtest.h>
constexpr double kLimit = 2e-16;
TEST(A, Passes) { EXPECT_NEAR(0.7, 0.7, kLimit); }
TEST(A, Fails) {
  EXPECT_NEAR(0.7 + 3e-15, 0.7, kLimit);
  EXPECT_NEAR(0.6 + 7e-16, 0.6, kLimit);
  EXPECT_NEAR(0.8 + 1.5e-14, 0.8, kLimit);
}
""",
    )
    fixed(nearmiss, "g++ t.cc -lgtest_main -lgtest -pthread -o t && ./t")
    assert path.read_text().count("100 * kLimit") == 3


def test_each_row_of_a_long_table_gets_its_own_edit(nearmiss):
    rows = "".join(
        f"    pytest.param({n + 0.5}, 1e-16, id='row-{n}'),\n"
        if n % 2
        else f"    ({n + 0.5}, 1e-16),\n"
        for n in range(40)
    )
    path = write(
        nearmiss,
        "test_a.py",
        f"import pytest\n\n\n@pytest.mark.parametrize('x, limit', [\n{rows}])\n"
        "def test_a(x, limit):\n"
        "    assert x * (1 + 1e-15 * (x in (7.5, 30.5))) == pytest.approx(x, rel=limit, abs=0)\n",
    )
    fixed(nearmiss, PYTEST)
    edited = [line for line in path.read_text().splitlines() if "2e-15" in line]
    assert edited == ["    pytest.param(7.5, 2e-15, id='row-7'),", "    (30.5, 2e-15),"]


def test_siblings_of_different_rounds_get_one_figure_too(nearmiss):
    asserts = "".join(
        f"    assert_allclose(0.7 + {error}, 0.7, rtol=LIMIT)\n" for error in (5e-16, 9e-15, 2e-15)
    )
    path = write(
        nearmiss,
        "test_a.py",
        "from numpy.testing import assert_allclose\nLIMIT = 2e-16\n"
        f"def test_a():\n{asserts}def test_b():\n    assert_allclose(1.0, 1.0, rtol=LIMIT)\n",
    )
    done = nearmiss("fix", "--write", "--rerun", PYTEST)
    assert path.read_text().count("100 * LIMIT") == done.stderr.count("100x looser") == 3


def test_each_subtest_gets_the_branch_of_its_own_dtype(nearmiss):
    path = write(
        nearmiss,
        "test_a.py",
        "import unittest\nimport numpy as np\nclass T(unittest.TestCase):\n    def test_a(self):\n"
        "        for dtype in ('float32', 'float64'):\n"
        "            with self.subTest(dtype=dtype):\n"
        "                total = np.full(100, 0.1, dtype).cumsum()[-1:]\n"
        "                np.testing.assert_allclose(total, 10, rtol=1e-15)\n",
    )
    fixed(nearmiss, PYTEST.split(" -m ")[0] + " -m unittest")
    assert "rtol=5e-7 if dtype == 'float32' else 5e-15" in path.read_text()


@pytest.mark.parametrize("flags", [[], ["--dtype", "f64"]])
def test_jobs_of_one_machine_are_told_apart_without_labels(nearmiss, flags):
    write(nearmiss, "test_a.py", PORTED)
    for name in ("float32", "float64"):
        write(nearmiss, f"{name}.log", run(nearmiss.folder, PYTEST, DT=name).stdout)
    done = nearmiss("fix", *flags, "float64.log", *[*flags[:1], "f32"] * bool(flags), "float32.log")
    assert (done.stdout, "another job passes" in done.stderr) == ("", True)


@pytest.mark.parametrize("condition", ["DTYPE = np.float32", "DTYPE ==", "DTYPE == np.float16"])
def test_a_condition_that_is_malformed_or_false_leaves_no_edit(nearmiss, condition):
    path = write(nearmiss, "test_a.py", PORTED)
    done = nearmiss("fix", "--write", "--when", condition, "--rerun", f"DT=float32 {PYTEST}")
    assert "condition" in done.stderr
    assert path.read_text() == PORTED


@pytest.mark.parametrize(
    ("condition", "is_edited"),
    [
        ("x.dtype == np.float32", True),
        ("x.dtype.itemsize < max(5, abs(-6))", True),
        ("device.type == 'cuda'", False),
        ("device.allow_tf32", False),
        ("device.is_bf16_supported", False),
        ("float(np.pi) > 3", False),
        ("np.dtype(np.intp).itemsize == 8", False),
        ("device.machine == 'x64'", False),
    ],
)
def test_only_a_condition_on_the_dtype_tells_dtypes_apart(nearmiss, condition, is_edited):
    source = (
        "import numpy as np, pytest\n"
        "class device: type, allow_tf32, machine, is_bf16_supported = 'cuda', 1, 'x64', 1\n"
        "@pytest.mark.parametrize('x', [np.float32([1.2345678, 2.3456789]),\n"
        "    np.float64([1.2345678912, 2.3456789123])], ids=['float32', 'float64'])\n"
        "def test_a(x):\n    np.testing.assert_allclose(np.nextafter(x, 9), x, rtol=1e-12)\n"
    )
    path = write(nearmiss, "test_a.py", source)
    fixed(nearmiss, PYTEST, "--when", condition)
    assert (path.read_text() != source) == is_edited


def test_a_description_cites_the_case_that_needs_most(nearmiss):
    write(
        nearmiss,
        "test_a.py",
        "import numpy as np, pytest\n"
        "@pytest.mark.parametrize('ulps', [2, 9, 3])\n"
        "def test_a(ulps):\n    x = np.array([1.2345678912, 1.3456789123])\n"
        "    np.testing.assert_allclose(x + ulps * 2.0**-52, x, rtol=2e-16)\n",
    )
    log = run(nearmiss.folder, PYTEST).stdout
    assert "test_a[9]" in nearmiss("fix", "-f", "md", "-", stdin=log.encode()).stdout


@pytest.mark.parametrize(
    "body",
    [
        "if normalize:\n        assert_allclose(got, x, rtol=1e-12)",
        "assert_allclose(got, x, rtol=LIMITS['a'])",
        "tol = 1e-12 if x.ndim == 1 else 1e-10\n    assert_allclose(got, x, rtol=tol)",
    ],
)
def test_a_branch_that_is_not_about_types_does_not_tell_them_apart(nearmiss, body):
    source = (
        "import numpy as np, pytest\nfrom numpy.testing import assert_allclose\n"
        "LIMITS = {'a': 1e-12, 'b': 1e-9}\n"
        "@pytest.mark.parametrize('x', [np.float32([1.2345678, 2.3456789]),\n"
        "    np.float64([1.2345678912, 2.3456789123])], ids=['float32', 'float64'])\n"
        f"def test_a(x, normalize=True):\n    got = np.nextafter(x, 9)\n    {body}\n"
    )
    path = write(nearmiss, "test_a.py", source)
    assert "several dtypes" in fixed(nearmiss, PYTEST)
    assert path.read_text() == source


@pytest.mark.parametrize(
    ("others", "edit"),
    [
        ("np.int32, np.int64", "rtol=2e-7 if own == np.float32 else 1e-12"),
        ("np.float32, np.float64", "rtol=1e-12"),
    ],
)
def test_the_wrong_one_of_two_dtype_parameters_loosens_no_other_type(nearmiss, others, edit):
    path = write(
        nearmiss,
        "test_a.py",
        "import numpy as np, pytest\n"
        f"@pytest.mark.parametrize('other', [{others}])\n"
        "@pytest.mark.parametrize('own', [np.float32, np.float64])\n"
        "def test_a(other, own):\n    x = np.array([1.2345678912, 2.3456789123], own)\n"
        "    np.testing.assert_allclose(np.nextafter(x, 9), x, rtol=1e-12)\n",
    )
    fixed(nearmiss, PYTEST)
    assert edit in path.read_text()
