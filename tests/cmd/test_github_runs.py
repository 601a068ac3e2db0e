"""Reading a run's logs from the API."""

import json
import os
import pty
import subprocess

import pytest
from fake_github import (
    DROP,
    HANG,
    READ_ONLY,
    REPOSITORY,
    RUN,
    RUN_URL,
    SIGNATURE,
    TOKEN,
    FakeGitHub,
    Reply,
    refusal,
)
from made_logs import GREEN, RED, pytest_log


@pytest.fixture
def github(nearmiss):
    with FakeGitHub() as server:
        nearmiss.environment |= server.environment
        server.add_job("test (mac)", RED, labels=["macos-15"])
        yield server


def failed(nearmiss, *arguments, **keywords):
    done = nearmiss(*arguments, **keywords)
    assert done.returncode == 2, done.stderr
    assert TOKEN not in done.stdout + done.stderr
    assert SIGNATURE not in done.stdout + done.stderr
    return done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        [RUN_URL],
        [f"{RUN_URL}/job/1000?pr=5#step:4:12"],
        ["--repo", REPOSITORY, "--run", RUN],
        ["--run", RUN],
    ],
)
def test_a_run_can_be_named_in_several_ways(nearmiss, github, arguments):
    report = nearmiss.report(*arguments, env={"GITHUB_REPOSITORY": REPOSITORY})
    assert [failure["platform"] for failure in report["failures"]] == ["macos-arm64"] * 2


def test_an_attempt_is_asked_for_by_its_number(nearmiss, github):
    nearmiss.report(f"{RUN_URL}/attempts/2")
    assert len(github.seen("GET", "/attempts/2/jobs")) == 1


def test_jobs_are_found_on_every_page_and_only_finished_ones_are_read(nearmiss, github):
    for _ in range(200):
        github.add_job("skipped", conclusion="skipped")
    github.add_job("report", conclusion=None)
    github.add_job("lint", "all is tidy", conclusion="success")
    github.add_job("test (cuda, h100)", RED, labels=["self-hosted", "Linux", "X64"])
    report = nearmiss.report(RUN_URL, env={"GITHUB_RUN_ID": str(RUN)})
    platforms = {failure["platform"] for failure in report["failures"]}
    assert platforms == {"macos-arm64", "linux-x86_64-h100"}
    assert len(github.seen("GET", "/jobs")) == 3
    assert len(github.seen("GET", "/logs")) == 3
    assert report["warnings"] == []


def test_a_passing_job_shows_where_a_test_passes(nearmiss, github, says):
    github.add_job("test (linux)", GREEN, conclusion="success", labels=["ubuntu-24.04"])
    assert says(nearmiss("-f", "markdown", RUN_URL).stdout)


def test_a_job_that_failed_before_its_tests_is_not_taken_for_green(nearmiss, github, says):
    github.add_job("build", "error: no such compiler")
    assert says(nearmiss.report(RUN_URL)["warnings"][0])


@pytest.mark.parametrize(
    ("log", "conclusion", "gaps"),
    [
        (GREEN, "failure", ["failed_step"]),
        (GREEN, "timed_out", ["stopped"]),
        (None, "cancelled", ["stopped"]),
        (None, None, ["running"]),
        (GREEN + "##[error]Process completed with exit code 1.", "success", []),
        (GREEN + "make: *** [all] Error 1", "success", ["not_built"]),
    ],
)
def test_how_a_job_ended_is_asked_of_github_too(nearmiss, github, log, conclusion, gaps):
    github.jobs.clear()
    github.storage.files.clear()
    github.add_job("test (a)", GREEN, "success")
    github.add_job("test (b)", log and log.replace("0.10s", "0.20s"), conclusion)
    for env in ({}, {"GITHUB_RUN_ID": str(RUN)}):
        report = nearmiss.report(RUN_URL, "--fail-on", "any", status=len(gaps), env=env)
        assert [gap["kind"] for run in report["runs"] for gap in run["gaps"]] == gaps


def test_a_run_with_nothing_finished_is_a_warning(nearmiss, github, says):
    github.jobs[0] |= {"status": "queued", "conclusion": None}
    assert says(nearmiss.report(RUN_URL)["warnings"][0])
    assert says(failed(nearmiss, f"{RUN_URL}/job/1000"))


def test_jobs_that_never_ran_need_no_log(nearmiss, github):
    github.add_job("cancelled in the queue", conclusion="cancelled")
    github.add_job("a check from another action", runner_name=None, steps=[])
    assert nearmiss.report(RUN_URL)["errors"] == []
    assert len(github.seen("GET", "/logs")) == 3


def test_runs_mix_with_files_and_can_be_a_baseline(nearmiss, github, tmp_path):
    (tmp_path / "a.log").write_text(pytest_log({"test_new": "KeyError: 1"}))
    report = nearmiss.report("--platform", "here", "a.log", "--platform", "there", RUN_URL)
    assert {failure["platform"] for failure in report["failures"]} == {"here", "there"}
    assert nearmiss(RUN_URL, "--baseline", RUN_URL, "--fail-on", "new").returncode == 0
    assert nearmiss("a.log", "--baseline", RUN_URL, "--fail-on", "new").returncode == 1
    assert "baseline run 78" in failed(nearmiss, "a.log", "--baseline", RUN_URL[:-1] + "8")


def test_the_token_goes_to_the_api_and_not_to_storage(nearmiss, github):
    nearmiss.report(RUN_URL, env={"GH_TOKEN": "", "GITHUB_TOKEN": TOKEN})
    assert {r.headers["Authorization"] for r in github.requests} == {f"Bearer {TOKEN}"}
    (download,) = github.storage.requests
    assert "Authorization" not in download.headers


@pytest.mark.parametrize("status", [301, 302, 307])
def test_no_kind_of_redirect_takes_the_token_to_another_host(nearmiss, github, status):
    github.fail(
        "GET", "/logs", Reply(status, headers={"Location": f"{github.storage.url}/blob/1000"})
    )
    assert len(nearmiss.report(RUN_URL)["failures"]) == 2
    assert "Authorization" not in github.storage.requests[0].headers


def test_storage_on_the_same_host_gets_no_token_either(nearmiss, github):
    github.fail("GET", "/logs", Reply(302, headers={"Location": "/api/v3/blob"}))
    github.fail("GET", "/blob", Reply(200, RED.encode()))
    nearmiss.report(RUN_URL)
    assert "Authorization" not in github.seen("GET", "/blob")[0].headers


def test_a_renamed_repository_is_followed_with_the_token(nearmiss, github):
    moved = f"{github.api}/repos/{REPOSITORY}/actions/jobs/1000/logs"
    github.fail("GET", "/logs", Reply(301, headers={"Location": moved}))
    assert len(nearmiss.report(RUN_URL)["failures"]) == 2


def test_the_host_in_an_input_url_is_never_contacted(nearmiss, github):
    url = f"{github.storage.url}/{REPOSITORY}/actions/runs/{RUN}"
    assert "set GITHUB_API_URL" in failed(nearmiss, url, env={"GITHUB_SERVER_URL": github.url})
    nearmiss.report(url)
    assert [request.path for request in github.storage.requests] == ["/blob/1000"]


def test_a_next_page_on_another_host_is_refused(nearmiss, github):
    link = {"Link": f'<{github.storage.url}/api/v3/page>; rel="next"'}
    github.fail("GET", "/jobs", Reply(200, {"jobs": []}, link))
    assert "outside GITHUB_API_URL" in failed(nearmiss, RUN_URL)
    assert github.storage.requests == []


@pytest.mark.parametrize(
    ("ending", "reply", "words"),
    [
        ("/jobs", READ_ONLY, "needs `actions: read`"),
        ("/jobs", refusal(404, "Not Found"), f"run {RUN} of {REPOSITORY}: not found"),
        ("/jobs", refusal(401, f"{TOKEN} is \x1b[31mbad"), "token is wrong"),
        ("/jobs", refusal(429, "Slow down", retry_after=3600), "it ends in 3600 s"),
        ("/jobs", Reply(200, b"<html>Sign in</html>"), "not a list of jobs"),
        ("/jobs", Reply(200, b"[" * 100_000), "not a list of jobs"),
        ("/logs", refusal(410, "Server Error"), "logs have expired"),
        ("/logs", Reply(302, headers={"Location": "file:///no/such/log"}), "unusable"),
    ],
)
def test_each_refusal_has_its_own_message_and_is_not_repeated(
    nearmiss, github, ending, reply, words
):
    github.fail("GET", ending, reply)
    message = failed(nearmiss, RUN_URL)
    assert words in message
    assert "\x1b" not in message
    assert len(github.seen("GET", ending)) == 1


def test_a_missing_token_is_said_once_and_not_for_every_job(nearmiss, github, says):
    for _ in range(5):
        github.add_job("more", RED)
    message = failed(nearmiss, RUN_URL, "-j1", env={"GH_TOKEN": ""})
    assert message.count("no token: set GH_TOKEN or GITHUB_TOKEN") == 1
    assert says(message)


def test_one_lost_log_does_not_hide_the_others(nearmiss, github):
    github.add_job("lost")
    report = nearmiss.report(RUN_URL, "--retries=0", status=2)
    assert len(report["failures"]) == 2
    assert report["errors"] == [f"run {RUN}/job 1001/lost: the log was not found (HTTP 404)"]


@pytest.mark.parametrize(
    ("reply", "wait"),
    [
        (refusal(429, "Slow down", retry_after=1), "1 s"),
        (refusal(403, "Slow down", retry_after=0), "0 s"),
        (refusal(403, "Used up", x_ratelimit_remaining=0, x_ratelimit_reset=1), "1 s"),
        (refusal(502, "Bad gateway"), "0.5 s"),
        (refusal(404, "Not there yet"), "0.5 s"),
        (DROP, "0.5 s"),
    ],
)
def test_a_passing_fault_is_waited_out(nearmiss, github, reply, wait):
    github.fail("GET", "/logs", reply)
    done = nearmiss(RUN_URL)
    assert done.returncode == 0
    assert f"trying again in {wait}" in done.stderr
    assert "2 tests failed" in done.stdout


def test_retries_are_bounded(nearmiss, github):
    github.fail("GET", "/jobs", refusal(429, "Slow down", retry_after=0), times=10)
    assert "rate limit" in failed(nearmiss, RUN_URL)
    assert len(github.requests) == 4


def test_a_download_that_breaks_off_starts_again_from_a_fresh_address(nearmiss, github):
    log = github.storage.files["/blob/1000"]
    github.storage.fail("GET", "", Reply(200, log, cut_at=len(log) - 200), times=2)
    assert "connection to 127.0.0.2 failed" in failed(nearmiss, RUN_URL, "--retries=0")
    assert nearmiss.report(RUN_URL) == nearmiss.report(RUN_URL)
    assert len(github.seen("GET", "/logs")) == 4


def test_a_silent_server_times_out(nearmiss, github, says):
    github.fail("GET", "/jobs", HANG)
    assert says(failed(nearmiss, RUN_URL, "--timeout=1", "--retries=0"))


def test_a_long_log_arrives_whole(nearmiss, github):
    github.storage.files["/blob/1000"] = b"compiling one more file\n" * 500_000 + RED.encode()
    assert len(nearmiss.report(RUN_URL)["failures"]) == 2


@pytest.mark.parametrize("form", ["text", "json", "markdown", "github"])
def test_a_token_in_a_log_is_masked(nearmiss, github, form):
    log = pytest_log({"test_login": f"ValueError: {TOKEN} was refused"})
    output = nearmiss("-f", form, stdin=log.encode()).stdout
    assert "was refused" in output
    assert TOKEN not in output


@pytest.mark.parametrize(
    ("arguments", "env", "words"),
    [
        (
            [f"https://user:{SIGNATURE}@github.com/a/b/pull/5?{SIGNATURE}"],
            {},
            "not the URL of a run",
        ),
        (["--run", RUN], {}, "give --repo"),
        (["--repo", "a/../b", "--run", RUN], {}, "must be OWNER/NAME"),
        (["--repo", REPOSITORY], {}, "--repo needs --run"),
        (["--repo", REPOSITORY, "--run", "latest"], {}, "--run"),
        ([RUN_URL], {"GITHUB_API_URL": "nonsense"}, "GITHUB_API_URL is not"),
        ([RUN_URL], {"GH_TOKEN": f"{TOKEN}\nX-More: 1"}, "control character"),
    ],
)
def test_bad_usage_is_named_before_any_request(nearmiss, github, arguments, env, words):
    assert words in failed(nearmiss, *arguments, env=env)
    assert github.requests == []


def test_progress_shows_on_a_terminal_only(nearmiss, github):
    assert nearmiss(RUN_URL).stderr == ""
    screen, terminal = pty.openpty()
    done = subprocess.run(
        [nearmiss.program, "-f", "json", RUN_URL],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=nearmiss.environment,
    )
    os.close(terminal)
    assert b"0 of 1 jobs" in os.read(screen, 4096)
    os.close(screen)
    assert json.loads(done.stdout)["summary"]["failed"] == 2
