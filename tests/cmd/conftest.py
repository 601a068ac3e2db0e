import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from wording import Wording

ROOT = Path(__file__).resolve().parents[2]
PYTEST = [sys.executable, "-B", "-m", "pytest", "-v", "-p", "no:cacheprovider"]


def hold_to(path, text):
    if os.environ.get("NEARMISS_BLESS"):
        path.write_text(text)
    assert text == path.read_text(), "if the change is meant, run ./dev bless"


class Nearmiss:
    """Runs the real program in a scratch folder, cut off from the caller's GitHub settings."""

    program = os.path.abspath(os.environ.get("NEARMISS", ROOT / "build/cmd/nearmiss"))
    root = ROOT
    logs = ROOT / "testdata/logs"

    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GITHUB_", "GH_", "NO_COLOR")) and "proxy" not in name.lower()
        }
        # A port on which nothing listens, until a test starts a server of its own.
        self.environment["GITHUB_API_URL"] = "http://127.0.0.1:1"

    def __call__(self, *arguments, stdin=b"", env=None):
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env=self.environment | (env or {}),
            timeout=120,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def install(self, programs):
        """Leaves only these on nearmiss's PATH, each under the name that is its key."""
        folder = self.folder / ".programs"
        folder.mkdir()
        for name, program in programs.items():
            (folder / name).symlink_to(shutil.which(program))
        self.environment["PATH"] = str(folder)

    def report(self, *arguments, status=0, **keywords):
        done = self("--format", "json", *arguments, **keywords)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def nearmiss(tmp_path):
    return Nearmiss(tmp_path)


@pytest.fixture
def example(nearmiss):
    return nearmiss.logs / "example.log"


@pytest.fixture
def says(request, tmp_path):
    name = request.path.stem.removeprefix("test_")
    return Wording(ROOT / f"testdata/wording/{name}.json", request.node.name, tmp_path)


def pytest_collection_modifyitems(items):
    for item in items:
        if "says" in item.fixturenames:
            item.add_marker("wording")


def pytest_configure(config):
    config.addinivalue_line("markers", "wording: ./dev bless rewrites its expected sentences")
