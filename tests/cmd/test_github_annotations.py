"""`--format github`, read back as the runner reads workflow commands."""

import re
from collections import Counter
from urllib.parse import unquote

import pytest
from made_logs import BUG, GREEN, RED, ROUNDING, in_own_files, many_tests, pytest_log


def annotations(nearmiss, log, *arguments, **keywords):
    found = []
    output = nearmiss("-f", "github", *arguments, stdin=log.encode(), **keywords).stdout
    assert "##[" not in output
    for line in output.splitlines():
        level, properties, message = re.fullmatch(
            r"::(error|warning|notice) (.*?)::(.*)", line
        ).groups()
        pairs = (pair.split("=", 1) for pair in properties.split(","))
        found.append(
            {k: unquote(v) for k, v in pairs} | {"level": level, "message": unquote(message)}
        )
    return found


def test_each_cluster_is_annotated_on_its_tests_line(nearmiss):
    bug, rounding = annotations(nearmiss, RED)
    assert (bug["level"], bug["file"], bug["line"]) == ("error", "tests/test_ops.py", "5")
    assert bug["title"] == "Do not loosen: matmul (f16, 1 test)"
    assert "Suggested" not in bug["message"]
    assert (rounding["level"], rounding["line"]) == ("warning", "2")
    assert "Suggested: rtol=" in rounding["message"]


def test_green_has_none(nearmiss):
    assert annotations(nearmiss, GREEN) == []


def test_a_cluster_with_two_verdicts_has_one_annotation_for_the_graver(nearmiss, says):
    log = pytest_log({"test_sin[float16]": ROUNDING, "test_sin_wide[float16]": BUG})
    (only,) = annotations(nearmiss, log)
    assert only["level"] == "error"
    assert says(only["message"])


@pytest.mark.parametrize(
    ("printed", "file"),
    [
        ("/home/runner/work/project/project/tests/test_ops.py", "tests/test_ops.py"),
        ("D:\\a\\project\\project\\tests\\test_ops.py", "tests/test_ops.py"),
        ("/opt/venv/lib/site-packages/project/test_ops.py", None),
        ("/somewhere/else/test_ops.py", None),
    ],
)
def test_paths_are_relative_to_the_repository_or_absent(nearmiss, printed, file):
    (only,) = annotations(nearmiss, pytest_log({"test_sin[float16]": ROUNDING}, file=printed))
    assert only.get("file") == file


def test_a_path_from_a_build_folder_is_looked_up_in_the_checkout(nearmiss, tmp_path):
    (tmp_path / "checkout/tests").mkdir(parents=True)
    (tmp_path / "checkout/tests/test_ops.py").touch()
    log = pytest_log({"test_sin[float16]": ROUNDING}, file="../../tests/test_ops.py")
    workspace = {"GITHUB_WORKSPACE": str(tmp_path / "checkout")}
    assert annotations(nearmiss, log, env=workspace)[0]["file"] == "tests/test_ops.py"


def test_a_path_from_a_subfolder_is_completed_if_only_one_file_fits(nearmiss, tmp_path):
    for package, file in [("one", "one/tests/test_ops.py"), ("two", None)]:
        (tmp_path / package / "tests").mkdir(parents=True)
        (tmp_path / package / "tests/test_ops.py").touch()
        assert annotations(nearmiss, RED, "--root", ".")[0].get("file") == file


def test_a_macros_call_site_gets_no_line(nearmiss):
    log = "running 2 tests\n" + "".join(
        f"---- tests::{name} stdout ----\n"
        f"thread 'tests::{name}' panicked at src/lib.rs:9:5:\nit broke\n\n"
        for name in ["adds", "divides"]
    )
    (only,) = annotations(nearmiss, log + "test result: FAILED. 0 passed; 2 failed; 0 ignored\n")
    assert only.keys() == {"level", "title", "message"}


def test_the_limits_are_kept_and_the_rest_is_counted(nearmiss, says):
    others = {name: f"ValueError: {name}" for name in many_tests(12, first=50)}
    log = in_own_files(many_tests(15) | many_tests(11, BUG, first=20) | others)
    found = annotations(nearmiss, log)
    assert Counter(one["level"] for one in found) == {"error": 10, "warning": 10, "notice": 10}
    assert says(found[-1]["message"])


def test_log_text_cannot_add_a_property_or_a_command(nearmiss):
    message = "ValueError: a,file=b::c %0A ##[error]x\n::add-mask::y\n" + "long " * 5000
    (only,) = annotations(nearmiss, pytest_log({"test_parse": message}))
    assert only["file"] == "tests/test_ops.py"
    assert "a,file=b::c %0A" in only["message"]
    assert "\n::" not in only["message"]
    assert len(only["message"]) <= 4096


def test_unread_and_empty_inputs_are_annotated(nearmiss, says):
    error, warning = annotations(nearmiss, "no tests here", "-", "missing.log")
    assert error["level"] == "error"
    assert "missing.log" in error["message"]
    assert says(warning["message"])
