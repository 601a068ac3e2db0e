"""Inputs that another tool has saved, and outputs that would replace them."""

import json

import pytest
from archives import zipped

RED = "test a::b ... FAILED\n"


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "xx_XX.ISO-8859-1"])
def test_a_zip_keeps_its_names_in_any_locale(nearmiss, tmp_path, locale):
    job = "✅ précision"
    (tmp_path / "run.zip").write_bytes(zipped({f"0_{job}.txt": RED, f"{job}/2_Test.txt": RED}))
    failures = nearmiss.report("run.zip", env={"LC_ALL": locale})["failures"]
    assert [failure["job"] for failure in failures] == [job]


@pytest.mark.parametrize("sort_keys", [False, True])
@pytest.mark.parametrize("layout", [{"indent": 2}, {"separators": (",", ":")}])
def test_a_saved_report_may_be_laid_out_anew(nearmiss, example, sort_keys, layout):
    report = nearmiss.report(example)
    text = json.dumps(report, sort_keys=sort_keys, **layout)
    assert nearmiss.report("-", stdin=text.encode())["failures"] == report["failures"]


def test_a_saved_report_may_gain_members_and_have_them_in_any_order(nearmiss, example):
    report = nearmiss.report(example)
    for first in report:
        text = json.dumps({"build": 7, first: None} | report)
        assert nearmiss.report("-", stdin=text.encode()) == report, first
    done = nearmiss("-", stdin=json.dumps([report]).encode())
    assert (done.returncode, "damaged JSON report" in done.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_has_pairs_across_reads_and_halves_of_them(nearmiss, encoding):
    log = "\ufeff" + "log\n" * 600 + "x🧪" * 40_000 + "\ud83d\ntest a::🧪 ... FAILED\n\udc00\n"
    report = nearmiss.report("-", stdin=log.encode(encoding, "surrogatepass"))
    assert [failure["test"] for failure in report["failures"]] == ["a::🧪"]


@pytest.mark.parametrize(
    "output, arguments",
    [
        ("logs/deep/red.log", ["logs"]),
        ("logs/build.log", ["logs"]),
        ("link", ["logs"]),
        ("linked.log", ["logs"]),
        ("linked.log", ["--baseline", "linked.log", "logs/deep"]),
    ],
)
def test_no_log_is_written_over(nearmiss, tmp_path, output, arguments, says):
    (tmp_path / "logs/deep").mkdir(parents=True)
    (tmp_path / "logs/deep/red.log").write_text(RED)
    (tmp_path / "logs/build.log").write_text("no tests here\n")
    (tmp_path / "linked.log").write_text(RED)
    (tmp_path / "logs/outside.log").symlink_to("../linked.log")
    (tmp_path / "link").symlink_to("logs/build.log")
    before = (tmp_path / output).read_text()
    done = nearmiss("-o", output, *arguments)
    assert (done.returncode, (tmp_path / output).read_text()) == (2, before)
    assert says(done.stderr)


@pytest.mark.parametrize(
    "content",
    [
        RED.encode(),
        zipped({"a.log": RED}),
        b"<testsuite><testcase name='a'/></testsuite>",
        b"bash: pytest: command not found\n",
    ],
    ids=["log", "zip", "xml", "no_command"],
)
def test_test_output_that_is_no_input_is_not_written_over_either(
    nearmiss, tmp_path, example, content, says
):
    (tmp_path / "linux").write_bytes(content)
    done = nearmiss("-o", "linux", example)
    assert (done.returncode, (tmp_path / "linux").read_bytes()) == (2, content)
    assert says(done.stderr)


def test_a_forgotten_name_does_not_cost_the_first_shard(nearmiss, tmp_path, example):
    for name in ("1.json", "2.json"):
        nearmiss("-f", "json", "-o", name, example)
    assert nearmiss("-f", "json", "-o", "1.json", "2.json").returncode == 2
    assert nearmiss("-o", "1.json", "1.json").returncode == 2


def test_a_forgotten_name_does_not_cost_a_log_without_tests(nearmiss, tmp_path, example):
    (tmp_path / "arm.log").write_text("Waiting for a runner\n")
    (tmp_path / "x86.log").write_bytes(example.read_bytes())
    assert nearmiss("-o", "arm.log", "x86.log").returncode == 2
    assert (tmp_path / "arm.log").read_text() == "Waiting for a runner\n"


@pytest.mark.parametrize("log", ["pytest-numpy.log", "ctest-on-failure.log", "example.log"])
def test_any_report_or_other_file_may_be_replaced(nearmiss, tmp_path, log):
    (tmp_path / "out").write_text("notes\n")
    for form in ["text", "github", "json", "markdown", "html", "text"]:
        assert nearmiss("-f", form, "-o", "out", nearmiss.logs / log).returncode == 0


@pytest.mark.parametrize("length", [12, 25, 300, -2])
@pytest.mark.parametrize("is_baseline", [False, True])
def test_a_cut_report_is_an_error_on_standard_input(nearmiss, example, length, is_baseline):
    cut = nearmiss("-f", "json", example).stdout[:length].encode()
    done = nearmiss(example, *["--baseline"] * is_baseline, "-", stdin=cut)
    assert done.returncode == 2 and "standard input: damaged JSON report" in done.stderr


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_rendered_report_inside_a_folder_may_be_written_again(nearmiss, tmp_path, form):
    (tmp_path / "red.log").write_text(RED)
    assert [nearmiss("-f", form, "-o", "report", ".").returncode for _ in range(2)] == [0, 0]


def test_a_saved_report_inside_a_folder_may_be_written_over(nearmiss, tmp_path):
    (tmp_path / "red.log").write_text(RED)
    (tmp_path / "all.json").touch()
    for _ in range(2):
        assert nearmiss("-f", "json", "-o", "all.json", ".").returncode == 0


def test_an_arguments_name_from_a_saved_report_stays_text(nearmiss):
    name = 'a":"b","c\\'
    saved = json.loads(nearmiss("-f", "json", "-", stdin=RED.encode()).stdout)
    saved["evidence"]["runs"][0]["failures"][0]["arguments"] = {name: "1"}
    again = json.loads(nearmiss("-f", "json", "-", stdin=json.dumps(saved).encode()).stdout)
    assert {name: "1"} in [it.get("arguments") for it in again["evidence"]["runs"][0]["failures"]]
