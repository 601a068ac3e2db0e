"""`nearmiss fix --write --rerun`, with pytest as the command."""

import subprocess
import sys

import pytest

PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest -v -p no:cacheprovider"
HEAD = """\
import numpy as np
from numpy.testing import assert_allclose
X = np.array([0.3, 0.7, 1.9])
"""
TWO_ASSERTIONS = """
def test_exp():
    assert_allclose(X * (1 + 3e-15), X, rtol=1e-15)
    assert_allclose(X * (1 + 3e-14), X, rtol=1e-15)
"""


def place(nearmiss, body, name="test_it.py"):
    file = nearmiss.folder / name
    file.write_text(HEAD + body)
    return file


def rerun(nearmiss, *arguments, command=PYTEST, status=0):
    done = nearmiss("fix", "--write", "--rerun", command, *arguments)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    return done.stderr


def test_the_description_has_the_evidence_of_every_round(nearmiss):
    place(nearmiss, TWO_ASSERTIONS)
    described = nearmiss("fix", "--write", "--rerun", PYTEST, "--format", "markdown").stdout
    assert described.index("50x looser") < described.index("*5x looser")
    assert described.count("`test_exp` failed") == 2 and "stays red" not in described


def test_it_goes_on_until_the_tests_pass(nearmiss, says):
    file = place(nearmiss, TWO_ASSERTIONS)
    said = rerun(nearmiss, "--fail-on", "any")
    assert file.read_text().count("rtol=5e-15") == file.read_text().count("rtol=5e-14") == 1
    assert "test_it.py:7: 1e-15 → 5e-14 (50x looser, 1 test)" in said
    assert says(said)


def test_it_stops_at_the_limit_of_rounds(nearmiss, says):
    place(nearmiss, TWO_ASSERTIONS)
    said = rerun(nearmiss, "--max-rounds", 1, "--fail-on", "any", status=1)
    assert says(said)


def test_a_log_gives_the_first_round(nearmiss, says):
    place(nearmiss, TWO_ASSERTIONS)
    subprocess.run(f"{PYTEST} >first.log", shell=True, cwd=nearmiss.folder, check=False)
    said = rerun(nearmiss, "first.log")
    assert said.index("round 1") < said.index("run 1") and says(said)


@pytest.mark.parametrize("tolerance", ["1e-10", "1e-10 * np.ptp([0, 1])"])
def test_near_misses_do_not_add_up(nearmiss, tolerance, says):
    # Each error is under ten times the tolerance that the one before it leads to.
    file = place(
        nearmiss,
        "def test_exp():\n    for error in (3e-10, 1.5e-9, 7e-9, 3e-8, 1.5e-7):\n"
        f"        assert_allclose(X + [0, 0, 1.9 * error], X, rtol={tolerance})\n",
    )
    before = file.read_text()
    said = rerun(nearmiss, "--only-platform-changed")
    assert says(said)
    assert says(said)
    assert file.read_text() == before


def test_a_test_that_turns_out_to_have_a_bug_gets_its_tolerances_back(nearmiss, says):
    source = (
        "from numpy.testing import assert_array_equal\n"
        "def test_exp():\n    assert_array_equal(X * (1 + 3e-15), X)\n    assert_allclose(-X, X)\n"
    )
    file = place(nearmiss, source)
    other = place(nearmiss, TWO_ASSERTIONS, "test_other.py")
    said = rerun(nearmiss)
    assert says(said)
    assert file.read_text() == HEAD + source
    assert "rtol=5e-14" in other.read_text()


def test_what_is_still_red_takes_one_line_for_a_function(nearmiss, says):
    place(
        nearmiss,
        "import pytest\n@pytest.mark.parametrize('factor', [1 + 3e-15, -1, 1 + 4e-15])\n"
        "def test_exp(factor):\n    assert_allclose(X * factor, X, rtol=1e-15)\n",
    )
    said = rerun(nearmiss)
    assert says(said)
    assert said.count("::test_exp") == 1


def test_a_round_that_breaks_a_passing_test_is_taken_back_and_other_files_go_on(nearmiss, says):
    reads_itself = "def test_source():\n    assert '5e' + '-15' not in open(__file__).read()\n"
    file = place(nearmiss, TWO_ASSERTIONS + reads_itself)
    other = place(nearmiss, TWO_ASSERTIONS, "test_other.py")
    said = rerun(nearmiss)
    assert says(said)
    assert file.read_text() == HEAD + TWO_ASSERTIONS + reads_itself
    assert "rtol=5e-14" in other.read_text()


def test_a_round_that_breaks_the_build_is_taken_back(nearmiss, says):
    file = place(nearmiss, TWO_ASSERTIONS)
    said = rerun(nearmiss, command=f"if grep -q 5e-15 *.py; then echo no build; else {PYTEST}; fi")
    assert says(said)
    assert file.read_text() == HEAD + TWO_ASSERTIONS


def test_a_command_that_does_not_see_the_edits_is_found_out(nearmiss, says):
    file = place(nearmiss, TWO_ASSERTIONS)
    said = rerun(nearmiss, command=f"[ -f old.log ] || {PYTEST} >old.log; cat old.log")
    assert says(said)
    assert file.read_text() == HEAD + TWO_ASSERTIONS


def test_a_command_that_runs_no_test_is_an_error(nearmiss, says):
    assert says(rerun(nearmiss, command="no-such-command", status=2))


def test_the_command_needs_write(nearmiss):
    done = nearmiss("fix", "--rerun", "touch ran")
    assert done.returncode == 2 and not (nearmiss.folder / "ran").exists()


@pytest.mark.parametrize(
    ("after_the_edit", "words"),
    [
        (f"{PYTEST} | head -n 6", "is taken back"),
        (f"{PYTEST} && exit 3", "no test fails, but the command does"),
        (f"{PYTEST} -k other", "not seen to run since: test_it.py::test_exp"),
    ],
)
def test_only_a_run_that_ends_and_passes_them_says_so(nearmiss, after_the_edit, words):
    place(nearmiss, TWO_ASSERTIONS + "def test_other(): pass\n")
    command = f"if grep -q 5e-15 *.py; then {after_the_edit}; else {PYTEST}; fi"
    said = rerun(nearmiss, "--fail-on", "any", command=command, status=1)
    assert words in said and "the tests pass" not in said


@pytest.mark.parametrize(
    ("fails_in", "runs"), [("[2]", 4), ("range(2, 99)", 5)], ids=["once", "from then on"]
)
def test_a_flaky_test_does_not_take_a_round_back(nearmiss, fails_in, runs, says):
    flaky = f"def test_flaky():\n    assert len(open('runs').read()) not in {fails_in}\n"
    file = place(nearmiss, TWO_ASSERTIONS + flaky)
    said = rerun(nearmiss, command=f"echo >>runs; {PYTEST}")
    assert says(said) and "rtol=5e-14" in file.read_text()
    assert len((nearmiss.folder / "runs").read_text()) == runs


def test_a_quiet_run_that_skips_the_edited_test_does_not_vouch_for_it(nearmiss):
    mark = "import os, pytest\ndef test_other(): pass\n"
    mark += "@pytest.mark.skipif('HERE' in os.environ, reason='needs a GPU')"
    place(nearmiss, mark + TWO_ASSERTIONS)
    subprocess.run(f"{PYTEST} >first.log", shell=True, cwd=nearmiss.folder, check=False)
    said = rerun(nearmiss, "first.log", command="HERE=1 " + PYTEST.replace("-v", "-q"))
    assert "not seen to run since: test_it.py::test_exp" in said
