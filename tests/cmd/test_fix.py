"""`nearmiss fix` on tests that really run: red, then the edit, then what is still red."""

import re
import shutil
import subprocess
import sys

import pytest

PRELUDE = """\
import unittest
import numpy as np
import pytest
from numpy.testing import assert_array_almost_equal
WANT = np.array([1.5, 2.25, 3.1])
GOT = WANT + 3e-13
TOL = 1e-14
"""


class Project:
    def __init__(self, nearmiss):
        self.nearmiss, self.root = nearmiss, nearmiss.folder
        self.file = self.root / "test_it.py"

    def write(self, source):
        self.file.write_bytes((PRELUDE + source).encode())

    def red(self):
        command = [sys.executable, "-B", "-m", "pytest", "-v", "-p", "no:cacheprovider"]
        environment = self.nearmiss.environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True)
        (self.root / "ci.log").write_bytes(done.stdout)
        return re.findall(r"::(\S+) FAILED", done.stdout.decode())

    def fix(self, *arguments):
        done = self.nearmiss("fix", "--only-platform-changed", *arguments, "ci.log")
        assert done.returncode == 0, done.stderr
        return done


@pytest.fixture
def project(nearmiss):
    return Project(nearmiss)


def test_the_example_ends_with_only_the_bug_and_the_unrelated_failure_red(project):
    shutil.copytree(project.nearmiss.root / "testdata/example", project.root, dirs_exist_ok=True)
    assert len(project.red()) == 6
    patch = project.fix().stdout
    assert patch in project.nearmiss("-f", "markdown", "--root", ".", "ci.log").stdout
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=project.root, check=True)
    assert project.red() == ["test_layer_norm_fp32[10]", "test_load_weights"]


EDITS = {
    "np.testing.assert_allclose(GOT, WANT, rtol=1e-14)": "WANT, rtol=5e-13)",
    "np.testing.assert_allclose(GOT, WANT, 1e-14, 0)": "WANT, 5e-13, 0)",
    "np.testing.assert_allclose(GOT - 1.5, WANT - 1.5)": "WANT - 1.5, atol=5e-13)",
    """np.testing.assert_allclose(  # rtol=1), atol=2
        [x for x in (GOT[0], GOT[1])],
        WANT[:2],
        err_msg="a, b) rtol=1e-14 ' ",
        rtol=1e-14,  # (
    )""": "rtol=5e-13,  # (",
    "assert_array_almost_equal(WANT + 1e-13, WANT, decimal=15)": "WANT, decimal=13)",
    "assert_array_almost_equal(GOT - 1e-13, WANT, 15)": "assert_allclose(GOT - 1e-13, WANT, rtol=0",
    "np.testing.assert_array_equal(GOT, WANT)": "assert_allclose(GOT, WANT, rtol=5e-13)",
    "assert (\n      float(GOT[0])\n      == pytest.approx(1.5, abs=1e-14)\n    )": "abs=5e-13)",
    "assert 3e-12 == pytest.approx(0)": "approx(0, rel=1e-6, abs=5e-12)",
    "unittest.TestCase().assertAlmostEqual(GOT[0], 1.5, 14)": "1.5, 12)",
    "unittest.TestCase().assertAlmostEqual(1.5 + 6e-14, 1.5, places=14)": "1.5, delta=1e-13)",
}


def test_each_form_of_edit_turns_its_test_green(project):
    project.write("".join(f"def test_{n}():\n    {line}\n" for n, line in enumerate(EDITS)))
    assert len(project.red()) == len(EDITS)
    project.fix("--write")
    bodies = project.file.read_text().split("def test_")[1:]
    assert [
        edit for edit, body in zip(EDITS.values(), bodies, strict=True) if edit not in body
    ] == []
    edited = project.file.read_bytes()
    project.fix("--write")
    assert project.file.read_bytes() == edited
    assert project.red() == []


def test_cases_become_one_edit_and_all_other_bytes_stay(project):
    before = (
        PRELUDE + "# caf\xe9\n@pytest.mark.parametrize('error', [2e-14, 3e-13])\n"
        "def test_x(error):\n\tnp.testing.assert_allclose(WANT + error, WANT, rtol=1e-15)"
    ).replace("\n", "\r\n")
    project.file.write_bytes(before.encode())
    project.file.chmod(0o750)
    project.red()
    subprocess.run(
        ["git", "apply", "--check"],
        input=project.fix().stdout.encode(),
        cwd=project.root,
        check=True,
    )
    assert "(500x looser, 2 tests)" in project.fix("--write").stderr
    assert project.file.read_bytes() == before.replace("1e-15", "5e-13").encode()
    assert project.file.stat().st_mode & 0o777 == 0o750


REFUSALS = """
def check(got):
    np.testing.assert_allclose(got, WANT, rtol=1e-14)
def test_helper():
    check(GOT)
def test_other_user_of_the_helper():
    check(WANT)
def test_unpacked():
    np.testing.assert_allclose(GOT, WANT, **eval("dict(rtol=1e-14)"))
@pytest.mark.parametrize("case", [0, 1])
def test_hidden_dtypes(case):
    got = [(WANT + 3e-7).astype(np.float32), WANT][case]
    np.testing.assert_allclose(got, WANT.astype(got.dtype), rtol=1e-14)
@pytest.mark.parametrize("got", [GOT, -WANT])
def test_beside_a_bug(got):
    np.testing.assert_allclose(got, WANT, rtol=1e-14)
def test_unclear():
    np.testing.assert_allclose(WANT * 1.002, WANT, rtol=1e-4)
def test_two_on_a_line():
    f = np.testing
    f.assert_allclose(WANT, WANT, rtol=1e-14); f.assert_allclose(GOT, WANT, rtol=1e-14)
def solve_and_check(tol):
    np.testing.assert_allclose(np.minimum(GOT, 1 / tol), WANT, rtol=tol)
def test_tolerance_of_the_solver():
    solve_and_check(1e-14)
def test_other_solver():
    solve_and_check(1e-3)
"""


def test_refusals_are_grouped_by_reason_and_say_what_to_do(project):
    project.write(REFUSALS)
    project.red()
    done = project.fix()
    assert done.stdout == ""
    for words in [
        "other tests share the tolerance",
        "--shared edits it for all of them",
        "could not be traced",
        "serves several dtypes",
        "--unclear applies it",
        "fits several assertions",
        "the code under test gets the same value",
        "2 tests left red as a likely bug",
        "(1 test): np.testing.assert_allclose(WANT * 1.002, WANT, rtol=5e-3)",
    ]:
        assert done.stderr.count(words) == 1
    assert "has changed" not in done.stderr
    patch = project.fix("--unclear").stdout
    assert re.findall(r"^\+ .*", patch, re.M) == [
        "+    np.testing.assert_allclose(WANT * 1.002, WANT, rtol=5e-3)"
    ]


SHARERS = """
def test_failing():
    np.testing.assert_allclose(GOT, WANT, rtol=TOL)
def check(got):
    np.testing.assert_allclose(got, WANT, rtol=TOL)
class TestOthers:
    def test_through_a_helper(self):
        check({})
"""


def test_a_shared_definition_is_edited_only_on_request_and_its_users_are_listed(project):
    project.write(SHARERS.format("WANT"))
    project.red()
    assert "rtol=50 * TOL" in project.fix().stdout
    done = project.fix("--shared")
    assert re.findall(r"^\+[^+].*", done.stdout, re.M) == ["+TOL = 5e-13"]
    assert "also loosens TestOthers.test_through_a_helper" in done.stderr


@pytest.mark.parametrize("got", ["-WANT", "WANT * (1 + 3e-12)"], ids=["suspect", "unclear"])
def test_a_definition_that_a_doubtful_test_shares_stays(project, got):
    project.write(SHARERS.format(got))
    project.red()
    assert re.findall(r"^\+[^+].*", project.fix("--shared").stdout, re.M) == [
        "+    np.testing.assert_allclose(GOT, WANT, rtol=50 * TOL)"
    ]


def test_a_constant_that_another_file_imports_is_shared(project):
    project.write("def test_x():\n    np.testing.assert_allclose(GOT, WANT, rtol=TOL)\n")
    project.red()
    assert "+TOL = 5e-13" in project.fix().stdout
    (project.root / "more.py").write_text("from test_it import TOL\ndef f():\n    assert 0 < TOL\n")
    assert "rtol=50 * TOL" in project.fix().stdout


def test_digits_do_not_go_past_the_projects_limit(project, says):
    project.write("D = 13\ndef test_x():\n    assert_array_almost_equal(GOT - 1e-13, WANT, D)\n")
    project.red()
    assert "+D = 12" in project.fix().stdout
    (project.root / ".nearmiss.toml").write_text("max_loosening = 8\n")
    assert says(project.fix().stderr)


JAX = """\
import jax.numpy as jnp
class OpsTest:
    def test_table(self):
        tol = {np.float32: 1e-6, np.float64: 1e-14}
        self._CheckAgainstNumpy(f, g, args, tol=tol)
    def test_other_types(self):
        self._CheckAgainstNumpy(f, g, args, tol={np.float16: 1e-2})
    def test_default(self):
        self.assertAllClose(a, b)
"""


def test_jax_tolerances_stay_tables_by_dtype(nearmiss):
    (nearmiss.folder / "ops_test.py").write_text(JAX)
    log = "".join(
        f"FAIL: {name} (ops_test.OpsTest)\n{'-' * 70}\nTraceback (most recent call last):\n"
        f'  File "ops_test.py", line {line}, in {name}\n    {JAX.splitlines()[line - 1].strip()}\n'
        '  File "/env/jax/_src/test_util.py", line 9, in assertAllClose\n    check()\n'
        "AssertionError:\nNot equal to tolerance rtol=1e-06, atol=1e-06\n\n"
        "Mismatched elements: 1 / 2 (50%)\nMax absolute difference: 0.00012207\n"
        "Max relative difference: 3.0517578e-06\n x: array([40.000122, 30.], dtype=float32)\n"
        f" y: array([40., 30.], dtype=float32)\n\n{'=' * 70}\n"
        for name, line in [("test_table", 5), ("test_other_types", 7), ("test_default", 9)]
    )
    patch = nearmiss("fix", "-", stdin=f"{'=' * 70}\n{log}".encode()).stdout
    assert [line.strip() for line in re.findall(r"^\+ (.*)", patch, re.M)] == [
        "tol = {np.float32: 5e-6, np.float64: 1e-14}",
        "self._CheckAgainstNumpy(f, g, args, tol={np.float16: 1e-2, jnp.float32: 5e-6})",
        "self.assertAllClose(a, b, rtol={jnp.float32: 5e-6})",
    ]


@pytest.mark.parametrize("comment", ["# plain", "# a\ttab", "# ##[group]", "# a\r"])
def test_a_patch_in_markdown_applies_as_it_is_shown_or_is_left_out(project, comment, says):
    project.write(
        f"def test_x():\n    {comment}\n    np.testing.assert_allclose(GOT, WANT, 1e-14)\n"
    )
    project.red()
    page = project.nearmiss(
        "comment", "--dry-run", "--only-platform-changed", "--root", ".", "ci.log"
    ).stdout
    shown = re.search(r"(?s)```diff\n(.*?)```", page)
    assert bool(shown) == (comment == "# plain")
    if shown:
        subprocess.run(["git", "apply"], input=shown[1].encode(), cwd=project.root, check=True)
    else:
        assert says(page)


SIMPLE = "def test_x():\n    np.testing.assert_allclose(GOT, WANT, rtol=1e-14)\n"


@pytest.mark.parametrize(
    "old, new", [("1e-14)", "2e-14)"), ("(GOT,", "(GOT * 2,"), ("def test", "\n\ndef test")]
)
def test_a_changed_file_is_declined(project, old, new, says):
    project.write(SIMPLE)
    project.red()
    project.write(SIMPLE.replace(old, new))
    done = project.fix()
    assert done.stdout == ""
    assert says(done.stderr)


def fix_logged_path(nearmiss, path, *arguments):
    log = (
        f'  File "{path}", line 9, in test_x\nAssertionError:\n'
        "Not equal to tolerance rtol=1e-14, atol=0\nMismatched elements: 1 / 1\n"
        "Max absolute difference: 3.e-14\nMax relative difference: 2.e-14\n"
    )
    return nearmiss("fix", "--root", "root", *arguments, "-", stdin=log.encode())


def place(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PRELUDE + SIMPLE)
    return path


@pytest.mark.parametrize(
    "path",
    [
        "/home/runner/work/p/p/src/pkg/tests/test_it.py",
        "D:\\a\\p\\p\\src\\pkg\\tests\\test_it.py",
        "/sandbox/bin/t.runfiles/_main/src/pkg/tests/test_it.py",
        "../lib/site-packages/pkg/tests/test_it.py",
        "pkg/other/../tests/test_it.py",
    ],
)
def test_the_ci_machines_paths_map_to_the_checkout(nearmiss, path):
    place(nearmiss.folder / "root/src/pkg/tests/test_it.py")
    place(nearmiss.folder / "root/src/other/tests/test_it.py")
    assert re.findall(r"\+\+\+ (.*)", fix_logged_path(nearmiss, path).stdout) == [
        "b/src/pkg/tests/test_it.py"
    ]


def test_an_ambiguous_path_is_declined(nearmiss):
    place(nearmiss.folder / "root/a/test_it.py")
    place(nearmiss.folder / "root/b/test_it.py")
    assert "ambiguous" in fix_logged_path(nearmiss, "test_it.py").stderr


def test_nothing_outside_the_root_is_touched(nearmiss, says):
    outside = place(nearmiss.folder / "outside/test_it.py")
    (nearmiss.folder / "root").mkdir()
    (nearmiss.folder / "root/test_it.py").symlink_to(outside)
    (nearmiss.folder / "root/outside").symlink_to(outside.parent)
    for path in (outside, "../outside/test_it.py", "outside/test_it.py", "test_it.py"):
        assert says(fix_logged_path(nearmiss, path, "--write").stderr)
    assert outside.read_text() == PRELUDE + SIMPLE


def added_lines(nearmiss, root, log):
    done = nearmiss("fix", "--only-platform-changed", "--root", root, log)
    return [line.strip() for line in re.findall(r"^\+ (.*)", done.stdout, re.M)], done.stderr


def test_torch_gets_both_tolerances_and_a_branch_for_each_dtype(nearmiss):
    suites = nearmiss.root / "testdata/suites"
    added = " ".join(added_lines(nearmiss, suites, nearmiss.logs / "pytest-torch.log")[0])
    assert "WANT.float(), rtol=5e-5, atol=1e-5" in added
    assert "rtol=5e-2 if dtype == torch.bfloat16 else 5e-3" in added


BURN = """\
#[testgen({module})]
mod tests {{
    fn lifetime<'a>(text: &'a str) -> char {{ '}}' }}
    /* fn {test}() {{ /* nested */ }} */
    #[test]
    fn {test}() {{
        let note = r#"assert_approx_eq(")"#;
        {body}
    }}
}}
"""
ASSERT = "output.into_data().assert_approx_eq::<FT>(&expected, Tolerance::{});"


def test_burn_tests_are_found_by_name_and_edited_per_dtype(nearmiss, says):
    half = "rel_abs(1e-5, 1e-5).set_half_precision_relative(1e-3)"
    sources = {
        ("tanh", "rounding_sum_rule"): ASSERT.format("strict()") + ASSERT.format(half),
        ("sinh", "rounding_sum_rule"): ASSERT.format(half),
        ("erf", "rounding_larger_rule"): ASSERT.format(half) + ASSERT.format(half),
        ("matmul", "rounding_with_hidden_positions"): ASSERT.format("default()"),
    }
    for (module, test), body in sources.items():
        (nearmiss.folder / f"{module}.rs").write_text(
            BURN.format(module=module, test=test, body=body)
        )
    added, said = added_lines(nearmiss, ".", nearmiss.root / "testdata/written/burn.log")
    assert added == [
        "output.into_data().assert_approx_eq::<FT>(",
        "&expected, Tolerance::default().set_single_precision_relative(5e-5));",
        ASSERT.format("strict()") + ASSERT.format(half.replace("1e-3", "2e-3")),
    ]
    assert says(said)
    assert says(said)
