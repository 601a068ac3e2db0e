"""Runs of the real pytest that do not end well, and what is said of them."""

import subprocess
import sys

import pytest
from made_logs import BUG, GREEN, mismatch, pytest_log

PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest -p no:cacheprovider"
SUITE = """
import os, subprocess, sys
def test_first(): pass
def test_last():
    if os.environ.get("DIES"): os.kill(os.getpid(), 9)
    if os.environ.get("NESTS"): subprocess.run([sys.executable, "-m", "pytest", "-k", "first"])
    assert os.environ.get("BACKEND") != "simd"
"""


def log_of(nearmiss, script):
    (nearmiss.folder / "test_it.py").write_text(SUITE)
    script = script.replace("pytest", PYTEST) + "; true"
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=nearmiss.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return done.stdout


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("DIES=1 pytest | cat", "ends before its summary"),
        ("pytest; DIES=1 pytest -q", "killed"),
        ("DIES=1 pytest; pytest -q", "ends before its summary"),
        ("DIES=1 pytest | cat; pytest -q; pytest -q", "ends before its summary"),
        ("DIES=1 pytest -v | cat; pytest -v", "ends before its summary"),
        ("pytest; DIES=1 pytest -q | cat", "no runner's summary"),
        ("pytest; echo 'int a = b;' | g++ -xc++ -fsyntax-only -", "a step failed"),
        ("pytest; pytest missing.py", "tests were not run"),
        ("pytest -k nothing; pytest", "tests were not run"),
        ("pytest; no-such-runner", "tests were not run"),
        ("pytest; echo 'all:;@false' | make -f -", "a build failed"),
    ],
)
def test_the_headline_says_what_is_incomplete(nearmiss, script, words, says):
    report = nearmiss.report("--fail-on", "any", stdin=log_of(nearmiss, script), status=1)
    assert says(report["summary"]["headline"])
    assert words in report["summary"]["headline"]


@pytest.mark.parametrize(
    "script",
    [
        "pytest --collect-only; pytest",
        "NESTS=1 pytest -s",
        "NESTS=1 pytest -sv",
        "pytest -qq; pytest -qq",
        "make clean; pytest; echo FAILED: 0",
        "pytest; cat test_it.py; diff -u /dev/null test_it.py",
        "pytest; echo '::error::AssertionError: expected 1.5 got 2.5'",
    ],
)
def test_a_green_run_stays_green(nearmiss, script):
    done = nearmiss("--fail-on", "any", stdin=log_of(nearmiss, script))
    assert (done.returncode, done.stdout[:15]) == (0, "No test failed;")


@pytest.mark.parametrize(
    "script",
    [
        "set -x; BACKEND=simd pytest -v; BACKEND=scalar pytest -v",
        "set -x; BACKEND=simd pytest -v; pytest -v",
        "BACKEND=simd pytest -v; BACKEND=scalar pytest -v",
        "for b in simd scalar; do echo backend $b; BACKEND=$b pytest -v; done",
        "mkdir b; cp test_it.py b; BACKEND=simd pytest -v test_it.py; cd b; pytest -v",
    ],
)
def test_a_pass_under_other_conditions_excuses_nothing(nearmiss, script):
    report = nearmiss.report("--fail-on", "any", stdin=log_of(nearmiss, script), status=1)
    assert [failure["outcome"] for failure in report["failures"]] == ["failed"]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json"])
def test_the_last_lines_before_the_failure_are_shown(nearmiss, form):
    step = "##[group]Run ./qa\n##[endgroup]\nqa: 1 kernel broken\n"
    log = GREEN + step + "##[error]Process completed with exit code 1.\n"
    page = nearmiss("-f", form, stdin=log.encode()).stdout
    assert "qa: 1 kernel broken" in page and "a step failed" in page and "0.10s" not in page


@pytest.mark.parametrize(
    ("now", "sequel", "is_new"),
    [
        (mismatch(0.004), "", False),
        (mismatch(0.002), "##[group]Run exit 1\n##[endgroup]\nFinished: FAILURE\n", False),
        (mismatch(0.002), "=== test session starts ===\n", True),
        (mismatch(0.5), "", True),
        (BUG, "", True),
        ("TypeError: no tensor", "", True),
    ],
)
def test_a_known_failure_is_new_once_it_is_far_worse(nearmiss, tmp_path, now, sequel, is_new):
    (tmp_path / "base.log").write_text(pytest_log({"test_sin_float16": mismatch(0.002)}))
    log = pytest_log({"test_sin_float16": now}) + sequel
    done = nearmiss("--baseline", "base.log", "--fail-on", "new", stdin=log.encode())
    assert done.returncode == int(is_new)
