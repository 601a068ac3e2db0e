"""`nearmiss record` and the plugin, with the real pytest."""

import json
import re
import shutil
import subprocess

import jsonschema
import pytest
from conftest import PYTEST, ROOT

SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())
PLUGIN = [*PYTEST, "-p", "pytest_nearmiss"]


class Project:
    def __init__(self, nearmiss):
        self.nearmiss, self.folder = nearmiss, nearmiss.folder

    def write(self, text, name="test_it.py"):
        (self.folder / name).write_text(text)

    def record(self, name, *flags, status=0, variant="", tests=()):
        env = {"VARIANT": variant}
        done = self.nearmiss("record", *flags, "-o", name, "--", *PYTEST, *tests, env=env)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def run(self, *arguments, variant="", command=PYTEST):
        env = self.nearmiss.environment | {"VARIANT": variant, "PYTHONPATH": ROOT / "lib/record"}
        done = subprocess.run(
            [*command, *arguments], cwd=self.folder, env=env, capture_output=True, text=True
        )
        self.write(done.stdout, "test.log")
        return done

    def verdicts(self, *inputs):
        report = self.nearmiss.report("--baseline", "main.json", *inputs)
        jsonschema.validate(report, SCHEMA)
        return {
            it["test"].partition("::")[2]: (it["verdict"], it["grounds"][0]["rule"])
            for it in report["failures"]
        }

    def recorded(self, name="main.json"):
        (run,) = self.nearmiss.report(name)["evidence"]["runs"]
        tests = (test for recording in run["recordings"] for test in recording["tests"])
        return {it["test"].partition("::")[2]: it.get("assertions", []) for it in tests}


@pytest.fixture
def project(nearmiss):
    return Project(nearmiss)


@pytest.fixture(scope="module")
def green_record():
    return {}


@pytest.fixture
def kernels(project, green_record):
    shutil.copytree(ROOT / "testdata/record/python", project.folder, dirs_exist_ok=True)
    if not green_record:
        project.record("main.json", "--noise")
        green_record["text"] = (project.folder / "main.json").read_text()
    project.write(green_record["text"], "main.json")
    return project


def test_a_record_settles_a_plain_log_as_the_readme_shows(kernels, nearmiss):
    kernels.run(variant="bug")
    assert nearmiss.report("test.log")["failures"][0]["verdict"] == "unclear"
    assert kernels.verdicts("test.log") == {"test_variance": ("suspect", "beyond_noise")}
    shown = re.search(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    printed = nearmiss("--baseline", "main.json", "test.log").stdout

    def without_figures(text):
        return re.sub(r"\d[\d.e-]*", "#", " ".join(text.split()))

    assert without_figures(shown.partition("...\n")[2]) in without_figures(printed)


def test_a_result_that_has_passed_is_rounding_under_a_tighter_tolerance(kernels, nearmiss):
    test = kernels.folder / "test_kernels.py"
    test.write_text("\n\n" + test.read_text().replace("atol=1e-5", "atol=1e-17, rtol=0"))
    kernels.run(variant="reordered")
    assert kernels.verdicts("test.log")["test_softplus"][0] == "rounding"
    assert nearmiss("fix", "--write", "--baseline", "main.json", "test.log").returncode == 0
    assert [kernels.run(variant=it).returncode for it in ("reordered", "", "bug")] == [0, 0, 1]


def test_a_gate_on_drift_does_not_pass_for_lack_of_a_record(kernels, nearmiss, says):
    log = nearmiss.logs / "pytest-plain.log"
    done = nearmiss("--baseline", "main.json", "--fail-on", "drift", log)
    assert done.returncode == 2
    assert says(done.stderr)
    assert nearmiss("--baseline", "main.json", "--fail-on", "drift,any", log).returncode == 1
    kernels.write(
        "test a ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured\n", "cargo.log"
    )
    assert nearmiss("record", "-o", "cargo.json", "--", "cat", "cargo.log").returncode == 0
    assert nearmiss("--baseline", "main.json", "--fail-on", "drift", "cargo.json").returncode == 2


def test_a_passing_test_that_has_moved_is_drift_in_every_format(kernels, nearmiss):
    kernels.record("harmless.json", variant="reordered")
    assert (
        nearmiss("--baseline", "main.json", "--fail-on", "drift", "harmless.json").returncode == 0
    )
    kernels.record("pr.json", variant="bug", status=1)
    report = nearmiss.report("--baseline", "main.json", "--fail-on", "drift", "pr.json", status=1)
    jsonschema.validate(report, SCHEMA)
    (drift,) = report["drifted"]
    assert drift["test"] == "test_kernels.py::test_softplus"
    assert (drift["location"]["file"], drift["location"]["line"]) == ("test_kernels.py", 13)
    kernels.write(json.dumps(report), "saved.json")
    for form in ("text", "markdown", "html", "github"):
        assert "test_softplus" in nearmiss("-f", form, "saved.json").stdout


def test_shards_merge_in_any_order(kernels, nearmiss):
    kernels.record("a.json", "--noise", tests=["-k", "variance"])
    kernels.record("b.json", "--noise", tests=["-k", "softplus"])
    one, other = (nearmiss.report(*it) for it in (["a.json", "b.json"], ["b.json", "a.json"]))
    assert one == other
    kernels.write(json.dumps(one), "main.json")
    kernels.record("pr.json", variant="bug", status=1)
    summary = nearmiss.report("--baseline", "main.json", "pr.json")["summary"]
    assert (summary["suspect"], summary["drifted"]) == (1, 1)


def test_a_record_that_is_cut_malformed_or_of_another_suite_gives_no_verdict(kernels, nearmiss):
    kernels.run(variant="bug")
    whole = (kernels.folder / "main.json").read_text()
    for text in (whole[:-200], whole.replace('"margins":[', '"margins":["x",')):
        kernels.write(text, "broken.json")
        done = nearmiss("--baseline", "broken.json", "test.log")
        assert done.returncode == 2
        assert "broken.json" in done.stderr
        assert "its noise" not in done.stdout
    (kernels.folder / "test_kernels.py").rename(kernels.folder / "test_others.py")
    kernels.run(variant="bug")
    assert kernels.verdicts("test.log")["test_variance"][0] == "unclear"
    assert "another suite" in nearmiss("--baseline", "main.json", "test.log").stdout


def test_another_assertion_on_the_same_line_is_no_counterpart(kernels, nearmiss):
    test = kernels.folder / "test_kernels.py"
    test.write_text(test.read_text().replace("variance(X), 3.06", "X.std() ** 2, 3.0600000001"))
    kernels.run()
    (failure,) = nearmiss.report("--baseline", "main.json", "test.log")["failures"]
    assert failure["grounds"][-1]["rule"] == "not_in_record"


def test_the_plugin_records_by_itself(kernels):
    flags = ["--nearmiss-record=main.json", "--nearmiss-noise"]
    assert kernels.run(*flags, command=PLUGIN).returncode == 0
    bare = json.loads((kernels.folder / "main.json").read_text())
    jsonschema.validate(
        bare["evidence"], SCHEMA["properties"]["evidence"] | {"$defs": SCHEMA["$defs"]}
    )
    kernels.run("--nearmiss-record=pr.json", command=PLUGIN, variant="bug")
    for inputs in (["pr.json"], ["pr.json", "test.log"]):
        assert kernels.verdicts(*inputs) == {"test_variance": ("suspect", "beyond_noise")}
        assert kernels.nearmiss.report(*inputs)["summary"]["failed"] == 1


def test_no_other_file_is_written_over(kernels, nearmiss, says):
    before = (kernels.folder / "kernels.py").read_text()
    assert nearmiss("record", "-o", "kernels.py", "--", "true").returncode == 2
    assert says(kernels.run("--nearmiss-record=kernels.py", command=PLUGIN).stderr)
    assert (kernels.folder / "kernels.py").read_text() == before


FORMS = {
    "allclose": "np.testing.assert_allclose(np.array([a]), [b], rtol=1e-9)",
    "almost_equal": "np.testing.assert_almost_equal(a, b, decimal=9)",
    "approx": "assert a == pytest.approx(b, rel=1e-9)",
    "places": "unittest.TestCase().assertAlmostEqual(a, b, places=9)",
    "series": "pd.testing.assert_series_equal(pd.Series([a]), pd.Series([b]), rtol=1e-9, atol=0)",
    "np_allclose": "assert np.allclose([a], [b], rtol=1e-9, atol=0)",
    "isclose": "assert math.isclose(a, b)",
    "bound": "assert abs(a - b) < 1e-9",
    "helper": "near(a, b, atol=1e-9)",
}
ALL_FORMS = """import math, os, unittest
import numpy as np, pandas as pd, pytest
from helpers import near

@pytest.fixture
def a():
    return sum([0.1] * 10) + (1e-6 if os.environ["VARIANT"] else 0)

b = 1.0

def test_expects_a_miss(a):
    with pytest.raises(AssertionError):
        np.testing.assert_allclose(a, 2)
""" + "".join(f"\ndef test_{name}(a):\n    {line}\n" for name, line in FORMS.items())


def test_every_form_is_recorded_and_keeps_its_outcome_and_its_message(project):
    project.write(ALL_FORMS)
    helper = (
        "def near(x, y, atol):\n    if abs(x - y) > atol:\n        raise AssertionError('far')\n"
    )
    project.write(helper, "helpers.py")
    project.write('helpers = ["helpers:near"]', ".nearmiss.toml")
    project.record("main.json", "--noise")
    for name in FORMS:
        (assertion,) = project.recorded()[f"test_{name}"]
        assert assertion["margins"][0]["error"] == 1 - sum([0.1] * 10)
        assert 0 < assertion["margins"][0]["noise"] < 1e-14

    def failures(output):
        text = output[output.index("= FAILURES =") : output.rindex(" in ")]
        return re.sub(r"0x[0-9a-f]+", "", text)

    recorded = project.record("pr.json", "--keep-going", variant="bug", status=1)
    assert failures(recorded.stdout) == failures(project.run(variant="bug").stdout)
    assert project.verdicts("pr.json") == {
        f"test_{name}": ("suspect", "beyond_noise") for name in FORMS
    }


def test_half_precision_has_noise_and_a_bare_allclose_has_figures(project):
    project.write(
        """import os, torch

def test_half():
    x = torch.linspace(-1, 1, 64)
    slope = 1.3 if os.environ["VARIANT"] else 1
    assert torch.allclose((x.bfloat16() * slope).sin().float(), x.sin(), atol=1e-2)
"""
    )
    project.record("main.json", "--noise")
    ((margin,),) = (it["margins"] for it in project.recorded()["test_half"])
    assert 1e-4 < margin["noise"] < 2e-2
    project.record("pr.json", variant="bug", status=1)
    (failure,) = project.nearmiss.report("--baseline", "main.json", "pr.json")["failures"]
    assert failure["verdict"] != "rounding"
    assert 0.1 < failure["observed"]["max_abs"] < 0.3


def test_unseeded_tests_are_told_from_those_that_nothing_moves(project, says):
    project.write(
        """import random, pytest

def test_unseeded():
    assert sum(random.random() for _ in range(1000)) == pytest.approx(500, abs=200)

def test_constant():
    assert 0.5 == pytest.approx(0.50000001)
"""
    )
    said = project.record("main.json", "--noise").stderr
    assert "1 test's results vary" in said
    assert says(said)
    margins = {name: it[0]["margins"][0] for name, it in project.recorded().items()}
    assert margins["test_unseeded"]["is_unseeded"]
    assert "noise" not in margins["test_constant"]


def test_one_fix_covers_the_assertions_after_a_miss(project, nearmiss):
    project.write(
        """from numpy.testing import assert_allclose

def test_sums():
    assert_allclose(sum([0.1] * 10), 1, rtol=1e-17)
    assert_allclose(sum([0.1] * 100), 10, rtol=1e-16)
"""
    )
    project.record("red.json", "--keep-going", status=1)
    assert "did not run" not in nearmiss("red.json").stdout
    assert nearmiss("fix", "--write", "red.json").returncode == 0
    assert project.run().returncode == 0


def test_workers_subtests_and_reruns_are_recorded(project):
    project.write(
        """import pathlib, unittest, pytest

class Sums(unittest.TestCase):
    def test_subtests(self):
        for n in (10, 20):
            with self.subTest(n=n):
                self.assertAlmostEqual(sum([0.1] * n), n / 10)

def test_passes_the_second_time():
    is_first = not pathlib.Path("mark").exists()
    pathlib.Path("mark").touch()
    assert sum([0.1] * 10) + is_first == pytest.approx(1)
"""
    )
    project.record("main.json", "--noise", tests=["-n", "2", "--reruns", "1"])
    recorded = project.recorded()
    assert [len(it["margins"]) for it in recorded["Sums::test_subtests"]] == [2]
    (margin,) = recorded["test_passes_the_second_time"][0]["margins"]
    assert margin["error"] < 1e-15
    assert margin["noise"] > 0


def test_a_long_loop_makes_a_small_record(project):
    project.write(
        """import math

def test_loop():
    for i in range(1, 20000):
        assert math.isclose(math.sqrt(i) ** 2, i)
"""
    )
    project.record("main.json")
    assert len(project.recorded()["test_loop"][0]["margins"]) < 30


def test_a_recorders_fault_is_counted_and_fails_no_test(project):
    project.write(
        """import numpy as np

class Odd:
    def allclose(self, *values, atol):
        return True

def test_odd():
    assert Odd().allclose(1.0, 2.0, atol="some")
"""
    )
    assert "ValueError at test_it.py:8" in project.record("main.json").stderr


def test_a_killed_run_leaves_a_record_that_is_incomplete(project, nearmiss):
    project.write(
        """import os, pytest

def test_first():
    assert 0.1 + 0.2 == pytest.approx(0.3)

def test_dies():
    os.kill(os.getpid(), 9)
"""
    )
    project.record("main.json", status=137)
    project.run("--nearmiss-record=bare.json", command=PLUGIN)
    for name in ("main.json", "bare.json"):
        assert len(project.recorded(name)["test_first"]) == 1
        assert nearmiss("--fail-on", "any", name).returncode == 1


def test_the_plugin_imports_no_framework(project):
    project.write(
        """import sys

def test_modules():
    assert 0.1 + 0.2 - 0.3 < 1e-9
    assert not {"numpy", "torch", "pandas"} & sys.modules.keys()
"""
    )
    project.record("main.json")
    assert len(project.recorded()["test_modules"]) == 1


LOOKALIKES = """import os, numpy as np, pytest
from numpy.testing import assert_allclose

BUG = bool(os.environ["VARIANT"])

def area(steps):
    steps = 10 if BUG else steps
    return float(np.sin((np.arange(steps) + 0.5) * np.pi / steps).sum() * np.pi / steps)

def test_statements():
    result = area(10)
    assert_allclose(result, 2, rtol=1e-2)
    result = area(1000)
    assert_allclose(result, 2, rtol=1e-6)

def test_rounds():
    for steps, limit in [(10, 1e-2), (1000, 1e-6)]:
        assert area(steps) == pytest.approx(2, rel=limit)

def test_dtypes():
    for dtype, limit in [(np.float32, 1e-5), (np.float64, 1e-13)]:
        x = np.linspace(1, 2, 50)
        root = np.sqrt(x.astype(np.float32 if BUG else dtype)).astype(dtype)
        assert_allclose(root**2, x, rtol=limit)

def test_small_element():
    x = np.array([1e6, 3e-10, 0.0])
    result = np.sqrt(x + [0, 0, 0.3]) ** 2 - [0, 0, 0.3]
    assert_allclose(result * [1, 1.05 if BUG else 1, 1], x + [0, 0, 1e-17], rtol=1e-10, atol=1e-15)
"""


def test_no_bug_is_excused_by_another_statement_round_or_element(project):
    project.write(LOOKALIKES)
    project.record("main.json", "--noise")
    project.run(variant="bug")
    project.record("pr.json", variant="bug", status=1)
    for source in ("test.log", "pr.json"):
        verdicts = {name: verdict for name, (verdict, _) in project.verdicts(source).items()}
        assert verdicts.pop("test_small_element") != "rounding"
        assert list(verdicts.values()) == ["suspect"] * 3


def test_mocks_and_pickle_do_not_meet_the_recorder(project):
    project.write(
        """import pickle, sys
from unittest import mock
from numpy.testing import assert_allclose

def test_mocks():
    value = 1.0
    with mock.patch("builtins.__import__", side_effect=ImportError):
        assert value == 1.0
    with mock.patch.dict(sys.modules, clear=True):
        assert value == 1.0

def test_pickle():
    assert pickle.loads(pickle.dumps(assert_allclose)) is assert_allclose
"""
    )
    project.record("main.json")


def test_the_plugins_own_record_holds_no_secret(project):
    project.write(
        """import os, pytest

@pytest.mark.parametrize("place", [os.environ["DB_PASSWORD"], "db://me:hunter22@host/x"])
def test_it(place):
    assert 0.1 + 0.2 == pytest.approx(0.3)
"""
    )
    project.nearmiss.environment["DB_PASSWORD"] = "Zq81-kk2mmP"
    project.run("--nearmiss-record=main.json", command=PLUGIN)
    assert list(project.recorded()) == ["test_it[***]", "test_it[db://me:***@host/x]"]
    assert not re.search("Zq81|hunter", (project.folder / "main.json").read_text())
