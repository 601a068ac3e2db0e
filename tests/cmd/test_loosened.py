"""A change that loosens tolerances, by the records of before and after."""

import json
import re
import shutil

import jsonschema
import pytest
from conftest import PYTEST, ROOT, Nearmiss
from fake_github import REPOSITORY, FakeGitHub

SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())
BEFORE = """import numpy as np, pytest
from numpy.testing import assert_allclose
X = np.linspace(1, 2, 101)
TOLS = {"sum": 1e-12}

def mean(x):
    return x.sum() / len(x)

def check(got, want, rtol=1e-13):
    assert_allclose(got, want, rtol=rtol)

def test_through_a_table():
    assert_allclose(mean(X), 1.5, rtol=TOLS["sum"])

def test_through_a_helper():
    check(mean(X * X) * X[:3], 2.335 * X[:3])

def test_rewritten():
    assert mean(X - 1) * 4 / 4 == mean(X - 1)

def test_not_needed():
    assert_allclose(X.max(), 2, 1e-9)

def test_by_rounding():
    assert_allclose(np.cumsum(X)[-1], 151.5, rtol=4e-16)

def test_dropped():
    assert_allclose(X[1], 1.01)
    assert_allclose(X[2], 1.02)

def test_skipped():
    assert_allclose(X[3], 1.03)

def test_old_name():
    assert_allclose(X[4], 1.04)

def test_unseeded():
    x = np.random.rand(3)
    assert_allclose(x * 3 / 3, x, atol=1e-12 * x[0])
"""
HARMLESS = [
    ("rtol=4e-16", "rtol=1e-13"),
    ("test_old_name", "test_new_name"),
    ("import numpy as", "\nimport numpy as"),
]
HARMFUL = [
    ("len(x)", "(len(x) - 1e-6)"),
    ('"sum": 1e-12', '"sum": 1e-7'),
    ("rtol=1e-13):", "rtol=1e-6):"),
    ("== mean(X - 1)", "== pytest.approx(0.5)"),
    ("2, 1e-9", "2, 1e-5"),
    ("    assert_allclose(X[1], 1.01)\n", ""),
    ("def test_skipped", "@pytest.mark.skip\ndef test_skipped"),
]


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    nearmiss = Nearmiss(tmp_path_factory.mktemp("loosened"))
    nearmiss.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    text = BEFORE
    for name, edits in [("main", []), ("harmless", HARMLESS), ("harmful", HARMFUL)]:
        for old, new in edits:
            text = text.replace(old, new)
        (nearmiss.folder / "test_it.py").write_text(text)
        done = nearmiss("record", *["--noise"] * (not edits), "-o", f"{name}.json", "--", *PYTEST)
        assert done.returncode == 0, done.stdout
    return nearmiss.folder


@pytest.fixture(autouse=True)
def with_records(nearmiss, records):
    shutil.copytree(records, nearmiss.folder, dirs_exist_ok=True)


def against_main(nearmiss, record, status):
    report = nearmiss.report(
        "--baseline", "main.json", "--fail-on", "loosened", record, status=status
    )
    jsonschema.validate(report, SCHEMA)
    return report, {it["test"].partition("::test_")[2]: it for it in report["loosened"]}


def test_each_loosening_has_the_verdict_that_the_old_tolerance_would_have_given(nearmiss):
    report, loosened = against_main(nearmiss, "harmful.json", 1)
    assert {name: (it["verdict"], it["is_justified"]) for name, it in loosened.items()} == {
        "through_a_table": ("suspect", False),
        "through_a_helper": ("suspect", False),
        "rewritten": ("suspect", False),
        "not_needed": (None, False),
        "by_rounding": (None, True),
    }
    assert list(loosened)[-2:] == ["not_needed", "by_rounding"]
    assert loosened["through_a_table"]["times_looser"] == pytest.approx(1e5)
    assert loosened["through_a_table"]["location"] == {"file": "test_it.py", "line": 14}
    assert [(it["location"]["line"], it["test_has_run"]) for it in report["dropped"]] == [
        (28, True),
        (32, False),
    ]


def test_a_justified_loosening_and_a_new_name_fail_nothing(nearmiss):
    report, loosened = against_main(nearmiss, "harmless.json", 0)
    assert (list(loosened), report["dropped"]) == (["by_rounding"], [])
    assert against_main(nearmiss, "main.json", 0)[1] == {}


@pytest.mark.parametrize("form", ["text", "markdown", "html", "github"])
def test_the_suspected_bug_stands_first_in_every_format(nearmiss, form):
    page = nearmiss("-f", form, "--baseline", "main.json", "harmful.json").stdout
    lines = re.findall(r"test_it\.py(?::|,line=)(\d+)", page)
    assert set(lines[:1]) < {"14", "17", "20"} and {"23", "26", "28"} <= set(lines)


TABLES = """import pytest
from numpy.testing import assert_allclose

def f(k):
    return sum([0.1 * k] * 10)

@pytest.mark.parametrize("k,tol", [(1, 1e-12), (2, 1e-12)])
def test_named_by_its_tolerance(k, tol):
    assert_allclose(f(k), k, rtol=tol)

@pytest.mark.parametrize("k", [4, 5, 6])
def test_loses_a_case(k):
    assert_allclose(f(k), k, rtol=1e-13)

def test_in_a_late_round():
    for k in range(10, 40):
        assert_allclose(f(k), k, rtol=1e-11)

def test_reordered_rounds():
    for k, tol in [(7, 1e-14), (8, 1e-3)]:
        assert_allclose(f(k), k, rtol=tol)

@pytest.mark.parametrize("k,keywords", [([3], {"rtol": 1e-14})])
def test_new_first_case(k, keywords):
    assert_allclose(f(k[0]), k, **keywords)
"""


def test_cases_and_rounds_are_known_by_their_data(nearmiss):
    nearmiss.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    (nearmiss.folder / "test_it.py").write_text(TABLES)
    nearmiss("record", "--noise", "-o", "main.json", "--", *PYTEST)
    text = TABLES
    for old, new in [
        ("* 10)", "* 10) * (1.00001 if k in (2, 6, 35) else 1)"),
        ("1e-12", "1e-3"),
        ("5, 6]", "5, pytest.param(6, marks=pytest.mark.xfail)]"),
        ("rtol=1e-11", "rtol=1e-3 if k == 35 else 1e-11"),
        ("(7, 1e-14), (8, 1e-3)", "(8, 1e-3), (7, 1e-14)"),
        ("[([3]", '[([9], {"rtol": 1e-2}), ([3]'),
    ]:
        text = text.replace(old, new)
    (nearmiss.folder / "test_it.py").write_text(text)
    assert nearmiss("record", "-o", "pr.json", "--", *PYTEST).returncode == 0
    report, loosened = against_main(nearmiss, "pr.json", 1)
    assert {name: it["verdict"] for name, it in loosened.items()} == {
        "named_by_its_tolerance[2-0.001]": "suspect",
        "in_a_late_round": "suspect",
    }
    assert [it["test"] for it in report["dropped"]] == ["test_it.py::test_loses_a_case[6]"]


def test_a_saved_report_keeps_them(nearmiss):
    nearmiss("-f", "json", "-o", "saved.json", "--baseline", "main.json", "harmful.json")
    assert len(nearmiss.report("saved.json")["loosened"]) == 5


def test_a_green_pull_request_that_loosens_gets_a_comment(nearmiss, says):
    with FakeGitHub() as github:
        nearmiss.environment |= github.environment
        nearmiss(
            "comment", "--repo", REPOSITORY, "--pr", 5, "--baseline", "main.json", "harmful.json"
        )
        assert says(github.comments[0]["body"])
