"""An edited statement is laid out by the project's own formatter, where that is installed."""

import subprocess

import pytest

CALL = "assert_allclose(compute(first_argument, second), expected_value_of_it)"
SOURCE = f"def test_x():\n    {CALL}\n"
LOG = (
    b'  File "test_it.py", line 2, in test_x\nAssertionError:\n'
    b"Not equal to tolerance rtol=1e-07, atol=0\nMismatched elements: 1 / 1\n"
    b"Max absolute difference: 3.e-07\nMax relative difference: 2.e-07\n"
)


def fixed(nearmiss, source, configuration="[tool.black]\nline-length = 79\n"):
    (nearmiss.folder / "pyproject.toml").write_text(configuration)
    (nearmiss.folder / "test_it.py").write_text(source)
    done = nearmiss("fix", "--write", "--unclear", "-", stdin=LOG)
    assert done.returncode == 0, done.stderr
    return (nearmiss.folder / "test_it.py").read_text()


def test_a_file_that_black_accepts_stays_so(nearmiss):
    nearmiss.install({"black": "/usr/bin/black"})
    assert "    assert_allclose(\n" in fixed(nearmiss, SOURCE)
    subprocess.run(["/usr/bin/black", "--check", "test_it.py"], cwd=nearmiss.folder, check=True)


@pytest.mark.parametrize(
    "programs, rest, configuration",
    [
        ({}, "", "[tool.black]\nline-length = 79\n"),
        ({"black": "false"}, "", "[tool.black]\nline-length = 79\n"),
        ({"black": "/usr/bin/black"}, "", "[flake8]\nmax-line-length = 79\n"),
        ({"black": "/usr/bin/black"}, "    f(a,\n      b)\n", "[tool.black]\nline-length = 79\n"),
    ],
    ids=["not installed", "failing", "not configured", "not kept to"],
)
def test_without_it_long_lines_are_wrapped_and_all_else_stays(
    nearmiss, programs, rest, configuration
):
    nearmiss.install(programs)
    wrapped = SOURCE.replace("_it)", "_it,\n                    rtol=5e-7)")
    assert fixed(nearmiss, SOURCE + rest, configuration) == wrapped + rest


def test_it_runs_outside_the_checkout(nearmiss):
    spy = nearmiss.folder / "spy"
    spy.write_text(f'#!/bin/sh\necho "$PWD" >{nearmiss.folder}/folder\n')
    spy.chmod(0o755)
    nearmiss.install({"black": spy})
    assert "rtol=5e-7" in fixed(nearmiss, SOURCE)
    assert (nearmiss.folder / "folder").read_text() == "/\n"


def test_rustfmt_keeps_a_files_line_endings(nearmiss):
    source = "#[test]\nfn total() {\n    assert_eq!(computed_total_value, 0.3);\n}\n"
    (nearmiss.folder / "lib.rs").write_bytes(source.replace("\n", "\r\n").encode())
    (nearmiss.folder / "Cargo.toml").write_text("[dev-dependencies]\napprox = '0.5'\n")
    log = (
        b"---- total stdout ----\nthread 'total' panicked at lib.rs:3:5:\n"
        b"assertion `left == right` failed\n  left: 0.30000000000000004\n right: 0.3\n"
    )
    nearmiss("fix", "--write", "-", stdin=log)
    after = (nearmiss.folder / "lib.rs").read_bytes()
    assert after.count(b"\n") == after.count(b"\r\n") == 9
