import bz2
import contextlib
import gzip
import json
import lzma
import os
import pty
import re
import subprocess

import jsonschema
import pytest
from archives import tarred, zipped

STAMP = "2026-01-14T08:10:09.3621462Z "


def stamped(log):
    return "".join(STAMP + line + "\n" for line in log.decode().splitlines())


def advice(report):
    return [(f["test"], f["verdict"], f["suggestion"]) for f in report["failures"]]


def test_every_report_matches_the_schema(nearmiss, example):
    schema = json.loads((nearmiss.root / "docs/report.schema.json").read_text())
    written = nearmiss.root / "testdata/written"
    report = nearmiss.report("--baseline", example, nearmiss.logs, written, "absent", status=2)
    jsonschema.validate(report, schema)
    assert len(report["failures"]) > 200
    assert sum(cluster["count"] for cluster in report["clusters"]) == len(report["failures"])


def test_text_fits_a_hundred_columns(nearmiss):
    text = nearmiss("--all", nearmiss.logs, nearmiss.root / "testdata/written").stdout
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("format", ["text", "json", "markdown"])
def test_order_workers_and_locale_change_no_byte(nearmiss, tmp_path, format):
    logs = sorted(nearmiss.logs.glob("pytest-*.log"))
    (tmp_path / "all.zip").write_bytes(zipped({log.name: log.read_bytes() for log in logs}))
    one = nearmiss("-f", format, "-j", 1, "all.zip", *logs, env={"LC_ALL": "C"})
    many = nearmiss("-f", format, "-j", 5, *logs[::-1], "all.zip", env={"LC_ALL": "C.UTF-8"})
    assert one.stdout == many.stdout


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_needs_a_terminal_and_consent(nearmiss, example, no_color, coloured):
    assert "\x1b" not in nearmiss(example).stdout
    main, terminal = pty.openpty()
    environment = nearmiss.environment | {"TERM": "xterm", "NO_COLOR": no_color}
    with subprocess.Popen([nearmiss.program, example], stdout=terminal, env=environment):
        os.close(terminal)
        shown = b""
        # A terminal holds little, so it is read until the program closes it, which is an error.
        with contextlib.suppress(OSError):
            while piece := os.read(main, 65536):
                shown += piece
    os.close(main)
    assert b"6 tests failed" in shown
    assert (b"\x1b[" in shown) == coloured


WRAPPINGS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda log: subprocess.check_output(["zstd", "-c"], input=log),
    "tar": lambda log: tarred(log, "w"),
    "tar.xz": lambda log: tarred(log, "w:xz"),
    "nested": lambda log: zipped({"a.tgz": tarred(gzip.compress(log), "w:gz"), "b.png": b"\x89"}),
    "whole job": lambda log: zipped(
        {"0_t.txt": stamped(log), "t/system.txt": "Requested labels: x"}
    ),
    "job and steps": lambda log: zipped({"t/4_Test.txt": stamped(log), "0_t.txt": stamped(log)}),
    "steps alone": lambda log: zipped({"t/4_Test.txt": stamped(log), "t/1_Set up job.txt": ""}),
    "job twice": lambda log: zipped({"0_t.txt": stamped(log), "-2147483648_t.txt": stamped(log)}),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_archives_change_nothing(nearmiss, example, tmp_path, wrapping):
    data = WRAPPINGS[wrapping](example.read_bytes())
    (tmp_path / "input").write_bytes(data)
    expected = advice(nearmiss.report(example))
    assert advice(nearmiss.report("input")) == expected
    assert advice(nearmiss.report("-", stdin=data)) == expected


def test_a_run_archive_gives_each_job_its_platform(nearmiss, example, tmp_path):
    green = example.read_text().replace("FAILED", "PASSED").split("\n\n")[1]
    jobs = {"0_test (macos-14).txt": example.read_bytes().replace(b"platform linux", b"")}
    jobs |= {"1_test.txt": green, "test/system.txt": "Requested labels: ubuntu-24.04-arm\n"}
    (tmp_path / "run.zip").write_bytes(zipped(jobs))
    failure = nearmiss.report("run.zip")["failures"][0]
    assert (failure["platform"], failure["passes_on"]) == ("macos-arm64", ["linux-arm64"])


@pytest.mark.parametrize("kind", ["gzip", "zip"])
def test_a_damaged_archive_is_named_and_what_precedes_is_reported(nearmiss, example, kind):
    noise = os.urandom(400_000).hex("\n", 40).encode()
    log = example.read_bytes()
    data = gzip.compress(log + noise) if kind == "gzip" else zipped({"a": log, "b": noise})
    (nearmiss.folder / "broken").write_bytes(data[:-50_000])
    done = nearmiss("-f", "json", "broken")
    assert done.returncode == 2
    assert re.search("broken.*: damaged archive: .+", done.stderr)
    assert advice(json.loads(done.stdout)) == advice(nearmiss.report(example))


def test_damaged_xml_is_named_and_what_precedes_is_reported(nearmiss):
    xml = (nearmiss.logs / "junit-gtest.xml").read_bytes()
    report = nearmiss.report("-", stdin=xml[: len(xml) // 2], status=2)
    assert "damaged JUnit XML at line" in report["errors"][0]
    assert report["failures"]


def test_a_missing_input_does_not_stop_the_others(nearmiss, example):
    done = nearmiss("absent.log", example)
    assert done.returncode == 2
    assert "absent.log: No such file or directory" in done.stderr
    assert done.stdout.startswith("6 tests failed")


@pytest.mark.parametrize("log", [b"", b"error: linker failed\n"])
def test_no_test_output_is_never_called_green(nearmiss, log, says):
    done = nearmiss("-", stdin=log)
    assert done.returncode == 0
    assert says(done.stdout)
    assert says(done.stderr)


def test_hostile_bytes_stay_text(nearmiss):
    log = b"---- ::error::\xff\xc0a##[error]\x9b\x08 stdout ----\nError: \x1bc\xed\xa0\x80\x00\n"
    assert nearmiss.report("-", stdin=log)["failures"][0]["test"].startswith("::error::\ufffd")
    for format in ("text", "json", "markdown"):
        output = nearmiss("-f", format, "-", stdin=log).stdout
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x80-\x9f]|##\[|^\s*::", output, re.M)


def test_each_platform_flag_names_the_inputs_after_it(nearmiss, example):
    gtest = nearmiss.logs / "gtest.log"
    report = nearmiss.report("--platform", "one", example, "--platform", "two", gtest)
    assert {(f["runner"], f["platform"]) for f in report["failures"]} == {
        ("pytest", "one"),
        ("gtest", "two"),
    }
    assert nearmiss.report(example, "--platform", "last")["failures"][0]["platform"] == "last"


def test_group_by_chooses_the_keys(nearmiss, example):
    clusters = nearmiss.report("--group-by", "dtype,verdict", example)["clusters"]
    assert {(c["dtype"], c["op"], c["verdict"], c["count"]) for c in clusters} == {
        ("f16", None, "rounding", 3),
        ("f32", None, "rounding", 1),
        ("f32", None, "suspect", 1),
        (None, None, "not_numeric", 1),
    }


@pytest.mark.parametrize(
    "condition, log, status",
    [
        ("suspect", "example.log", 1),
        ("unclear,no_details", "example.log", 0),
        ("any", "example.log", 1),
        ("any", "gtest-repeat.log", 0),
        ("flaky", "gtest-repeat.log", 1),
        ("no-tests", "example.log", 0),
        ("no-tests", "../README.md", 1),
        ("no_tests", "../README.md", 1),
        ("not-numeric", "example.log", 1),
        ("new", "example.log", 2),
        ("anything", "example.log", 2),
    ],
)
def test_fail_on(nearmiss, condition, log, status):
    assert nearmiss("--fail-on", condition, nearmiss.logs / log).returncode == status


def test_the_condition_that_holds_is_named(nearmiss, example):
    assert "--fail-on suspect holds" in nearmiss("--fail-on", "unclear,suspect", example).stderr


def test_help_is_a_command_and_a_mistyped_one_gets_a_hint(nearmiss, example, says):
    assert nearmiss("help", "fix").stdout == nearmiss("fix", "--help").stdout
    assert says(nearmiss("analyse", example).stderr)


def test_only_new_failures_fail_against_a_baseline(nearmiss, example, says):
    nearmiss("-f", "json", "-o", "before.json", example)
    gate = ["--baseline", "before.json", "--fail-on", "new"]
    assert nearmiss(*gate, example).returncode == 0
    done = nearmiss(*gate, nearmiss.logs / "doctest.log")
    assert done.returncode == 1
    assert says(done.stdout)
    assert nearmiss("--baseline", "absent.json", example).returncode == 2


def test_the_config_is_found_and_a_bad_one_stops_the_run(nearmiss, example, tmp_path):
    (tmp_path / ".nearmiss.toml").write_text("margin = 2\nceiling = 1\n")
    done = nearmiss(example)
    assert (done.returncode, done.stdout) == (2, "")
    assert ".nearmiss.toml:2: unknown key 'ceiling'" in done.stderr


def test_the_search_for_a_config_ends_at_the_repositorys_root(nearmiss, example, tmp_path):
    (tmp_path / ".nearmiss.toml").write_text("outside = 1\n")
    (tmp_path / "project/.git").mkdir(parents=True)
    nearmiss.folder = tmp_path / "project/tests"
    nearmiss.folder.mkdir()
    assert nearmiss.report(example)["summary"]["failed"] == 6
    (tmp_path / "project/.nearmiss.toml").write_text("inside = 1\n")
    assert "../.nearmiss.toml:1: unknown key 'inside'" in nearmiss(example).stderr
