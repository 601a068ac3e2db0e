"""Large and hostile input, and output that cannot be written."""

import gzip
import json
import lzma
import os
import pty
import resource
import select
import subprocess

import pytest
from archives import zipped
from made_logs import RED, ROUNDING, many_tests, pytest_log

MIB = 1 << 20
REPORT = b'{"schema_version":1,"summary":'


def numbered(template, count):
    return "".join(template.replace("#", str(number)) for number in range(count)).encode()


def nested(data, depth, copies=1):
    for _ in range(depth):
        data = zipped({str(number): data for number in range(copies)})
    return data


REFUSALS = {
    "nested deeper than the limit of 8": lambda: nested(RED.encode(), 40),
    "more files than the limit of 100000": lambda: nested(b"", 3, copies=60),
    "more failures than the limit of 100000": lambda: numbered("test t# ... FAILED\n", 100_100),
    "more jobs than the limit of 4096": lambda: numbered("j#\ts\t2026-01-14T08:10:09.3Z x\n", 4100),
    "the limit of 512 MiB for JUnit XML": lambda: b"<testsuite>" + b"<a/>" * 9_000_000,
    "the limit of 128 MiB for JUnit XML": lambda: b"<testsuite>" + b" " * 128 * MIB,
    "levels of nesting than the limit of 32": lambda: REPORT + b"[" * 200_000,
    "one object than the limit of 256": lambda: REPORT + b"{" + numbered('"#":0,', 300),
    "values in one part than the limit": lambda: REPORT + b'0,"evidence":[' + b"0," * 2_100_000,
}


@pytest.mark.parametrize("limit", REFUSALS)
def test_a_refusal_names_its_limit_and_spares_other_inputs(nearmiss, tmp_path, limit):
    (tmp_path / "hostile").write_bytes(REFUSALS[limit]())
    (tmp_path / "red.log").write_text(RED)
    done = nearmiss("hostile", "red.log")
    assert done.returncode == 2
    assert limit in done.stderr
    assert "test_sin_float16" in done.stdout


def test_a_refused_archive_reads_the_same_with_any_number_of_workers(nearmiss, tmp_path):
    inner = nested(b"", 2, copies=200)
    (tmp_path / "a.zip").write_bytes(zipped({"1": inner, "2": RED, "3": inner, "4": inner}))
    one, many = (nearmiss.report("-j", jobs, "a.zip", status=2) for jobs in (1, 3))
    assert one == many
    assert one["errors"] == ["a.zip: more files than the limit of 100000 for one archive"]


def test_a_cut_zip_reads_the_same_with_any_number_of_workers(nearmiss, tmp_path):
    data = zipped({str(number): pytest_log(many_tests(number * 50)) for number in range(1, 6)})
    for tenths in range(1, 10):
        (tmp_path / "a.zip").write_bytes(data[: len(data) * tenths // 10])
        one, two, four = (nearmiss.report("-j", jobs, "a.zip", status=2) for jobs in (1, 2, 4))
        assert one == two == four


def test_a_test_counts_once_against_the_limit_under_both_its_names(nearmiss):
    log = b"=== FAILURES ===\n" + numbered("___ test_# ___\n", 50_100)
    log += b"=== short test summary info ===\n" + numbered("FAILED t.py::test_#\n", 50_100)
    done = nearmiss("-", stdin=log)
    assert (done.returncode, done.stdout[:11]) == (0, "50100 tests")


GTEST_CHECK = (
    "a.cc:3: Failure\nThe difference between a and b is 1e-06, which exceeds 1e-07, where\n"
    "a evaluates to 1,\nb evaluates to 1.000001, and\n1e-07 evaluates to 1e-07.\n"
)
ENDLESS = {
    "pytest": (pytest_log({"test_a": ROUNDING}).split("\n\ntests/")[0] + "\n", "E       more\n"),
    "gtest": ("[ RUN      ] A.b\n" + GTEST_CHECK, "some output\n"),
    "boost": (
        'a.cpp(1): error: in "s/t": absolute value of a{2e-07} exceeds 1e-07\n',
        'a.cpp(2): error: in "s/t": check ' + "a" * 400 + " has failed\n",
    ),
}


@pytest.mark.parametrize("runner", ENDLESS)
def test_a_block_that_never_ends_is_cut_even_when_gzipped(nearmiss, runner, says):
    start, line = ENDLESS[runner]
    log = start + line * (9 * MIB // len(line))
    report = nearmiss.report("-", stdin=gzip.compress(log.encode(), 1))
    assert [failure["observed"]["max_abs"] > 0 for failure in report["failures"]] == [True]
    assert says(report["warnings"][0])


def test_a_long_failure_in_xml_is_cut_with_a_warning(nearmiss, says):
    problem = f"<failure>{ROUNDING}\n{'x' * 5 * MIB}</failure>"
    xml = f'<testsuite><testcase name="a">{problem}</testcase></testsuite>'
    report = nearmiss.report("-", stdin=xml.encode())
    assert report["failures"][0]["observed"]["max_abs"] == 0.001953125
    assert says(report["warnings"][0])


def test_many_tests_of_one_name_each_get_their_own_report(nearmiss):
    reports = numbered("___ test_a ___\nt#.py:1: in test_a\nE   e#\n|", 700).split(b"|")
    log = b"=== FAILURES ===\n" + b"".join(reversed(reports))
    log += b"=== short test summary info ===\n" + numbered("FAILED t#.py::test_a\n", 700)
    failures = nearmiss.report("-", stdin=log + b"=== 700 failed in 1s ===\n")["failures"]
    assert {(failure["test"], failure["message"]) for failure in failures} == {
        (f"t{number}.py::test_a", f"e{number}") for number in range(700)
    }


def test_a_large_log_reads_the_same_with_any_number_of_workers(nearmiss):
    passes = [f"test_fine[{number}]" for number in range(80_000)]
    log = pytest_log(many_tests(4000), passes).encode()
    one, many = (nearmiss("-f", "json", "-j", jobs, "-", stdin=log).stdout for jobs in (1, 4))
    assert one == many
    assert len(json.loads(one)["failures"]) == 4000
    assert nearmiss("-f", "json", "-", stdin=one.encode()).stdout == one


def test_slow_input_shows_progress_on_a_terminal(nearmiss):
    main, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(
        [nearmiss.program, "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env=nearmiss.environment,
    ) as process:
        for _ in range(600):
            process.stdin.write(b"some noise\n" * 10_000)
            if select.select([main], [], [], 0.05)[0]:
                shown = os.read(main, 100)
                break
    assert b"MiB read" in shown


def test_a_full_disk_is_an_error(nearmiss, example):
    done = nearmiss("-o", "/dev/full", example)
    assert done.returncode == 2
    assert "No space left" in done.stderr


def test_a_failed_write_keeps_the_old_file(nearmiss, example, tmp_path):
    (tmp_path / "out.json").write_text("old")
    script = 'ulimit -f 1; "$0" -f json -o out.json "$1"'
    done = subprocess.run(["sh", "-c", script, nearmiss.program, example], cwd=tmp_path)
    assert done.returncode == 2
    assert [(f.name, f.read_text()) for f in tmp_path.iterdir()] == [("out.json", "old")]


def test_a_closed_pipe_is_quiet(nearmiss):
    reader, writer = os.pipe()
    os.close(reader)
    logs = nearmiss.logs.glob("*.log")
    done = subprocess.run([nearmiss.program, *logs], stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_log_is_not_written_over_but_a_saved_report_may_be(nearmiss, tmp_path, says):
    (tmp_path / "red.log").write_text(RED)
    done = nearmiss("-o", "./red.log", "red.log")
    assert (done.returncode, (tmp_path / "red.log").read_text()) == (2, RED)
    assert says(done.stderr)
    nearmiss("-f", "json", "-o", "all.json", "red.log")
    assert nearmiss("-f", "json", "-o", "all.json", "all.json", "red.log").returncode == 0


@pytest.mark.parametrize(
    "arguments", ["-f json a.log", "-f html -o out a.log", "-f json a.json", "a.xz"]
)
def test_running_out_of_memory_is_exit_2_and_leaves_no_half_report(nearmiss, tmp_path, arguments):
    def run_within(mebibytes):
        def limit():
            resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB, mebibytes * MIB))

        command = [nearmiss.program, "-j2", *arguments.split()]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, preexec_fn=limit, timeout=120
        )

    (tmp_path / "a.log").write_text(pytest_log(many_tests(1200)))
    nearmiss("-f", "json", "-o", "a.json", "a.log")
    (tmp_path / "a.xz").write_bytes(lzma.compress(RED.encode(), preset=9))
    whole = run_within(1024)
    if b"Sanitizer" in whole.stderr:
        pytest.skip("a sanitizer needs more address space than this")
    assert whole.returncode == 0
    (tmp_path / "out").unlink(missing_ok=True)
    for mebibytes in range(8, 1024, 6):
        done = run_within(mebibytes)
        if done.returncode == 0:
            break
        assert (done.returncode, done.stdout) == (2, b"")
        assert b"out of memory" in done.stderr
        assert sorted(os.listdir(tmp_path)) == ["a.json", "a.log", "a.xz"]
    assert mebibytes > 8
    assert done.stdout == whole.stdout
