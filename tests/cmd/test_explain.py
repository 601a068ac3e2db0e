"""What `nearmiss explain` finds, with the real pytest."""

import json
import re
import subprocess

import pytest
from checkout import BUG, HARMLESS, ROUNDING, Checkout, blamed, places
from conftest import PYTEST, hold_to


@pytest.fixture
def air(nearmiss):
    return Checkout(nearmiss).with_air()


@pytest.mark.wording
def test_each_format_has_a_row_for_the_bug_and_one_for_the_rounding(air, nearmiss):
    air.edit("pkg/air.py", BUG, HARMLESS, ROUNDING)
    failures = air.explain()
    assert blamed(failures) == {
        "test_ratio": ["pkg/air.py:5"],
        "test_height": ["pkg/air.py:5"],
        "test_total": ["pkg/air.py:14"],
    }
    text = re.sub(r"commit `\w+`", "commit `1a2b3c4`", nearmiss(air.saved).stdout)
    hold_to(nearmiss.root / "testdata/reports/explain.txt", text)
    assert "```diff\n  - return pressure / 101325.0" in nearmiss("-f", "markdown", air.saved).stdout
    assert "::error file=pkg/air.py,line=5," in nearmiss("-f", "github", air.saved).stdout
    assert "<ins>+ return pressure / 101300.0" in nearmiss("-f", "html", air.saved).stdout
    assert nearmiss.report(air.saved)["failures"] == air.report["failures"]

    assert nearmiss("fix", "--write", air.saved).returncode == 0
    assert air.git("diff", "--numstat", "tests").split()[:2] == ["1", "1"]
    assert "2 failed, 2 passed" in subprocess.getoutput(f"cd {air.root} && {' '.join(PYTEST)}")


def test_two_bugs_in_one_test_are_both_named_though_one_is_too_small_to_fail_it(air):
    air.edit("tests/test_air.py", ("rel=1e-9", "rel=1e-3"))
    air.commit()
    air.edit("pkg/air.py", BUG, HARMLESS, ("8434.5", "8438.0"))
    assert places(air.explain()["test_height"]) == ["pkg/air.py:5", "pkg/air.py:9"]


def test_a_harmless_miss_does_not_hide_the_bug_behind_it(air):
    air.edit("tests/test_air.py", ("\n\ndef test_half():\n", ""))
    air.commit()
    air.edit("pkg/air.py", ROUNDING, ("x / 2", "x / 2.0001"))
    log = air.outside / "ci.log"
    log.write_text(subprocess.run(PYTEST, cwd=air.root, capture_output=True, text=True).stdout)
    (failure,) = air.explain(log).values()
    assert (places(failure), failure["verdict"]) == (["pkg/air.py:18"], "suspect")
    assert failure["suggestion"] is None


def test_failures_that_are_not_numeric_have_their_culprits(air):
    air.edit("pkg/air.py", HARMLESS, ("math.log(", "math.ln("))
    air.write(
        "tests/test_other.py", "from pkg.air import total\n\ndef test_it():\n    assert total\n"
    )
    air.git("add", "tests")
    air.git("commit", "-qm", "test")
    air.edit("pkg/air.py", ("def total(", "def add_up("))
    assert blamed(air.explain()) == {
        "test_height": ["pkg/air.py:10"],
        "test_total": ["pkg/air.py:13"],
        "tests/test_other.py": ["pkg/air.py:13"],
    }


def test_an_edit_to_a_test_is_named_as_that(air, nearmiss):
    air.edit("tests/test_air.py", ("rel=1e-9", "rel=1e-16, abs=0"), ("== 1.5", "== 1.6"))
    air.edit("pkg/air.py", HARMLESS)
    failures = air.explain()
    assert blamed(failures) == {
        "test_height": ["tests/test_air.py:10"],
        "test_half": ["tests/test_air.py:18"],
    }
    assert [it["verdict"] for it in failures.values()] == ["rounding", "suspect"]
    assert nearmiss(air.saved).stdout.count("an edit to the test itself") == 2


def test_new_tests_and_untracked_files_are_part_of_the_change(air):
    air.write("pkg/water.py", "def density():\n    return 980.0\n")
    air.write(
        "tests/test_new.py",
        "from pkg import air\nfrom pkg.water import density\n\n"
        "def test_density():\n    assert density() == 998.0\n\n"
        "def test_quarter():\n    assert air.half(0.5) == 0.25\n",
    )
    air.edit("tests/test_air.py", ("def test_half():\n    assert air.half(3.0) == 1.5\n", ""))
    air.edit("pkg/air.py", ("x / 2", "x / 2.5"))
    assert blamed(air.explain(command=[*PYTEST, "tests/test_new.py"])) == {
        "test_density": ["pkg/water.py:1", "tests/test_new.py:1"],
        "test_quarter": ["pkg/air.py:18"],
    }


def test_a_bug_in_a_new_helper_is_named_with_the_line_that_calls_it(air, nearmiss):
    air.edit("pkg/air.py", ("import math\n", "import math\nimport operator\n"))
    air.edit(
        "pkg/air.py", ("x / 2", "operator.truediv(x, TWO)"), ("def total", "TWO = 2.1\ndef total")
    )
    assert blamed(air.explain()) == {"test_half": ["pkg/air.py:14", "pkg/air.py:20"]}
    assert "together with `pkg/air.py:14`" in nearmiss(air.saved).stdout


def test_a_failure_of_the_base_is_not_this_changes_doing(air, nearmiss, says):
    air.edit("pkg/air.py", BUG)
    air.commit()
    air.edit("pkg/air.py", HARMLESS, ("8434.5", "8000.0"))
    failures = air.explain()
    assert blamed(failures) == {"test_ratio": "base", "test_height": ["pkg/air.py:9"]}
    assert (failures["test_ratio"]["baseline"], failures["test_height"]["baseline"]) == (
        "known",
        "new",
    )
    assert says(nearmiss(air.saved).stdout)


@pytest.mark.parametrize("fails_in", [(0, 2, 4, 6, 8), (0, 1, 2, 3, 8, 10, 11)])
def test_a_flaky_test_is_blamed_on_no_hunk(air, fails_in):
    air.append(
        "tests/test_air.py",
        f"\ndef test_flaky():\n    with open({str(air.outside / 'count')!r}, 'a') as file:\n"
        f"        run = file.tell()\n        file.write('.')\n    assert run not in {fails_in}\n",
    )
    air.commit()
    air.edit("pkg/air.py", BUG, HARMLESS)
    found = blamed(air.explain())
    assert (found["test_flaky"], found["test_ratio"]) == ("chance", ["pkg/air.py:5"])


def test_a_test_that_fails_only_after_another_is_run_with_the_others(air):
    air.append("pkg/air.py", "\n\nSEEN = []\n\n\ndef note():\n    return None\n")
    air.append(
        "tests/test_air.py",
        "\ndef test_first():\n    air.note()\n\ndef test_second():\n    assert not air.SEEN\n",
    )
    air.commit()
    air.edit("pkg/air.py", HARMLESS, ("return None", "SEEN.append(1)"))
    failures = air.explain()
    assert blamed(failures) == {"test_second": ["pkg/air.py:25"]}
    assert failures["test_second"]["outcome"] == "failed"


def test_a_log_from_another_machine_is_judged_by_what_is_measured_here(air):
    air.edit("pkg/air.py", BUG, ROUNDING, ("x / 2", "x / 2 + 1e-6"))
    output = subprocess.run(PYTEST, cwd=air.root, capture_output=True, text=True).stdout
    log = air.outside / "mac.log"
    log.write_text(output.replace("platform linux", "platform darwin"))
    air.git("checkout", ".")
    air.edit("pkg/air.py", BUG)
    failures = air.explain(log)
    assert {name: (it["blame"], it["verdict"]) for name, it in failures.items()} == {
        "test_ratio": ("change", "suspect"),
        "test_height": ("change", "suspect"),
        "test_total": ("elsewhere", "rounding"),
        "test_half": ("elsewhere", "suspect"),
    }
    assert failures["test_total"]["grounds"][0]["rule"] == "within_noise"
    assert failures["test_total"]["platform"] == "macos"


def test_over_many_commits_the_commit_is_found_first_and_its_line_is_followed(air):
    air.git("checkout", "-qb", "feature")
    commits = []
    for number in range(12):
        air.write(f"pkg/part{number}.py", "X = 1\n")
        if number in (2, 3):
            air.edit(
                "pkg/air.py", [("def half(", "def half(("), ("def half((", "def half(")][number - 2]
            )
        if number == 6:
            air.edit("pkg/air.py", BUG, HARMLESS)
        if number == 9:
            air.git("mv", "pkg/air.py", "pkg/gas.py")
            air.edit("pkg/gas.py", ("import math\n", "# Of air.\n\nimport math\n"))
            air.write("pkg/__init__.py", "from pkg import gas as air\n")
        commits.append(air.commit())
    (culprit,) = air.explain()["test_ratio"]["culprits"]
    assert (culprit["file"], culprit["line"], culprit["commit"]) == ("pkg/gas.py", 7, commits[6])


def test_one_bug_among_64_hunks_takes_at_most_20_runs_of_the_failing_test_alone(nearmiss):
    checkout = Checkout(nearmiss)
    runs = checkout.outside / "runs"
    checkout.write("parts.py", "".join(f"def f{i}(x):\n    return x / 4\n" for i in range(64)))
    checkout.write(
        "test_parts.py",
        "import parts, pytest\n\n@pytest.mark.parametrize('i', range(64))\ndef test_part(i):\n"
        f"    with open({str(runs)!r}, 'a') as file:\n        print(i, file=file)\n"
        "    assert getattr(parts, f'f{i}')(0.7) == pytest.approx(0.175)\n",
    )
    checkout.commit()
    factors = [0.2501 if i == 21 else 0.25 for i in range(64)]
    checkout.write(
        "parts.py", "".join(f"def f{i}(x):\n    return x * {factors[i]}\n" for i in range(64))
    )
    assert blamed(checkout.explain()) == {"test_part[21]": ["parts.py:44"]}
    ran = runs.read_text().split()
    assert (ran.count("21") <= 20, ran.count("20")) == (True, 1)


def test_at_the_end_of_the_budget_it_reports_what_it_has(air, says):
    air.append(
        "tests/test_air.py",
        "\n@pytest.fixture(autouse=True)\ndef hang():\n"
        "    import time\n    time.sleep(600 if air.ratio(101325.0) == 1 else 0)\n",
    )
    air.commit()
    air.edit("pkg/air.py", BUG)
    assert set(blamed(air.explain("--budget", "8")).values()) == {"out_of_time"}
    assert says(air.report["warnings"][0])


def test_changed_lines_are_masked_and_stay_text(air, nearmiss, says):
    token = "ghp_" + "a1B2" * 9
    air.edit("pkg/air.py", ("101325.0", f"101300.0  # <script>``` ##[error] \x1b[31m {token}"))
    air.explain("--fail-on", "rounding")
    for form in ["text", "markdown", "html", "github", "json"]:
        page = nearmiss("-f", form, air.saved).stdout
        assert [it for it in (token, "##[", "\x1b") if it in page] == [], form
    assert "# &#60;script&#62;" in nearmiss("-f", "html", air.saved).stdout
    assert "\n  ````diff\n" in nearmiss("-f", "markdown", air.saved).stdout

    air.report["evidence"]["runs"][0]["failures"][0]["experiment"]["culprits"] = [{}]
    assert says(nearmiss("-", stdin=json.dumps(air.report).encode()).stderr)


def test_a_failure_of_the_base_does_not_hide_what_the_change_adds_to_it(nearmiss):
    checkout = Checkout(nearmiss)
    checkout.write("lib.py", "COUNT = 11\n\nSMALL = 0.001\n\nLATER = 3.0\n\nFACTOR = 1.0\n")
    checkout.write(
        "test_lib.py",
        "import lib, numpy, pytest, random\n\n"
        "def test_count():\n    assert lib.COUNT == 10\n\n"
        "def test_element():\n"
        "    numpy.testing.assert_allclose([1001.0, lib.SMALL], [1000.0, 0.001])\n\n"
        "def test_later():\n    assert 1.001 == pytest.approx(1.0)\n"
        "    assert lib.LATER == pytest.approx(3.0)\n\n"
        "def test_unseeded():\n    x = 1 + random.random()\n"
        "    assert x * lib.FACTOR == x * (1 + 1e-15)\n",
    )
    checkout.commit()
    checkout.write("lib.py", "COUNT = 9000\n\nSMALL = 0.0014\n\nLATER = 21.0\n\nFACTOR = 2.0\n")
    assert blamed(checkout.explain()) == {
        "test_count": ["lib.py:1"],
        "test_element": ["lib.py:3"],
        "test_later": ["lib.py:5"],
        "test_unseeded": ["lib.py:7"],
    }


def test_a_renamed_test_has_its_noise_from_the_change_without_its_culprit(air):
    air.edit("tests/test_air.py", ("test_ratio", "test_share"))
    air.git("mv", "tests/test_air.py", "tests/test_gas.py")
    air.edit("pkg/air.py", BUG)
    failures = air.explain()
    assert blamed(failures) == {"test_share": ["pkg/air.py:5"], "test_height": ["pkg/air.py:5"]}
    assert [it["grounds"][0]["rule"] for it in failures.values()] == ["beyond_noise"] * 2


def test_a_line_that_a_later_commit_has_put_back_is_not_blamed(air):
    wrong = ("8434.5", "9000.0")
    for number, edits in enumerate([[], [wrong], [], [BUG], [], [], [wrong[::-1]], []]):
        air.write(f"pkg/part{number}.py", "X = 1\n")
        air.edit("pkg/air.py", *edits)
        air.commit()
    assert places(air.explain("--base", "HEAD~8")["test_height"]) == ["pkg/air.py:5"]


def test_an_error_that_stops_all_tests_has_its_culprit(air):
    air.write("tests/conftest.py", "from pkg.air import total\n")
    air.commit()
    air.edit("pkg/air.py", HARMLESS, ("def total(", "def add_up("))
    (failure,) = json.loads(air.run("-f", "json").stdout)["failures"]
    assert places(failure) == ["pkg/air.py:13"]
