"""Jobs that never reach the end of their tests, and jobs that come as one file per step."""

import pytest

GREEN = "running 1 test\ntest a ... ok\ntest result: ok. 1 passed; 0 failed\n"
NOT_BUILT = "error: could not compile `kiln` (lib test) due to 1 previous error\n"
EXIT_1 = "##[error]Process completed with exit code 1.\n"
CANCELLED = "##[error]The operation was canceled.\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def step(script, variable=""):
    return f"##[group]Run {script}\nshell: bash\nenv:\n  CI: true\n  {variable}\n##[endgroup]\n"


def session(result, python="3.12"):
    return (
        f"=== test session starts ===\nplatform linux -- Python {python}\n"
        f"a.py::test_x {result}\n=== 1 {result.lower()} in 1.0s ===\n"
    )


@pytest.mark.parametrize(
    ("log", "warning"),
    [
        (NOT_BUILT, "a build failed"),
        ("ninja: build stopped: subcommand failed.\n", "a build failed"),
        ("##[error]Process completed with exit code 2.\n", "a step failed"),
        (CANCELLED, "timed out or was cancelled"),
        (GREEN + CANCELLED, "timed out or was cancelled"),
        ("ERROR: Job failed: execution took longer than 1h0m0s seconds\n", "timed out"),
    ],
)
def test_a_halted_shard_is_named_also_in_a_saved_report(nearmiss, tmp_path, log, warning):
    logs = write(tmp_path / "logs", {"1.log": GREEN, "2.log": log})
    report = nearmiss.report("--fail-on", "no-tests", logs, status=1)
    assert any("2.log" in text and warning in text for text in report["warnings"])
    assert nearmiss("--format", "json", "-o", "saved.json", logs).returncode == 0
    assert nearmiss("--fail-on", "no-tests", "saved.json").returncode == 1


def test_unrelated_files_and_errors_that_held_nothing_up_are_silent(nearmiss, tmp_path):
    files = {
        "1.log": "error: subprocess-exited-with-error\n" + GREEN,
        "1.err": "",
        "job_stderr.log": "",
        "errors.log": "",
        "testErr.log": "",
        ".gitkeep": "",
        "README": "Logs.\nError: see the wiki.\n",
        "lint.log": "All checks passed!\n",
        "junit.xml": "<testsuite><testcase name='b'/></testsuite>",
        "junit.log": "",
        "coverage.xml": "<?xml version='1.0'?>\n<coverage/>\n",
    }
    logs = write(tmp_path / "logs", files)
    assert nearmiss.report("--fail-on", "any,no-tests", logs)["warnings"] == []


@pytest.mark.parametrize(
    ("name", "log"),
    [
        ("mac.log", ""),
        ("sierra.log", ""),
        ("mac.log", "run.sh: line 3:  2351 Killed                  pytest\n"),
        ("mac.txt", "bash: line 1: pytest: command not found\n"),
        ("mac.log", "Traceback (most recent call last):\nOSError: no libcuda\n"),
        ("mac.log", "Collecting numpy==2.3\n"),
        ("shard-2/out.log", "Waiting for a GPU\n"),
    ],
)
def test_a_dead_shard_in_a_folder_is_not_passed_over(nearmiss, tmp_path, name, log):
    files = {"shard-1/out.log": "Collecting numpy==2.4\n" + GREEN, name: log}
    report = nearmiss.report("--fail-on", "any", write(tmp_path / "logs", files), status=1)
    assert name in report["summary"]["headline"]


def test_an_empty_file_among_saved_reports_is_a_dead_shard(nearmiss, tmp_path):
    saved = nearmiss("-f", "json", stdin=GREEN.encode()).stdout
    logs = write(tmp_path / "logs", {"linux.json": saved, "mac.json": ""})
    assert nearmiss("--fail-on", "any", logs).returncode == 1


@pytest.mark.parametrize(
    ("steps", "outcomes"),
    [
        ([step("pytest") + session("FAILED"), step("pytest") + session("PASSED")], ["flaky"]),
        (
            [step("pytest -x") + session("FAILED"), step("pytest --lf") + session("PASSED")],
            ["flaky"],
        ),
        (
            [
                step("pytest", "B: 1") + session("FAILED"),
                step("pytest", "B: 2") + session("PASSED"),
            ],
            ["failed"],
        ),
        (
            [
                step("pytest") + session("FAILED"),
                step("pip install -U numpy"),
                step("pytest") + session("PASSED"),
            ],
            ["failed"],
        ),
        ([step("qa") + EXIT_1, step("cargo test") + GREEN], []),
        ([session("FAILED"), "Retrying\n" + session("PASSED")], ["flaky"]),
        ([session("FAILED"), session("PASSED", "3.13")], ["failed"]),
        ([session("PASSED"), session("FAILED")], ["failed"]),
        ([session("FAILED") + session("PASSED"), session("FAILED")], ["failed"]),
        ([session("FAILED"), session("FAILED") + "Retrying\n" + session("PASSED")], ["flaky"]),
        ([GREEN, NOT_BUILT], []),
        ([NOT_BUILT, GREEN], []),
        ([GREEN, EXIT_1], []),
    ],
)
def test_step_files_give_what_the_whole_job_gives(nearmiss, tmp_path, steps, outcomes):
    files = {f"job/{number + 2}_Test.txt": text for number, text in enumerate(steps)}
    apart = nearmiss.report(write(tmp_path / "apart", files | {"job/1_Set up job.txt": ""}))
    whole = nearmiss.report(write(tmp_path / "whole", {"0_job.txt": "".join(steps)}))
    for report in (apart, whole):
        assert [failure["outcome"] for failure in report["failures"]] == outcomes
    assert len(apart["warnings"]) == len(whole["warnings"])
