"""`nearmiss audit`, on records that the real frameworks have made."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import PYTEST, ROOT, Nearmiss, hold_to

SOURCE = (ROOT / "testdata/audit/test_sums.py").read_text()
FIGURE = r"\de-\d+|(?<=decimal=)\d+"


def record(nearmiss, name="main.json", flags=("--noise",), env=None):
    nearmiss.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    done = nearmiss("record", *flags, "-o", name, "--", *PYTEST, env=env)
    assert done.returncode == 0, done.stdout


def red(nearmiss, **env):
    done = subprocess.run(
        PYTEST, cwd=nearmiss.folder, env=nearmiss.environment | env, capture_output=True, text=True
    )
    return set(re.findall(r"(?m)^FAILED \S+::(\w+)", done.stdout))


def findings(nearmiss, *arguments):
    done = nearmiss("audit", "-f", "json", *arguments)
    assert done.returncode == 0, done.stderr
    return {
        re.search(r"test_(?!sums|many)\w+", it["test"])[0]: it
        for it in json.loads(done.stdout)["assertions"]
    }


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    nearmiss = Nearmiss(tmp_path_factory.mktemp("audit"))
    (nearmiss.folder / "test_sums.py").write_text(SOURCE)
    record(nearmiss)
    return nearmiss.folder


@pytest.fixture
def sums(nearmiss, recorded):
    shutil.copytree(recorded, nearmiss.folder, dirs_exist_ok=True)
    nearmiss.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return nearmiss.folder / "test_sums.py"


def test_each_test_has_the_finding_that_its_name_says(nearmiss, sums):
    found = findings(nearmiss, "main.json")
    names = re.findall(r"def (test_(cannot_fail|loose|fragile)\w*)", SOURCE)
    assert {name: it["finding"] for name, it in found.items()} == dict(names)
    loose = [it for it in found.values() if it["finding"] == "loose"]
    assert [it["is_stated"] for it in loose] == [True] * (len(loose) - 1) + [False]
    assert (loose[0]["allows"], loose[0]["location"]["line"]) == (pytest.approx(1e-2), 46)
    assert sums.read_text() == SOURCE


def test_a_saved_record_gives_the_expected_text(nearmiss):
    shutil.copytree(ROOT / "testdata/audit", nearmiss.folder, dirs_exist_ok=True)
    hold_to(ROOT / "testdata/audit/text.expected", nearmiss("audit", "record.json").stdout)


def test_the_tightened_suite_stays_green_and_catches_a_bug_that_it_missed(nearmiss, sums):
    missed = {
        "test_loose_literal",
        "test_loose_shared",
        "test_loose_in_one_dtype",
        "test_cannot_fail_by_a_default_atol",
    }
    assert not missed & red(nearmiss, VARIANT="bug")
    patch = nearmiss("audit", "-f", "diff", "main.json")
    # The figures follow this machine's noise, so the expected file has only the edits' forms.
    hold_to(
        ROOT / "testdata/audit/patch.expected",
        re.sub(r"(?m)^\+.*", lambda line: re.sub(FIGURE, "N", line[0]), patch.stdout),
    )
    assert nearmiss("audit", "--write", "main.json").returncode == 0
    assert red(nearmiss) == set()
    assert missed <= red(nearmiss, VARIANT="bug")
    assert nearmiss("audit", "-f", "diff", "main.json").stdout == ""


def test_defaults_are_tightened_and_fragile_ones_widened_only_on_request(nearmiss, sums):
    assert nearmiss("audit", "--write", "--defaults", "--widen", "main.json").returncode == 0
    record(nearmiss)
    found = findings(nearmiss, "main.json")
    assert not {"test_loose_default", "test_fragile"} & found.keys()


def test_the_worst_of_several_records_decides(nearmiss, sums):
    sums.write_text(SOURCE.replace("else 0))", "else 1e-2 * bool(os.environ.get('OTHER'))))"))
    env = {"OTHER": "1", "PYTEST_ADDOPTS": "-k test_loose_literal"}
    record(nearmiss, "other.json", flags=(), env=env)
    assert "test_loose_literal" in findings(nearmiss, "main.json")
    assert "test_loose_literal" not in findings(nearmiss, "main.json", "other.json")
    assert "rtol=1e-2,\n+" not in nearmiss("audit", "-f", "diff", "other.json", "main.json").stdout


def test_without_noise_nothing_is_tightened(nearmiss, sums, says):
    record(nearmiss, flags=())
    assert {it["finding"] for it in findings(nearmiss, "main.json").values()} == {"cannot_fail"}
    assert says(nearmiss("audit", "--write", "main.json").stderr)
    assert sums.read_text() == SOURCE


def test_nothing_is_edited_if_a_record_is_missing(nearmiss, sums):
    assert nearmiss("audit", "--write", "main.json", "arm.json").returncode == 2
    assert sums.read_text() == SOURCE


@pytest.mark.parametrize("pattern", ["test_sums.py::test_loose_*", "./test_sums.py"])
def test_the_configuration_silences_findings_and_their_edits(nearmiss, sums, pattern):
    (nearmiss.folder / ".nearmiss.toml").write_text(f"[audit]\nignore = [{pattern!r}]\n")
    assert nearmiss("audit", "--fail-on", "loose", "--write", "main.json").returncode == 0
    assert "rtol=1e-2," in sums.read_text()


def test_a_comment_on_a_function_silences_all_of_it(nearmiss, sums):
    sums.write_text(
        SOURCE.replace("def test_fragile():", "def test_fragile():  # nearmiss: ignore")
    )
    assert nearmiss("audit", "--fail-on", "fragile", "main.json").returncode == 0
    assert nearmiss("audit", "--fail-on", "cannot-fail", "main.json").returncode == 1


def test_rerun_takes_back_the_edits_of_a_test_that_then_fails(nearmiss, sums):
    command = f"VARIANT=bug {shlex.join(PYTEST)} -k 'literal or digits'"
    done = nearmiss("audit", "--write", "--rerun", command, "main.json")
    assert done.returncode == 0, done.stderr
    assert "rtol=1e-2," in sums.read_text() and "decimal=3" not in sums.read_text()


def test_rerun_with_a_command_that_runs_no_test_edits_nothing(nearmiss, sums):
    assert nearmiss("audit", "--write", "--rerun", "true", "main.json").returncode == 2
    assert sums.read_text() == SOURCE


def test_the_text_keeps_to_a_screen_and_the_other_formats_have_all(nearmiss):
    test = "def test_{0}():\n    assert {0} / N * N == approx({0}, rel=1e-3), '<b>'\n"
    tests = "".join(map(test.format, range(1, 200)))
    (nearmiss.folder / "test_many.py").write_text("from pytest import approx\nN = 7.0\n" + tests)
    record(nearmiss)
    count = len(findings(nearmiss, "main.json"))
    assert count > 100
    assert nearmiss("audit", "main.json").stdout.count("\n") <= 80
    assert nearmiss("audit", "--all", "main.json").stdout.count("test_many.py:") == count
    page = nearmiss("audit", "-f", "html", "main.json").stdout
    assert page.count("<li id=") == count and "<svg" in page and "'<b>'" not in page


def test_a_finding_keeps_its_address_on_the_page_when_its_line_moves(nearmiss, sums):
    def addresses():
        page = nearmiss("audit", "-f", "html", "main.json").stdout
        ids = re.findall(r'<li id="(.+?)"', page)
        assert set(re.findall(r'href="#(.+?)"', page)) == set(ids)
        return set(ids)

    earlier = addresses()
    sums.write_text("\n" + SOURCE.replace("def test_cannot_fail", "def cannot_fail"))
    record(nearmiss)
    assert addresses() == {it for it in earlier if "cannot_fail" not in it} != set()


@pytest.mark.parametrize("form", ["text", "json", "markdown", "html", "diff"])
def test_its_output_replaces_an_earlier_audit_and_never_a_record(nearmiss, sums, form):
    for _ in range(2):
        assert nearmiss("audit", "-f", form, "-o", "out", "main.json").returncode == 0
    shutil.copy(nearmiss.folder / "main.json", nearmiss.folder / "arm.json")
    assert nearmiss("audit", "-f", form, "-o", "arm.json", "main.json").returncode == 2


def test_a_log_is_refused(nearmiss, example, says):
    done = nearmiss("audit", example)
    assert done.returncode == 2 and says(done.stderr)


MEAN = """
double Mean(double scale) {
  double sum = 0;
  for (int i = 1; i < 100; ++i) sum += scale * i / 7;
  return sum / 99;
}
"""
COMPILED = {
    "gtest": (
        "#include <gtest/gtest.h>\n" + MEAN + "constexpr double kTol = 1e-3;\n"
        "TEST(Mean, test_loose) { EXPECT_NEAR(Mean(1), 50.0 / 7, kTol); }\n"
        "TEST(Mean, test_cannot_fail) { EXPECT_NEAR(Mean(1e-15), 50e-15 / 7, 1e-9); }\n",
        ["-lgtest", "-lgtest_main", "-pthread"],
    ),
    "catch2": (
        "#include <catch2/catch.hpp>\n" + MEAN + 'TEST_CASE("test_loose") {\n'
        "  CHECK(Mean(1) == Approx(50.0 / 7).epsilon(1e-3));\n}\n"
        'TEST_CASE("test_cannot_fail") {\n'
        "  CHECK(Mean(1e-15) == Approx(50e-15 / 7).margin(1e-9));\n}\n",
        ["-DCATCH_CONFIG_MAIN"],
    ),
}


@pytest.mark.parametrize("framework", COMPILED)
def test_it_tightens_what_the_cpp_recorders_saw(nearmiss, framework):
    source, flags = COMPILED[framework]
    path = nearmiss.folder / "mean_test.cc"
    path.write_text(source)
    nearmiss.environment["XDG_CACHE_HOME"] = str(nearmiss.folder / "cache")
    flag = nearmiss("record", "--print-flag").stdout.strip()
    subprocess.run(["g++", flag, path.name, *flags, "-o", "tests"], cwd=nearmiss.folder, check=True)
    assert nearmiss("record", "--noise", "-o", "main.json", "--", "./tests").returncode == 0
    found = findings(nearmiss, "main.json")
    assert {name: it["finding"] for name, it in found.items()} == {
        "test_loose": "loose",
        "test_cannot_fail": "cannot_fail",
    }
    done = nearmiss("audit", "--write", "main.json")
    assert not re.search("1e-3|1e-9", path.read_text()), done.stderr
    if framework == "gtest":
        subprocess.run(["g++", path.name, *flags, "-o", "tests"], cwd=nearmiss.folder, check=True)
        subprocess.run(["./tests"], cwd=nearmiss.folder, check=True)
