"""action.yml's steps, run as a runner would run them."""

import hashlib
import io
import json
import os
import platform
import re
import shutil
import subprocess
import tarfile
from types import SimpleNamespace

import pytest
import yaml
from checkout import BUG, Checkout
from conftest import PYTEST
from fake_github import READ_ONLY, REPOSITORY, RUN, TOKEN, FakeGitHub, refusal
from made_logs import GREEN, NEAR_MISS, PASSING, RED, SOURCE_OF_NEAR_MISS, SOURCE_OF_RED

EXPRESSION = re.compile(r"\$\{\{ *(\S+) *\}\}")


class Runner:
    def __init__(self, nearmiss, github, folder):
        self.github = github
        self.action_path = nearmiss.root
        self.action = yaml.safe_load((nearmiss.root / "action.yml").read_text())
        self.workspace, self.temp, self.bin = (folder / name for name in ["a b", "temp", "bin"])
        for made in (self.workspace, self.temp, self.bin):
            made.mkdir()
        (self.bin / "nearmiss").symlink_to(nearmiss.program)
        self.cache = folder / "cache"
        self.event = {"pull_request": {"number": 5}}
        folders = os.environ["PATH"].split(":")
        others = [folder for folder in folders if not shutil.which("nearmiss", path=folder)]
        self.environment = nearmiss.environment | {
            "PATH": ":".join([str(self.bin), *others]),
            "GITHUB_API_URL": github.api,
            "GITHUB_SERVER_URL": github.storage.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": str(RUN),
            "GITHUB_WORKSPACE": str(self.workspace),
            "GITHUB_EVENT_PATH": str(self.temp / "event"),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "RUNNER_TEMP": str(self.temp),
            "RUNNER_OS": "Linux",
        }

    def write(self, path, text):
        (self.workspace / path).parent.mkdir(parents=True, exist_ok=True)
        (self.workspace / path).write_text(text)

    def use_cache(self, action, key, path):
        if action.startswith("actions/cache/save@"):
            shutil.copytree(path, self.cache / key, dirs_exist_ok=True)
            return
        assert action.startswith("actions/cache/restore@")
        shutil.rmtree(path, ignore_errors=True)  # Each job starts on a fresh machine.
        if (self.cache / key).exists():
            shutil.copytree(self.cache / key, path)

    def __call__(self, **inputs):
        context = {
            "github.token": TOKEN,
            "github.action_repository": "owner/nearmiss",
            "github.event.workflow_run.id": str(self.event.get("workflow_run", {}).get("id", "")),
        }

        def expand(text):
            return EXPRESSION.sub(lambda match: context.get(match[1], ""), text)

        for name, declared in self.action["inputs"].items():
            default = expand(declared.get("default", ""))
            context[f"inputs.{name}"] = inputs.pop(name.replace("-", "_"), default)
        assert inputs == {}
        (self.temp / "event").write_text(json.dumps(self.event))
        (self.temp / "summary").write_text("")
        log, status = "", 0
        for step in self.action["runs"]["steps"]:
            _, always, condition = step.get("if", "").rpartition("always() && ")
            if status != 0 and not always:
                continue
            if condition and not context.get(condition.removesuffix(" != ''")):
                continue
            if step.get("uses", "").startswith("actions/upload-artifact@"):
                name, path = (expand(step["with"][key]) for key in ("name", "path"))
                self.github.add_artifact(name, path, int(self.environment["GITHUB_RUN_ID"]))
                continue
            if "uses" in step:
                self.use_cache(
                    step["uses"], *map(expand, (step["with"][k] for k in ("key", "path")))
                )
                continue
            assert step["shell"] == "bash"
            assert "${{" not in step["run"]
            (self.temp / "output").write_text("")
            own = {name: expand(value) for name, value in step["env"].items()}
            done = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", step["run"]],
                cwd=self.workspace,
                env=self.environment | own | {"GITHUB_ACTION_PATH": str(self.action_path)},
                capture_output=True,
                text=True,
            )
            log += done.stdout + done.stderr
            for line in (self.temp / "output").read_text().splitlines():
                name, value = line.split("=", 1)
                context[f"steps.{step['id']}.outputs.{name}"] = value
            status = done.returncode
        return SimpleNamespace(
            status=status,
            log=log,
            summary=(self.temp / "summary").read_text(),
            outputs={name: expand(out["value"]) for name, out in self.action["outputs"].items()},
            program=context.get("steps.install.outputs.program")
            or context.get("steps.build.outputs.program"),
        )


@pytest.fixture
def runner(nearmiss, tmp_path):
    with FakeGitHub() as github:
        runner = Runner(nearmiss, github, tmp_path)
        runner.write("test.log", RED)
        yield runner


def test_one_step_gives_summary_annotations_comment_and_outputs(runner):
    runner.write("tests/test_ops.py", SOURCE_OF_RED)
    done = runner(logs="test.log", platform="the gpu")
    assert done.status == 0, done.log
    assert "::error file=tests/test_ops.py,line=5," in done.log
    (comment,) = runner.github.comments
    for page in (done.summary, comment["body"]):
        assert page.count("2 tests failed on `the gpu`") == 1
        assert "+++ b/tests/test_ops.py" in page
    with open(done.outputs.pop("html")) as page:
        assert "<h1>2 tests failed" in page.read()
    with open(done.outputs.pop("report")) as report:
        counts = json.load(report)["summary"]
    assert done.outputs == {name: str(counts[name.replace("-", "_")]) for name in done.outputs}
    assert (done.outputs["suspect"], done.outputs["passed"]) == ("1", "1")


def test_fail_on_fails_the_step_after_everything_is_reported(runner):
    done = runner(logs="test.log", fail_on="unclear, suspect")
    assert (done.status, done.outputs["failed"], len(runner.github.comments)) == (1, "2", 1)
    assert runner(logs="test.log", fail_on="new", baseline="test.log").status == 0


@pytest.fixture
def pull_request(runner):
    """A near miss in a pull request, in a test that passed on its base branch."""
    runner.event = {"pull_request": {"number": 5, "base": {"ref": "main"}}}
    runner.environment["GITHUB_JOB"] = "test"
    runner.write("test.log", NEAR_MISS)
    runner.write("tests/test_ops.py", SOURCE_OF_NEAR_MISS)
    runner.github.add_run(55)
    for name, label in [("test (linux)", "ubuntu-24.04"), ("test (mac)", "macos-15")]:
        runner.github.add_job(name, PASSING, "success", [label], run=55)
    runner.github.add_job("lint", "All checks passed!", "success", ["ubuntu-24.04"], run=55)
    return runner


def test_a_near_miss_is_advised_on_the_users_word_and_held_back_with_one(pull_request):
    github = pull_request.github
    alone = pull_request(logs="test.log", baseline_branch="none", only_platform_changed="true")
    assert (alone.outputs["rounding"], github.downloaded()) == ("1", [])
    assert "+++ b/tests/test_ops.py" in github.comments[0]["body"]

    done = pull_request(logs="test.log")
    assert (done.status, done.outputs["rounding"], done.outputs["unclear"]) == (0, "0", "1")
    assert github.downloaded() == [(55, "test (linux)")]
    assert github.seen("GET", f"runs/{RUN}/jobs") == []
    (comment,) = github.comments
    with open(done.outputs["html"]) as html:
        for page in (done.summary, comment["body"], done.log, html.read()):
            assert "passed on this platform in the baseline" in page
            assert "+++ b/" not in page
    assert (
        f"[run 55]({github.storage.url}/{REPOSITORY}/actions/runs/55) of `main`" in comment["body"]
    )


def test_an_input_names_another_branch_and_a_saved_baseline_comes_first(pull_request):
    pull_request.github.add_run(56, "release")
    pull_request.github.add_job("test", NEAR_MISS, labels=["ubuntu-24.04"], run=56)
    assert "0 new, 1 known" in pull_request(logs="test.log", baseline_branch="release").summary
    assert "0 new, 1 known" in pull_request(logs="test.log", baseline="test.log").summary
    assert pull_request.github.downloaded() == [(56, "test")]


@pytest.mark.parametrize("ending", [f"runs/{RUN}", "/runs", "/jobs", "/logs"])
def test_a_missing_permission_is_one_line_unless_a_baseline_was_asked_for(pull_request, ending):
    pull_request.github.fail("GET", ending, READ_ONLY, times=9)
    done = pull_request(logs="test.log")
    assert (done.status, done.outputs["unclear"]) == (0, "1")
    assert done.log.count("actions: read") == 1
    assert "actions: read" not in done.summary + pull_request.github.comments[0]["body"]
    assert "incomplete" not in done.log
    for asking in ({"baseline_branch": "main"}, {"fail_on": "new"}):
        assert "actions: read" in pull_request(logs="test.log", **asking).summary


def test_a_push_and_a_green_pull_request_ask_for_no_baseline(pull_request):
    pull_request.write("green.log", GREEN)
    assert pull_request(logs="green.log", comment="false").status == 0
    pull_request.event = {}
    assert pull_request(logs="test.log", comment="false").outputs["unclear"] == "1"
    assert pull_request.github.requests == []


def test_a_forks_run_is_compared_with_the_base_of_its_pull_request(pull_request):
    github = pull_request.github
    github.add_job("test (mac)", NEAR_MISS, labels=["macos-15"])
    head = {"label": "fork:topic", "sha": "abc"}
    github.pulls.append({"number": 5, "head": head, "base": {"ref": "main"}})
    trigger = {"id": RUN, "head_sha": "abc", "head_branch": "topic"}
    trigger["head_repository"] = {"full_name": "fork/project"}
    pull_request.event = {"workflow_run": trigger}
    pull_request.environment["GITHUB_RUN_ID"] = "78"
    assert pull_request().outputs["unclear"] == "1"
    assert github.downloaded() == [(55, "test (mac)"), (RUN, "test (mac)")]


@pytest.fixture
def recorded(pull_request, nearmiss):
    """A push to main has kept its record, and a pull request with a small bug has made its own."""
    runner = pull_request
    shutil.copytree(nearmiss.root / "testdata/record/python", runner.workspace, dirs_exist_ok=True)
    (runner.workspace / "tests/test_ops.py").unlink()
    nearmiss.folder = runner.workspace
    record = ["record", "-o", "linux job.json", "--", *PYTEST]
    assert nearmiss(record[0], "--noise", *record[1:]).returncode == 0
    with_pull, runner.event = (runner.event, dict(runner.environment)), {}
    runner.environment |= {"GITHUB_EVENT_NAME": "push", "GITHUB_RUN_ID": "55"}
    done = runner(record="linux job.json", fail_on="drift")
    assert done.status == 0, done.log
    runner.event, runner.environment = with_pull
    runner.environment["GITHUB_EVENT_NAME"] = "pull_request"
    assert nearmiss(*record, env={"VARIANT": "bug"}).returncode == 1
    return runner


def test_a_branch_keeps_its_record_for_pull_requests(recorded):
    github = recorded.github
    done = recorded(record="linux job.json", fail_on="drift")
    assert (done.status, done.outputs["suspect"], done.outputs["drifted"]) == (1, "1", "1")
    assert "on `main`, rounding moves it by" in github.comments[0]["body"]
    assert [it["name"] for it in github.artifacts] == ["nearmiss-linux_job.json"]
    assert github.downloaded() == []

    recorded.environment["GITHUB_EVENT_NAME"] = "push"
    assert recorded(record="linux job.json", fail_on="any").status == 1
    assert len(github.artifacts) == 2


def test_logs_stand_in_for_a_record_that_has_expired_is_broken_or_is_a_forks(recorded):
    github = recorded.github
    (kept,) = github.artifacts
    from_a_fork = kept["workflow_run"] | {"head_repository_id": 2}
    for change, cause in [
        ({"expired": True}, "it has expired"),
        ({"workflow_run": from_a_fork}, "it has kept none"),
        ({"id": 1}, "its logs stand in"),
    ]:
        github.artifacts[:] = [kept | change]
        github.requests.clear()
        done = recorded(record="linux job.json")
        assert (done.status, done.outputs["drifted"]) == (0, "0"), done.log
        assert cause in done.summary
        assert "rounding moves it" not in done.summary
        assert github.downloaded() != []


def test_logs_are_paths_or_globs_one_per_line(runner):
    runner.write("out/deep/a b.log", RED)
    runner.write("-x [1].txt", RED.replace("0.10s", "0.20s"))
    done = runner(logs="  out/**/*.log\r\n\n-x [1].txt\n", comment="false", annotations="false")
    assert (done.status, done.outputs["failed"], done.log) == (0, "4", "")
    assert runner.github.requests == []


def test_inputs_are_never_run_as_code(runner):
    text = "$(touch ran) `touch ran`; \"' --output=ran"
    done = runner(logs=f"test.log\n{text}", platform=text, comment_key=text)
    assert done.status == 2
    assert f"{text}: No such file" in done.log
    assert len(runner.github.comments) == 1
    assert not (runner.workspace / "ran").exists()


@pytest.mark.parametrize(
    "inputs", [{}, {"run": str(RUN)}, {"run": "{server}/owner/project/actions/runs/77"}]
)
def test_a_last_job_reads_the_others_logs_once(runner, inputs):
    runner.github.add_job("test (windows)", RED, labels=["windows-2025"])
    runner.github.add_job("test (linux)", GREEN, conclusion="success", labels=["ubuntu-24.04"])
    runner.github.add_job("report", conclusion=None)
    inputs = {
        name: value.format(server=runner.github.storage.url) for name, value in inputs.items()
    }
    assert runner(**inputs).status == 0
    assert "failed on windows-x86_64" in runner.github.comments[0]["body"]
    assert len(runner.github.storage.requests) == 2


def test_under_workflow_run_it_reports_the_run_that_ended(runner):
    runner.environment["GITHUB_RUN_ID"] = "99"
    fork = {"head_repository": {"owner": {"login": "fork"}}, "head_branch": "b", "head_sha": "abc"}
    runner.event = {"workflow_run": {"id": RUN, "pull_requests": []} | fork}
    runner.github.pulls = [{"number": 8, "head": {"label": "fork:b", "sha": "abc"}}]
    runner.github.add_job("test", RED)
    done = runner()
    assert [comment["pull"] for comment in runner.github.comments] == [8]
    assert "::error" not in done.log


def test_with_a_read_only_token_the_summary_has_the_report_once(runner):
    runner.github.fail("POST", "/comments", READ_ONLY)
    done = runner(logs="test.log")
    assert (done.status, done.summary.count("2 tests failed")) == (0, 1)
    assert "pull-requests: write" in done.log


def test_the_comment_inputs_reach_the_comment(runner):
    runner.github.add_comment("<!-- nearmiss:gpu -->", "some-app[bot]", pull=9)
    runner(logs="test.log", pr="9", comment_key="gpu", comment_author="some-app[bot]")
    assert ["2 tests failed" in comment["body"] for comment in runner.github.comments] == [True]


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"comment": "yes"}, "true or false"),
        ({"config": "no.toml"}, "no.toml"),
        ({"fail_on": "x"}, "x"),
    ],
)
def test_a_bad_input_fails_the_step(runner, inputs, words):
    done = runner(logs="test.log", **inputs)
    assert (done.status, runner.github.requests) == (2, [])
    assert words in done.log


class TestWithNoProgramOnThePath:
    @pytest.fixture(autouse=True)
    def action_copy(self, runner, nearmiss, tmp_path):
        """A copy of the action whose `dev` notes each call, and compiles nothing."""
        (runner.bin / "nearmiss").unlink()
        copy = runner.action_path = tmp_path / "action"
        shutil.copytree(nearmiss.root / ".github/action", copy / ".github/action")
        for name in ("meson.build", "meson_options.txt"):
            shutil.copy(nearmiss.root / name, copy)
        for folder in ("cmd", "lib", "build/cmd"):
            (copy / folder).mkdir(parents=True)
        # Like a real build, the program runs only where its libraries are installed.
        program = copy / "build/cmd/nearmiss"
        program.write_text(
            f'#!/bin/sh\ntest -f "{copy}/installed" && exec "{nearmiss.program}" "$@"\n'
        )
        program.chmod(0o755)
        # No test may reach github.com, so a folder of the loopback server stands for it.
        public = f"{runner.github.storage.url}/public"
        (runner.bin / "curl").write_text(
            f"#!/bin/bash\nto={public}\n"
            f'exec {shutil.which("curl")} "${{@/#https:\\/\\/github.com/$to}}"\n'
        )
        (runner.bin / "curl").chmod(0o755)
        (copy / "dev").write_text(f'echo "$1" >>"{copy}/calls"; touch "{copy}/installed"\n')

    @pytest.fixture
    def publish(self, runner, nearmiss):
        def publish(script=f'exec "{nearmiss.program}" "$@"', checksum=None, damage=bytes, at=""):
            version = nearmiss("--version").stdout.split()[1]
            name = f"nearmiss-{version}-linux-{platform.machine()}"
            content, packed = f"#!/bin/sh\n{script}\n".encode(), io.BytesIO()
            member = tarfile.TarInfo(f"{name}/bin/nearmiss")
            member.size, member.mode = len(content), 0o755
            with tarfile.open(fileobj=packed, mode="w:gz") as archive:
                archive.addfile(member, io.BytesIO(content))
            actual = hashlib.sha256(packed.getvalue()).hexdigest()
            path = f"{at}/owner/nearmiss/releases/download/v{version}/{name}.tar.gz"
            files = runner.github.storage.files
            files[path] = damage(packed.getvalue())
            if checksum != "":
                files[path + ".sha256"] = f"{checksum or actual}  {name}.tar.gz\n".encode()
            return actual

        return publish

    def test_the_release_is_used(self, runner, publish):
        checksum = publish()
        for pinned in ["", checksum.upper()]:
            done = runner(logs="test.log", sha256=pinned)
            assert done.outputs["failed"] == "2"
            assert done.program.startswith(str(runner.temp))

    @pytest.mark.parametrize(("published", "pinned"), [("0" * 64, ""), ("", ""), (None, "0" * 64)])
    def test_an_unverified_release_is_never_run(self, runner, publish, published, pinned):
        publish("touch ran", published)
        done = runner(logs="test.log", sha256=pinned)
        assert (done.status, done.program) == (2, None)
        assert "checksum" in done.log
        assert not (runner.workspace / "ran").exists()

    @pytest.mark.parametrize("is_published", [False, True])
    def test_with_no_release_that_runs_it_builds(self, runner, publish, is_published):
        if is_published:
            publish("exit 127")
        done = runner(logs="test.log")
        assert (runner.action_path / "calls").read_text() == "run\n"
        assert done.outputs["failed"] == "2"

    @pytest.mark.parametrize("pinned", ["", "0" * 64])
    def test_a_login_page_is_no_release(self, runner, publish, pinned):
        publish(damage=lambda archive: b"<html>Sign in</html>")
        done = runner(logs="test.log", sha256=pinned)
        assert (done.status, done.outputs["failed"]) == (0, "2")
        assert "not a release archive" in done.log

    @pytest.mark.parametrize("has_that_owner", [False, True])
    def test_enterprise_asks_github_com_only_for_an_action_from_there(
        self, runner, publish, has_that_owner
    ):
        publish(at="/public")
        if not has_that_owner:
            runner.github.fail("GET", "/users/owner", refusal(404, "Not Found"))
        assert runner(logs="test.log").outputs["failed"] == "2"
        assert (runner.action_path / "calls").exists() == has_that_owner
        assert not any("Authorization" in sent.headers for sent in runner.github.storage.requests)

    def test_a_workflow_that_may_only_read_the_cache_does_not_try_to_write_it(self, runner):
        runner.environment["GITHUB_EVENT_NAME"] = "workflow_run"
        assert "on a push to the default branch" in runner(logs="test.log").log
        assert not runner.cache.exists()

    def test_an_archive_that_is_cut_short_stops_the_step(self, runner, publish):
        publish(damage=lambda archive: archive[:20])
        assert runner(logs="test.log").status == 2

    def test_a_build_is_kept_until_the_source_changes(self, runner):
        def calls_of_a_job():
            (runner.action_path / "calls").write_text("")
            assert runner(logs="test.log", fail_on="any").status == 1
            return (runner.action_path / "calls").read_text().split()

        assert calls_of_a_job() == ["run"]
        assert calls_of_a_job() == []
        (runner.action_path / "installed").unlink()
        assert calls_of_a_job() == ["packages"]
        (runner.action_path / "lib/new.cpp").write_text("int x;")
        assert calls_of_a_job() == ["run"]

    def test_windows_is_told_what_to_do_instead(self, runner):
        runner.environment["RUNNER_OS"] = "Windows"
        done = runner(logs="test.log")
        assert done.status == 2
        assert "a later Linux job" in done.log


def test_the_manual_names_every_input_and_output_and_uses_no_other(runner, nearmiss):
    manual = (nearmiss.root / "docs/github.md").read_text()
    for name in [*runner.action["inputs"], *runner.action["outputs"]]:
        assert f"`{name}`" in manual
    workflows = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", manual, re.S)]
    steps = [step for one in workflows for job in one["jobs"].values() for step in job["steps"]]
    uses = [step for step in steps if "/nearmiss@" in step.get("uses", "")]
    assert len(uses) == len(workflows) == 5
    assert all(step.get("with", {}).keys() <= runner.action["inputs"].keys() for step in uses)


def test_explain_blames_a_line_in_the_job_that_runs_the_tests_and_nowhere_else(
    runner, nearmiss, says
):
    checkout = Checkout(nearmiss, runner.workspace.name).with_air()
    checkout.edit("pkg/air.py", BUG)
    runner.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    command = f'test -z "$GH_TOKEN" && {" ".join(PYTEST)}'
    subprocess.run(f"{command} >test.log", shell=True, cwd=runner.workspace, env=runner.environment)

    done = runner(logs="test.log", explain=command, baseline_branch="none")
    assert (done.status, done.outputs["suspect"]) == (0, "2"), done.log
    assert "::error file=pkg/air.py,line=5," in done.log
    assert "+ return pressure / 101300.0" in runner.github.comments[0]["body"]

    done = runner(logs="test.log", explain=command, explain_base="nowhere")
    assert (done.status, done.outputs["failed"]) == (0, "2")
    assert says(done.log)

    for event in ["workflow_run", "pull_request_target"]:
        runner.environment["GITHUB_EVENT_NAME"] = event
        done = runner(logs="test.log", explain=f"touch {runner.temp}/ran")
        assert (done.status, f"unsafe under {event}" in done.log) == (2, True)
        assert not (runner.temp / "ran").exists()
