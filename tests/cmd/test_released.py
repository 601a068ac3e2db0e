"""What an earlier release wrote, and what was written against it, still works."""

import json
import re

import pytest
import yaml
from conftest import ROOT


@pytest.fixture(params=sorted((ROOT / "testdata/released").iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


def load(path):
    return json.loads(path.read_text())


def members_of(value, path=""):
    """The path of every member, and of every value that is not null with its kind."""
    if isinstance(value, list):
        return {member for item in value for member in members_of(item, path + "[]")}
    if isinstance(value, dict):
        paths = {f"{path}.{name}": item for name, item in value.items() if name != "evidence"}
        return set(paths).union(*(members_of(item, inner) for inner, item in paths.items()))
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return set() if value is None else {f"{path}: {kind}"}


def is_part_of(old, new):
    if isinstance(old, dict):
        return all(name in new and is_part_of(item, new[name]) for name, item in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_part_of, old, new))
    return old == new


def test_a_saved_report_opens_whole_and_its_members_remain(nearmiss, release):
    path = release / "report.json"
    old = load(path)
    # It holds an input that could not be read.
    baseline = (
        [] if old.get("compared_with") else ["--baseline", nearmiss.logs / "pytest-plain.log"]
    )
    new = nearmiss.report(path, *baseline, status=2)
    # What the first releases stored as warnings are gaps now, and are told in the same words.
    assert set(old["warnings"]) <= set(new["warnings"])
    for run in old["evidence"]["runs"]:
        run.pop("warnings", None)
    assert is_part_of(old["evidence"], new["evidence"])
    assert members_of(old) - members_of(new) == set()
    for name in ("test", "suite", "runner", "outcome", "platform", "message", "location"):
        assert [f[name] for f in new["failures"]] == [f[name] for f in old["failures"]]


@pytest.mark.parametrize(
    ("warning", "kind"),
    [
        (
            "the job timed out or was cancelled, so failures may be missing (GitHub calls it so)",
            "stopped",
        ),
        ("a build failed, so failures may be missing (line 7: make: *** [a] Error 1)", "not_built"),
        ("tests were not run, so failures may be missing (line 1: No tests ran)", "not_run"),
        ("a step failed, so failures may be missing (line 2: Finished: FAILURE)", "failed_step"),
        (
            "2_Test.txt: the pytest run that starts at line 1 ends before its summary, "
            "so failures may be missing",
            "cut_short",
        ),
        ("the log has no runner's summary, so failures may be missing", "no_summary"),
        ("cargo counts 2 failures at line 9, but the log shows only 0", "miscounted"),
    ],
)
def test_a_saved_warning_of_missing_failures_becomes_a_gap(nearmiss, warning, kind):
    run = {
        "source": "a.log",
        "has_tests": True,
        "warnings": [warning],
        "passes": "",
        "failures": [],
    }
    saved = json.dumps({"schema_version": 1, "evidence": {"errors": [], "runs": [run]}})
    report = nearmiss.report("--fail-on", "any", stdin=saved.encode(), status=1)
    assert [gap["kind"] for gap in report["runs"][0]["gaps"]] == [kind]
    assert [text.replace(" or killed", "") for text in report["warnings"]] == [f"a.log: {warning}"]


def test_saved_passes_still_belong_to_their_tests(nearmiss, release):
    log = b"FAILED test_kernels.py::test_layer_norm_fp32[8] - KeyError: 1\n"
    report = nearmiss.report(release / "report.json", "--platform", "new", "-", stdin=log, status=2)
    assert [f["passes_on"] for f in report["failures"] if f["platform"] == "new"] == [["mac"]]


def test_every_key_of_a_configuration_still_takes_effect(nearmiss, release, example):
    report = nearmiss.report("--config", release / "nearmiss.toml", release / "drift.log", example)
    by_op = {failure["op"]: failure for failure in report["failures"]}
    (drift,) = (failure for failure in report["failures"] if failure["test"] == "Drift.lowp")
    assert drift["dtype"] == "bf16"
    assert drift["suggestion"]["code"] == "expect_no_drift(out, ref, budget=5e-2)"
    assert by_op["normalise"]["platform"] == "linux-h100"
    assert by_op["matmul"]["grounds"][-1]["rule"] == "above_ceiling"


def test_every_flag_remains(nearmiss, release):
    for command, flags in load(release / "interface.json")["flags"].items():
        assert set(flags) <= set(re.findall(r"--?[a-z][\w-]*", nearmiss(command, "--help").stdout))


def test_the_action_keeps_its_inputs_defaults_and_outputs(release):
    old = load(release / "interface.json")
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    defaults = {name: declared.get("default") for name, declared in action["inputs"].items()}
    assert old["action_inputs"].items() <= defaults.items()
    assert set(old["action_outputs"]) <= action["outputs"].keys()
    assert not any(declared.get("required") for declared in action["inputs"].values())


def test_a_report_that_kept_only_a_flag_of_its_baseline_is_judged_by_that(nearmiss, tmp_path):
    old = load(ROOT / "testdata/released/02518c3/report.json")

    def rules():
        (tmp_path / "old.json").write_text(json.dumps(old))
        failures = nearmiss.report(tmp_path / "old.json", status=2)["failures"]
        return {ground["rule"] for failure in failures for ground in failure["grounds"]}

    assert "passed_in_baseline" not in rules()
    for run in old["evidence"]["runs"]:
        for failure in run["failures"]:
            failure["passed_in_baseline"] = True
    assert "passed_in_baseline" in rules()
