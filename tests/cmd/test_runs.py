"""Several runs of one suite: how they are counted, and what they show together."""

import gzip
import json
import os
import subprocess
import sys

import pytest
from made_logs import NEAR_MISS, PASSING, mismatch, pytest_log, quietly

TEST = "test_sin_float16"
SUITE = """import os

import pytest
from numpy import float32
from numpy.testing import assert_allclose

ERROR = float(os.environ["ERROR"])


def test_sum_float32():
    assert_allclose(float32([1 + ERROR, 2]), float32([1, 2]), rtol=0, atol=1e-7)


def test_mean():
    assert 1 + ERROR / 1e8 == pytest.approx(1, rel=1e-15, abs=0)


def test_name():
    assert "a".islower()
"""


def save(nearmiss, logs):
    for name, text in logs.items():
        (nearmiss.folder / name).parent.mkdir(exist_ok=True)
        (nearmiss.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(logs)


def runs_with(nearmiss, errors, style=str):
    """An error of None is a pass."""
    logs = (pytest_log({TEST: mismatch(e)}) if e else pytest_log({}, [TEST]) for e in errors)
    timed = {f"{i}.log": style(log).replace("0.10s", f"{i}.10s") for i, log in enumerate(logs)}
    return save(nearmiss, timed)


def counts(report):
    return {(f["runs_failed"], f["runs_total"], f["variation"]) for f in report["failures"]}


def run_suite(nearmiss, name, error, *options):
    (nearmiss.folder / "test_suite.py").write_text(SUITE)
    command = [sys.executable, "-B", "-m", "pytest", "-pno:cacheprovider", f"--junitxml={name}.xml"]
    with open(nearmiss.folder / f"{name}.log", "w") as log:
        environment = os.environ | {"ERROR": str(error)}
        subprocess.run([*command, *options], cwd=nearmiss.folder, env=environment, stdout=log)


def test_runs_are_counted_and_each_has_the_advice_for_the_worst(nearmiss):
    logs = runs_with(nearmiss, [0.0015, None, 0.003, None, 0.002])
    report = nearmiss.report(*logs)
    assert counts(report) == {(3, 5, "varies")}
    assert [f["error_spread"] for f in report["failures"]] == [pytest.approx(2)] * 3
    assert [f["suggestion"]["rtol"] for f in report["failures"]] == [0.01] * 3
    assert "1 test failed across 5 runs:" in report["summary"]["headline"]
    assert report["summary"]["failed"] == 3
    for form in ("text", "markdown", "html", "github"):
        page = nearmiss("--format", form, *logs).stdout
        assert "fails in 3 of 5 runs" in page
        assert "3 tests" not in page


def test_the_same_error_in_every_run_is_deterministic_and_gets_no_more_room(nearmiss):
    report = nearmiss.report(*runs_with(nearmiss, [0.003] * 3))
    assert counts(report) == {(3, 3, "deterministic")}
    failure = report["failures"][0]
    assert (failure["error_spread"], failure["suggestion"]["rtol"]) == (1, 0.005)
    assert "deterministic" in failure["reasons"][-1]


def test_a_heavy_tail_has_no_safe_tolerance(nearmiss):
    logs = runs_with(nearmiss, [0.0011, 0.002, 0.0066])
    assert counts(nearmiss.report(*logs)) == {(3, 3, "heavy_tail")}
    for form in ("text", "markdown", "html", "github"):
        page = " ".join(nearmiss("--format", form, *logs).stdout.lower().split())
        assert "no tolerance is safe" in page
        assert "fix the seed" in page


def test_one_run_that_looks_like_a_bug_leaves_all_without_advice(nearmiss):
    report = nearmiss.report(*runs_with(nearmiss, [0.002, "nan", 0.003]))
    assert {(f["verdict"], f["suggestion"]) for f in report["failures"]} == {("suspect", None)}


def test_a_run_that_does_not_name_the_test_is_no_pass(nearmiss, says):
    logs = runs_with(nearmiss, [0.002, None, 0.003], quietly)
    assert counts(nearmiss.report(*logs)) == {(2, 2, "varies")}
    assert says(nearmiss(*logs).stdout)


def stamped(log, second):
    return "".join(f"2026-01-14T08:10:{second}.3621462Z {line}\n" for line in log.splitlines())


@pytest.mark.parametrize(
    "copy",
    [
        NEAR_MISS,
        gzip.compress(NEAR_MISS.encode()),
        NEAR_MISS.replace("\n", "\r\n").encode("utf-16"),
        NEAR_MISS.replace("FAILED", "\x1b[31mFAILED\x1b[0m"),
    ],
    ids=["plain", "packed", "saved by PowerShell", "coloured"],
)
def test_a_copy_is_the_same_run(nearmiss, copy):
    report = nearmiss.report(*save(nearmiss, {"a.log": NEAR_MISS, "copy of it": copy}))
    assert counts(report) == {(1, 1, None)}
    assert [run["other_records"] for run in report["runs"]] == [["copy of it"]]
    assert report["summary"]["passed"] == 1


@pytest.mark.parametrize(
    "logs",
    [
        {"a.log": NEAR_MISS, "b.log": NEAR_MISS.replace("0.10s", "0.11s")},
        {"a.log": stamped(NEAR_MISS, 10), "b.log": stamped(NEAR_MISS, 11)},
        {"linux/a.log": NEAR_MISS, "macos/a.log": NEAR_MISS},
        {"1-f32.log": NEAR_MISS, "2-f32.log": NEAR_MISS, "3-f32.log": PASSING},
    ],
    ids=["durations", "time stamps", "platforms", "a numbered series"],
)
def test_logs_that_look_alike_stay_two(nearmiss, logs):
    assert len(nearmiss.report(*save(nearmiss, logs))["failures"]) == 2


def test_labels_keep_copies_apart(nearmiss):
    save(nearmiss, {"a.log": NEAR_MISS, "b.log": NEAR_MISS})
    report = nearmiss.report("--platform", "one", "a.log", "--platform", "two", "b.log")
    assert [failure["platform"] for failure in report["failures"]] == ["one", "two"]


@pytest.mark.parametrize("flag", ["--platform", "--dtype"])
def test_labels_that_follow_their_logs_are_refused(nearmiss, says, flag):
    save(nearmiss, {"a.log": NEAR_MISS, "b.log": NEAR_MISS})
    done = nearmiss("a.log", flag, "f32", "b.log", flag, "f64")
    assert done.returncode == 2
    assert says(done.stderr)
    assert nearmiss("a.log", "b.log", flag, "f32").returncode == 0


@pytest.mark.parametrize("has_fingerprint", [True, False])
def test_a_report_and_its_log_are_one_run_under_any_path(nearmiss, has_fingerprint):
    saved = nearmiss.report(*save(nearmiss, {"a.log": NEAR_MISS}))
    if not has_fingerprint:
        del saved["evidence"]["runs"][0]["imprint"]
    save(nearmiss, {"saved.json": json.dumps(saved)})
    for path in ("a.log", nearmiss.folder / "a.log"):
        assert counts(nearmiss.report("saved.json", path)) == {(1, 1, None)}


def test_an_old_report_is_not_taken_for_the_like_log_of_another_platform(nearmiss):
    saved = nearmiss.report(*save(nearmiss, {"macos/a.log": NEAR_MISS}))
    del saved["evidence"]["runs"][0]["imprint"]
    files = save(nearmiss, {"saved.json": json.dumps(saved), "windows/a.log": NEAR_MISS})
    assert len(nearmiss.report(*files)["runs"]) == 2


def test_runs_in_two_dtypes_are_no_repeats_though_they_share_a_label(nearmiss):
    half, single = runs_with(nearmiss, [2e-3, 3e-6])
    report = nearmiss.report("--platform", "gpu", "--dtype", "f16", half, "--dtype", "f32", single)
    assert counts(report) == {(1, 1, None)}


@pytest.mark.parametrize("style", ["-v", "-q", "--tb=no"])
def test_a_log_and_its_junit_file_are_one_run(nearmiss, style):
    for name, error in [("a", 4e-7), ("b", 6e-7), ("c", 0)]:
        run_suite(nearmiss, name, error, style)
    (nearmiss.folder / "b.xml").rename(nearmiss.folder / "results.xml")
    files = ["a.log", "b.log", "c.log", "a.xml", "results.xml", "c.xml"]
    report = nearmiss.report(*files)
    assert counts(report) == {(2, 3, "varies")}
    assert (len(report["runs"]), report["summary"]["passed"]) == (3, 5)
    assert len({json.dumps(f["suggestion"]["change"]) for f in report["failures"]}) == 2
    save(nearmiss, {"saved.json": json.dumps(report)})
    assert nearmiss.report(*reversed(files)) == nearmiss.report("saved.json", *files) == report


def test_the_junit_file_of_another_run_is_another_run(nearmiss):
    for name, error in [("a", 4e-7), ("b", 6e-7), ("c", 0)]:
        run_suite(nearmiss, name, error)
    assert counts(nearmiss.report("a.log", "b.xml", "c.xml")) == {(2, 3, "varies")}


@pytest.mark.parametrize(("logged", "filed"), [(4e-7, "nan"), ("nan", 4e-7), (4e-7, 1e39)])
def test_a_bug_in_another_runs_record_is_never_folded_away(nearmiss, logged, filed):
    run_suite(nearmiss, "a", logged, "-ksum")
    run_suite(nearmiss, "b", filed, "-ksum")
    report = nearmiss.report("a.log", "b.xml")
    assert [failure["verdict"] for failure in report["failures"]] == ["suspect"] * 2


def test_an_exception_in_one_record_and_numbers_in_the_other_are_two_runs(nearmiss):
    run_suite(nearmiss, "a", 4e-7, "-ksum")
    crash = pytest_log({"test_sum_float32": "IndexError: 7"}, file="test_suite.py")
    assert len(nearmiss.report("a.xml", *save(nearmiss, {"a.log": crash}))["failures"]) == 2


def test_equal_errors_beside_silent_runs_are_not_called_deterministic(nearmiss):
    logs = runs_with(nearmiss, [0.002, None, 0.002], quietly)
    assert counts(nearmiss.report(*logs)) == {(2, 2, None)}


def test_a_program_that_passed_under_ctest_is_a_run_of_its_tests(nearmiss):
    start = "    Start 1: ops\n1/1 Test #1: ops ......"
    failed = "[ RUN      ] Ops.Sum\na.cc:3: Failure\nFailed\n[  FAILED  ] Ops.Sum (0 ms)\n"
    logs = {"a.log": f"{start}***Failed    0.01 sec\n{failed}"}
    logs |= {f"{i}.log": f"{start}   Passed    0.0{i} sec\n" for i in (1, 2)}
    assert counts(nearmiss.report(*save(nearmiss, logs))) == {(1, 3, "varies")}


def step(command, log):
    script = "".join(f"\x1b[36;1m{line}\x1b[0m\n" for line in command.split("\n"))
    return f"##[group]Run {command.splitlines()[0]}\n{script}shell: bash\n##[endgroup]\n{log}"


QUIET = quietly(PASSING)
QUIET_RED = quietly(pytest_log({"test_other": "KeyError: 1"}, ["test_cos"]))


@pytest.mark.parametrize(
    ("today", "baseline", "passed"),
    [
        (step("cd a\npytest", NEAR_MISS), step("cd a\npytest", QUIET), "inferred"),
        ("$ pytest\n" + NEAR_MISS, "+ pytest\n" + QUIET, "inferred"),
        (step("cd a\npytest", NEAR_MISS), step("cd a\npytest -k cos", QUIET), None),
        ("+ pytest\n+ tee a\n" + NEAR_MISS, "+ pytest -k cos\n+ tee a\n" + QUIET, None),
        (step("pytest", NEAR_MISS), step("pytest", QUIET_RED), None),
        (step("pytest", NEAR_MISS), step("pytest", pytest_log({}, ["test_cos"])), None),
        (NEAR_MISS, QUIET, None),
    ],
    ids=["step", "prompt", "other step", "other pipeline", "red", "names all", "no command"],
)
def test_a_quiet_baseline_counts_if_the_same_command_was_green(nearmiss, today, baseline, passed):
    save(nearmiss, {"today.log": today, "old.log": baseline})
    (failure,) = nearmiss.report("today.log", "--baseline", "old.log")["failures"]
    assert (failure["baseline"], failure["baseline_pass"]) == ("new", passed)
    assert failure["grounds"][-1]["rule"] == ("green_baseline" if passed else "near_miss_alone")
    assert ("weaker kind" in failure["reasons"][-1]) == bool(passed)


@pytest.mark.parametrize(
    ("lines", "commit"),
    [
        (f"[command]/usr/bin/git log -1 --format=%H\n{'a' * 40}\n", "a" * 40),
        (f"[command]/usr/bin/git log -1 --format='%H'\n'{'a' * 40}'\n", "a" * 40),
        ("Checking out 1a2b3c4d as detached HEAD (ref is main)...\n", "1a2b3c4d"),
        (f"Checking out Revision {'a' * 40} (origin/main)\n", "a" * 40),
        (f"GITHUB_SHA={'a' * 40}\nChecking out Revision {'b' * 40} (origin/main)\n", None),
    ],
)
def test_a_log_gives_its_commit_time_and_attempt(nearmiss, lines, commit):
    log = stamped(lines + "GITHUB_RUN_ATTEMPT=3\n" + NEAR_MISS, 10)
    (run,) = nearmiss.report(stdin=log.encode())["runs"]
    assert (run["commit"], run["time"], run["attempt"]) == (commit, "2026-01-14T08:10:10Z", 3)
