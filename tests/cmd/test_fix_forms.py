"""The projects in testdata/fix, with their real runners: red, one patch, and green.

A test with `declined` in its name stays red. The environment variable REGRESSION makes some of the
passing tests fail, and they must do so after the patch too.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, hold_to

CXX = "g++ -std=c++17 -O0"
CARGO_SOURCES = (
    "--config 'source.crates-io.replace-with=\"debian\"' "
    "--config 'source.debian.directory=\"/usr/share/cargo/registry\"'"
)
# Each has its folder, how to build and run it, its failures' names, and its formatter.
PROJECTS = {
    "pytest": (
        "python",
        ":",
        f"{sys.executable} -B -m pytest -v -p no:cacheprovider",
        r"^(\S+) FAILED",
        None,
    ),
    "gtest": (
        "cpp",
        f"{CXX} gtest_test.cc -lgmock -lgtest_main -lgtest -pthread -o tests",
        "./tests",
        r"^\[  FAILED  \] ([^\s,]+).*ms\)",
        "clang-format-19 --dry-run --Werror gtest_test.cc",
    ),
    "catch2": (
        "cpp",
        f"[ -f main.o ] || {CXX} -DCATCH_CONFIG_MAIN -xc++ -c /usr/include/catch2/catch.hpp "
        f"-o main.o; {CXX} catch2_test.cc main.o -o tests",
        "./tests",
        r"^-{79}\n([a-z ]+)\n",
        "clang-format-19 --dry-run --Werror catch2_test.cc",
    ),
    "cargo": (
        "rust",
        ":",
        f"cargo test --lib --offline {CARGO_SOURCES} -- --test-threads=1",
        r"^test (\S+) \.\.\. FAILED",
        "rustfmt --edition 2021 --check src/lib.rs",
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_one_patch_turns_the_project_green_and_weakens_nothing_else(nearmiss, name):
    folder, build, command, failure, formatter = PROJECTS[name]
    shutil.copytree(ROOT / "testdata/fix" / folder, nearmiss.folder, dirs_exist_ok=True)
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "RUST_BACKTRACE": "0"}

    def shell(line, check=True, **more):
        return subprocess.run(
            f"exec 2>&1; {line}",
            shell=True,
            cwd=nearmiss.folder,
            env=environment | more,
            stdout=subprocess.PIPE,
            text=True,
            check=check,
        ).stdout

    def red(**more):
        log = shell(command, check=False, **more)
        return log, set(re.findall(failure, log, re.M))

    shell(build)
    log, failing = red()
    guards = red(REGRESSION="1")[1] - failing
    assert guards
    nearmiss.install({"clang-format": "clang-format-19", "rustfmt": "rustfmt"})
    done = nearmiss("fix", "--only-platform-changed", "-", stdin=log.encode())
    hold_to(ROOT / f"testdata/fix/{name}.expected", done.stderr + "\n" + done.stdout)

    subprocess.run(["git", "apply"], input=done.stdout.encode(), cwd=nearmiss.folder, check=True)
    shell(build)
    log_after, still_failing = red()
    assert re.search(r"passed|PASSED", log_after)
    assert still_failing == {test for test in failing if "declined" in test.lower()}
    assert guards <= red(REGRESSION="1")[1]
    if formatter:
        shell(formatter)
    assert nearmiss("fix", "--only-platform-changed", "-", stdin=log.encode()).stdout == ""
