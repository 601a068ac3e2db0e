"""A git checkout of a small project, for the tests of `nearmiss explain`."""

import json
import subprocess

import jsonschema
from conftest import PYTEST, ROOT

GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())

AIR = """import math


def ratio(pressure):
    return pressure / 101325.0


def height(pressure):
    scale = 8434.5
    return -scale * math.log(ratio(pressure))


def total(values):
    return sum(values)


def half(x):
    return x / 2
"""
TEST_AIR = """import pytest
from pkg import air


def test_ratio():
    assert air.ratio(90000.0) == pytest.approx(0.8882309400444115, rel=1e-12)


def test_height():
    assert air.height(90000.0) == pytest.approx(999.6864791719, rel=1e-9)


def test_total():
    assert air.total([0.1, 0.2, 0.3]) == pytest.approx(0.6000000000000001, rel=1e-17, abs=0)


def test_half():
    assert air.half(3.0) == 1.5
"""
BUG = ("101325.0", "101300.0")
HARMLESS = ("x / 2", "x * 0.5")
ROUNDING = ("sum(values)", "math.fsum(values)")


class Checkout:
    def __init__(self, nearmiss, name="project"):
        self.nearmiss = nearmiss
        self.outside = nearmiss.folder
        self.root = nearmiss.folder / name
        self.temp = nearmiss.folder / "temp"
        self.root.mkdir(exist_ok=True)
        self.temp.mkdir(exist_ok=True)
        nearmiss.folder = self.root
        # Other plugins only slow each run down.
        nearmiss.environment |= {"TMPDIR": str(self.temp), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        self.git("init", "-q", "-b", "main")

    def git(self, *words, folder="."):
        done = subprocess.run(
            [*GIT, *words], cwd=self.root / folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def edit(self, path, *changes):
        text = (self.root / path).read_bytes().decode()
        for old, new in changes:
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        (self.root / path).write_bytes(text.encode())

    def append(self, path, text):
        self.write(path, (self.root / path).read_text() + text)

    def commit(self, folder="."):
        self.git("add", "-A", folder=folder)
        self.git("commit", "-qm", "state", folder=folder)
        return self.git("rev-parse", "HEAD", folder=folder)

    def with_air(self, package="pkg"):
        self.write(f"{package}/__init__.py", "")
        self.write(f"{package}/air.py", AIR)
        self.write("tests/test_air.py", TEST_AIR)
        self.commit()
        return self

    def fingerprint(self):
        """Of every file and folder, those of git too."""
        paths = [self.root, *self.root.rglob("*")]
        return {it: (it.lstat().st_mtime_ns, it.lstat().st_size) for it in paths}

    def run(self, *arguments, command=PYTEST, env=None):
        before = self.fingerprint()
        done = self.nearmiss("explain", *arguments, "--", *command, env=env)
        assert self.fingerprint() == before
        assert list(self.temp.iterdir()) == []
        return done

    def explain(self, *arguments, **keywords):
        """Each failure by the name of its test's function. The report is then `self.saved`."""
        self.done = self.run("-f", "json", *arguments, **keywords)
        assert self.done.returncode == 0, self.done.stderr
        self.saved = self.outside / "explained.json"
        self.saved.write_text(self.done.stdout)
        self.report = json.loads(self.done.stdout)
        jsonschema.validate(self.report, SCHEMA)
        return {it["test"].split("::")[-1]: it for it in self.report["failures"]}

    def refusal(self, *arguments, **keywords):
        done = self.run(*arguments, **keywords)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr


def places(failure):
    return sorted(f"{it['file']}:{it['line']}" for it in failure["culprits"])


def blamed(failures):
    return {name: places(it) or it["blame"] for name, it in failures.items()}
