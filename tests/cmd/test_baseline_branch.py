"""The choice of a baseline on GitHub, and what is said when there is none."""

import json

import pytest
from fake_github import (
    READ_ONLY,
    REPOSITORY,
    RUN,
    RUN_URL,
    WORKFLOW,
    FakeGitHub,
    Reply,
    refusal,
)
from made_logs import (
    BUG,
    GREEN,
    NEAR_MISS,
    PASSING,
    ROUNDING,
    SOURCE_OF_NEAR_MISS,
    pytest_log,
    quietly,
)

FROM_MAIN = [RUN_URL, "--baseline-branch", "main"]
LINUX = ["ubuntu-24.04"]


@pytest.fixture
def github(nearmiss):
    with FakeGitHub() as github:
        nearmiss.environment |= github.environment
        github.add_job("test", NEAR_MISS, labels=LINUX)
        yield github


@pytest.fixture
def local(nearmiss, github):
    """The arguments for a log that a step of the workflow has written."""
    (nearmiss.folder / "test.log").write_text(NEAR_MISS)
    nearmiss.environment |= {"GITHUB_REPOSITORY": REPOSITORY, "GITHUB_RUN_ID": str(RUN)}
    return ["test.log", "--baseline-branch", "main"]


def add_green_run(github, number, **more):
    github.add_run(number, **more)
    github.add_job("test", PASSING, "success", LINUX, run=number)


def standing(report):
    (failure,) = report["failures"]
    return failure["baseline"], failure["baseline_pass"], failure["verdict"]


def test_the_last_finished_run_is_the_baseline(nearmiss, github):
    for number in (50, 55):
        add_green_run(github, number)
    report = nearmiss.report("--repo", REPOSITORY, "--run", RUN, "--baseline-branch", "main")
    assert standing(report) == ("new", "named", "unclear")
    (run,) = report["compared_with"]
    assert (run["run_id"], run["branch"], run["commit"][:4]) == (55, "main", "055a")
    assert report["warnings"] == []


def test_a_red_run_is_a_baseline_too(nearmiss, github):
    add_green_run(github, 50)
    github.add_run(55, conclusion="failure")
    github.add_job("test", NEAR_MISS, labels=LINUX, run=55)
    assert standing(nearmiss.report(*FROM_MAIN, "--fail-on", "new")) == ("known", None, "unclear")


SKIPPED = {
    "cancelled": {"conclusion": "cancelled"},
    "skipped": {"conclusion": "skipped"},
    "never started": {"conclusion": "startup_failure"},
    "awaiting approval": {"conclusion": "action_required"},
    "unfinished": {"conclusion": None},
    "another workflow": {"workflow_id": WORKFLOW + 1},
    "another branch": {"branch": "main-2"},
    "a fork's branch": {"head_repository": {"full_name": "fork/project"}},
    "a deleted fork's branch": {"head_repository": None},
    "started by a comment": {"event": "issue_comment"},
    "a pull request from the branch": {"event": "pull_request"},
    "a pull request's target": {"event": "pull_request_target"},
    "started by another run": {"event": "workflow_run"},
    "started by hand": {"event": "workflow_dispatch"},
}


@pytest.mark.parametrize("kind", SKIPPED)
@pytest.mark.parametrize("server_filters", [True, False])
def test_a_later_run_is_skipped(nearmiss, github, kind, server_filters):
    add_green_run(github, 55)
    add_green_run(github, 60, **SKIPPED[kind])
    if not server_filters:
        github.fail("GET", "/runs", Reply(200, {"workflow_runs": github.runs}))
    assert [run["run_id"] for run in nearmiss.report(*FROM_MAIN)["compared_with"]] == [55]


def in_event(nearmiss, event):
    (nearmiss.folder / "event.json").write_text(json.dumps(event))
    report = nearmiss.report("test.log", "--auto-baseline", env={"GITHUB_EVENT_PATH": "event.json"})
    return [run["run_id"] for run in report["compared_with"]], report["warnings"]


def pull_request(commit):
    return {"pull_request": {"number": 5, "base": {"ref": "main", "sha": commit}}}


@pytest.mark.parametrize("later_runs", [1, 150])
def test_the_run_of_the_base_commit_comes_before_newer_ones(nearmiss, github, local, later_runs):
    add_green_run(github, 55, head_sha="base", created_at="2025-01-01T00:00:00Z")
    for number in range(100, 100 + later_runs):
        add_green_run(github, number)
    assert in_event(nearmiss, pull_request("base")) == ([55], [])


def test_a_far_older_run_of_another_commit_is_said_to_be(nearmiss, github, local):
    add_green_run(github, 55, created_at="2025-12-04T00:00:00Z")
    runs, (warning,) = in_event(nearmiss, pull_request("base"))
    assert runs == [55] and "40 days older" in warning


@pytest.mark.parametrize(
    "event",
    [
        {"merge_group": {"base_ref": "refs/heads/release/1", "base_sha": "abc"}},
        {
            "workflow_run": {
                "id": RUN,
                "event": "merge_group",
                "head_branch": "gh-readonly-queue/release/1/pr-5-abc",
            }
        },
    ],
)
def test_a_merge_queue_has_a_baseline(nearmiss, github, local, event):
    add_green_run(github, 55, branch="release/1")
    assert in_event(nearmiss, event) == ([55], [])
    # With no runs on pushes, the queue's own run of the base commit serves.
    add_green_run(github, 50, branch="gh-readonly-queue/x", event="merge_group", head_sha="abc")
    assert in_event(nearmiss, event) == ([50], [])


@pytest.mark.parametrize(
    ("log", "conclusion"), [(None, "skipped"), ("Only docs changed", "success")]
)
def test_a_run_that_skipped_the_tests_is_passed_over(nearmiss, github, local, log, conclusion):
    add_green_run(github, 55)
    github.add_run(60)
    github.add_job("test", log, conclusion, LINUX, run=60)
    github.add_job("test-nightly", NEAR_MISS, labels=LINUX, run=60)
    for arguments in (FROM_MAIN, local):
        report = nearmiss.report(*arguments, env={"GITHUB_JOB": "test"})
        assert ([run["run_id"] for run in report["compared_with"]], report["warnings"]) == (
            [55],
            [],
        )


def test_a_run_is_not_its_own_baseline(nearmiss, github):
    github.runs[0] |= {"head_branch": "main", "status": "completed", "conclusion": "failure"}
    add_green_run(github, 55)
    assert standing(nearmiss.report(*FROM_MAIN))[0] == "new"


def test_pages_are_read_until_one_has_a_run(nearmiss, github):
    for number in range(100, 450):
        github.add_run(number, conclusion="cancelled" if number > 300 else "success")
    github.add_job("test", PASSING, "success", LINUX, run=300)
    assert nearmiss.report(*FROM_MAIN)["compared_with"][0]["run_id"] == 300
    assert len(github.seen("GET", "/runs")) == 2


@pytest.mark.parametrize("name", ["release/1.x & more", "refs/heads/release/1.x & more"])
def test_a_branch_can_have_any_name(nearmiss, github, name):
    add_green_run(github, 55, branch="release/1.x & more")
    assert standing(nearmiss.report(RUN_URL, "--baseline-branch", name))[0] == "new"


def test_only_the_namesakes_of_failing_jobs_are_downloaded(nearmiss, github):
    github.add_job("other", GREEN, "success", LINUX)
    add_green_run(github, 55)
    github.add_job("other", NEAR_MISS, labels=LINUX, run=55)
    assert standing(nearmiss.report(*FROM_MAIN))[0] == "new"
    assert github.downloaded() == [(55, "test"), (RUN, "other"), (RUN, "test")]


@pytest.mark.parametrize(
    ("ending", "reply", "words"),
    [
        ("/runs", Reply(200, {"workflow_runs": []}), "no finished run of this workflow"),
        (f"runs/{RUN}", READ_ONLY, "actions: read"),
        ("/runs", READ_ONLY, "actions: read"),
        ("/runs", refusal(500, "Oops"), "500"),
        ("/runs", Reply(200, b"<html>"), "not a list of runs"),
        ("runs/55/jobs", READ_ONLY, "actions: read"),
        ("runs/55/jobs", Reply(200, {"jobs": []}), "ran no tests in a job named test"),
        ("1001/logs", refusal(410, "Gone"), "expired"),
        ("1001/logs", READ_ONLY, "actions: read"),
        ("1001/logs", Reply(200, b"error: could not compile `x`"), "ran no tests"),
    ],
)
def test_a_baseline_that_cannot_be_had_is_a_warning(nearmiss, github, ending, reply, words, says):
    add_green_run(github, 55)
    github.fail("GET", ending, reply, times=2)
    report = nearmiss.report(*FROM_MAIN, "--retries", 0)
    assert standing(report) == (None, None, "unclear")
    (warning,) = report["warnings"]
    assert says(warning)
    assert words in warning
    assert (report["errors"], report["gone"]) == ([], None)
    nearmiss.report(*FROM_MAIN, "--retries", 0, "--fail-on", "new", status=1)


def test_a_job_that_the_baseline_lacks_is_neither_new_nor_known(nearmiss, github):
    github.add_job("added", NEAR_MISS, labels=["macos-15"])
    add_green_run(github, 55)
    report = nearmiss.report(*FROM_MAIN)
    assert {f["job"]: f["baseline"] for f in report["failures"]} == {"test": "new", "added": None}
    assert "named added" in report["warnings"][0]


def test_a_local_log_is_matched_by_platform_and_tests(nearmiss, github, local):
    add_green_run(github, 55)
    github.add_job("mac", NEAR_MISS, labels=["macos-15"], run=55)
    github.add_job("doc tests", pytest_log({"test_links": BUG}), labels=LINUX, run=55)
    report = nearmiss.report(*local, env={"RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"})
    assert standing(report) == ("new", "named", "unclear")
    assert ([run["job"] for run in report["compared_with"]], report["gone"]) == (["test"], [])
    assert github.downloaded() == [(55, "doc tests"), (55, "test")]


def test_where_the_jobs_of_a_matrix_disagree_the_failure_is_not_known(nearmiss, github, local):
    github.add_run(55, conclusion="failure")
    github.add_job("test (3.11)", PASSING, "success", LINUX, run=55)
    github.add_job("test (3.13)", NEAR_MISS, labels=LINUX, run=55)
    assert standing(nearmiss.report(*local)) == ("new", "named", "unclear")


@pytest.mark.parametrize("reply", [refusal(410, "Gone"), Reply(200, b"pip: not found\n")])
def test_no_other_job_stands_in_for_one_that_shows_nothing(nearmiss, github, local, reply):
    github.add_run(55, conclusion="failure")
    own = github.add_job("test", PASSING, labels=LINUX, run=55)
    github.add_job("test-nightly", NEAR_MISS, labels=LINUX, run=55)
    github.fail("GET", f"{own}/logs", reply)
    report = nearmiss.report(*local, env={"GITHUB_JOB": "test"})
    assert (standing(report)[0], len(report["warnings"])) == (None, 1)


def test_a_local_log_of_another_platform_has_no_baseline(nearmiss, github, local, says):
    add_green_run(github, 55)
    report = nearmiss.report(*local, "--platform", "macos-arm64")
    assert standing(report) == (None, None, "unclear")
    assert says(report["warnings"][0])


@pytest.mark.parametrize(("file", "passed"), [("test.log", "inferred"), ("latest.log", None)])
def test_a_quiet_step_is_known_by_the_file_that_it_writes(nearmiss, github, local, file, passed):
    github.add_run(55)
    step = f"##[group]Run pytest | tee {file}\n##[endgroup]\n"
    github.add_job("test", step + quietly(PASSING), "success", LINUX, run=55)
    assert standing(nearmiss.report(*local))[1] == passed


def test_the_workflow_must_be_known(nearmiss, example, says):
    done = nearmiss(example, "--baseline-branch", "main")
    assert (done.returncode, done.stdout) == (2, "")
    assert says(done.stderr)
    assert nearmiss(*FROM_MAIN, "--baseline", example).returncode == 2


def test_a_saved_report_keeps_its_origin_and_its_baseline(nearmiss, github):
    github.jobs[0] |= {"head_sha": "f" * 40, "run_attempt": 2, "started_at": "2026-02-03T04:05:06Z"}
    add_green_run(github, 55)
    report = nearmiss.report(*FROM_MAIN)
    (run,) = report["runs"]
    assert (run["commit"], run["time"], run["attempt"]) == ("f" * 40, "2026-02-03T04:05:06Z", 2)
    github.requests.clear()
    assert nearmiss.report(stdin=json.dumps(report).encode()) == report
    assert github.requests == []


def test_the_comment_names_the_run_and_puts_new_failures_first(nearmiss, github):
    github.jobs.clear()
    old = {"test_matmul[float16]": BUG}
    github.add_job("test", pytest_log(old | {"test_sin_float16": ROUNDING}))
    github.add_run(55, conclusion="failure")
    github.add_job("test", pytest_log(old, ["test_sin_float16"]), run=55)
    page = nearmiss("comment", "--dry-run", *FROM_MAIN).stdout
    assert f"[run 55](https://github.com/{REPOSITORY}/actions/runs/55) of `main`, commit" in page
    assert page.index("#### Rounding") < page.index("do not loosen (failing in the baseline too)")


def test_fix_leaves_a_near_miss_that_passed_on_the_branch(nearmiss, github):
    (nearmiss.folder / "tests").mkdir()
    (nearmiss.folder / "tests/test_ops.py").write_text(SOURCE_OF_NEAR_MISS)
    add_green_run(github, 55)
    assert "+++ b/tests/test_ops.py" in nearmiss("fix", "--only-platform-changed", RUN_URL).stdout
    assert nearmiss("fix", *FROM_MAIN).stdout == ""
