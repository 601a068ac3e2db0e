"""`nearmiss explain` runs the scratch copy or refuses, and leaves nothing behind."""

import shutil
import signal
import subprocess
import sys
import time

import pytest
from checkout import AIR, BUG, GIT, HARMLESS, Checkout, blamed, places
from conftest import PYTEST

FINDER = """import sys
from importlib.util import spec_from_file_location

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, {!r}) if name == "pkg" else None

sys.meta_path.append(Finder)
"""


@pytest.fixture
def air(nearmiss):
    return Checkout(nearmiss).with_air()


@pytest.fixture
def installed(nearmiss):
    """A project below src/ with an environment in its checkout, which git does not ignore."""
    checkout = Checkout(nearmiss, "a project").with_air("src/pkg")
    venv = [sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", ".venv"]
    subprocess.run(venv, cwd=checkout.root, check=True)
    (checkout.packages,) = checkout.root.glob(".venv/lib/*/site-packages")
    checkout.command = [".venv/bin/python", "-m", "pytest"]
    checkout.edit("src/pkg/air.py", BUG, HARMLESS)
    return checkout


@pytest.mark.parametrize("how", ["path file", "finder", "copy", "variable", "command"])
def test_an_installed_project_is_taken_from_the_copy(installed, how, says):
    source, env = installed.root / "src", {}
    if how == "path file":
        (installed.packages / "pkg.pth").write_text(f"{source}\n")
    elif how == "finder":
        (installed.packages / "finder.py").write_text(FINDER.format(f"{source}/pkg/__init__.py"))
        (installed.packages / "pkg.pth").write_text("import finder\n")
    elif how == "copy":
        shutil.copytree(source / "pkg", installed.packages / "pkg")
    elif how == "command":
        (installed.packages / "pkg.pth").write_text(f"{source}\n")
        installed.command.insert(0, "PYTHONPATH=tests")
    else:
        env = {"PYTHONPATH": str(source), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": ""}
        installed.command.append(installed.root / "tests")
    failures = installed.explain(command=installed.command, env=env)
    assert places(failures["test_ratio"]) == ["src/pkg/air.py:5"]
    assert says(installed.done.stderr)
    assert str(installed.temp) not in installed.done.stdout


def test_an_installed_copy_of_other_code_is_refused(installed):
    shutil.copytree(installed.root / "src/pkg", installed.packages / "pkg")
    (installed.packages / "pkg/air.py").write_text(AIR)
    assert "the module pkg.air comes from" in installed.refusal(command=installed.command)


@pytest.mark.parametrize(
    "start", ["cd '{root}' && exec", "cd '{root}' && exec env -u PYTHONPATH -u PYTEST_PLUGINS"]
)
def test_a_script_that_goes_back_to_the_checkout_is_refused(air, start):
    script = air.outside / "test.sh"
    script.write_text(f"{start.format(root=air.root)} {' '.join(PYTEST)}\n")
    air.edit("pkg/air.py", BUG)
    assert "scratch copy's" in air.refusal(command=["sh", script])


def test_ignored_files_are_there_and_the_command_runs_in_the_current_folder(air, nearmiss):
    air.write(".gitignore", "made.py\n")
    air.write("pkg/made.py", "")
    air.write("pkg/__init__.py", "from pkg import made\n")
    air.commit()
    air.edit("pkg/air.py", BUG)
    nearmiss.folder = air.root / "tests"
    failures = air.explain(env={"PYTHONPATH": ".."})
    assert places(failures["test_ratio"]) == ["pkg/air.py:5"]


def test_a_bug_in_a_submodule_is_found_there(nearmiss):
    inner = nearmiss.folder / "inner"
    subprocess.run(["git", "init", "-q", inner], check=True)
    (inner / "air.py").write_text(AIR)
    checkout = Checkout(nearmiss).with_air()
    checkout.commit(inner)
    checkout.git("rm", "-qr", "pkg")
    checkout.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "pkg")
    checkout.commit()
    checkout.edit("pkg/air.py", BUG)
    checkout.commit("pkg")
    checkout.commit()
    checkout.edit("pkg/air.py", HARMLESS)
    assert places(checkout.explain("--base", "HEAD~1")["test_ratio"]) == ["pkg/air.py:5"]


def test_data_files_and_windows_line_endings_are_like_any_change(air, says):
    air.write(".gitattributes", "*.py text eol=crlf\n")
    air.write("data/µ table.bin", "\0\1")
    air.append(
        "tests/test_air.py",
        "\ndef test_table():\n    assert open('data/µ table.bin').read() == '\\0\\1'\n",
    )
    air.commit()
    (air.root / "pkg/air.py").unlink()
    air.git("checkout", ".")
    air.edit("pkg/air.py", BUG, ("import math\r\n", "import math\r\nimport os\r\n"))
    air.write("data/µ table.bin", "\0\2")
    found = blamed(air.explain())
    assert (found["test_ratio"], found["test_table"]) == (["pkg/air.py:6"], ["data/µ table.bin:1"])
    assert says(air.done.stderr)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_copy_is_removed_however_it_ends(air, nearmiss, stop):
    air.edit("pkg/air.py", BUG)
    started = air.outside / "started"
    process = subprocess.Popen(
        [nearmiss.program, "explain", "--", f"touch {started}; sleep 600"],
        cwd=air.root,
        env=nearmiss.environment,
        stderr=subprocess.PIPE,
    )
    while not started.exists():
        assert process.poll() is None
        time.sleep(0.02)
    assert list(air.temp.iterdir()) != []
    process.send_signal(stop)
    # The helper that removes the copy has the stream open until it is done.
    process.communicate(timeout=60)
    assert (process.returncode, list(air.temp.iterdir())) == (-stop, [])


def test_what_cannot_be_explained_is_a_clear_error(air, nearmiss):
    assert "nothing has changed since" in air.refusal()
    air.edit("pkg/air.py", BUG)
    assert "needs a command" in air.refusal(command=[])
    assert "'nowhere' is no commit" in air.refusal("--base", "nowhere")
    assert "ran no test in the scratch copy; it ends with:\n    oh" in air.refusal(
        command=["echo", "oh"]
    )
    assert "ran no test" in air.refusal(command=[*PYTEST, "-k", "nothing"])
    assert "would leave an experiment's code" in air.refusal(command=["pip install -e . && pytest"])

    air.commit()
    subprocess.run(
        [*GIT, "clone", "-q", "--depth=1", f"file://{air.root}", air.outside / "shallow"],
        check=True,
    )
    nearmiss.folder = air.outside / "shallow"
    assert "git fetch --unshallow" in air.refusal("--base", "HEAD~1")
    assert "fetch-depth: 0" in air.refusal(env={"GITHUB_BASE_REF": "release"})

    nearmiss.folder = air.outside
    assert "needs a git checkout" in air.refusal(
        env={"GIT_CEILING_DIRECTORIES": str(air.outside.parent)}
    )


def test_a_green_run_needs_no_experiment(air):
    air.edit("pkg/air.py", HARMLESS)
    done = air.run()
    assert (done.returncode, done.stdout) == (0, "No test failed; 4 passed.\n")
    assert "1 run in" in done.stderr


def test_a_stale_file_does_not_make_the_base_look_guilty(air, says):
    air.write(".gitignore", "cache.txt\nmade.py\n")
    air.write("pkg/made.py.in", "X = 1\n")
    air.append(
        "pkg/air.py",
        "\ndef cached():\n    import pathlib\n    path = pathlib.Path('cache.txt')\n"
        "    if not path.exists():\n        path.write_text('4')\n"
        "    return int(path.read_text())\n",
    )
    air.append("tests/test_air.py", "\ndef test_cached():\n    assert air.cached() == 4\n")
    air.commit()
    air.edit("pkg/air.py", ("'4'", "'5'"))
    assert blamed(air.explain()) == {"test_cached": ["pkg/air.py:24"]}

    air.git("checkout", ".")
    air.append(
        "tests/test_air.py",
        "\ndef test_made():\n    from pkg import made\n    assert made.X == 1\n",
    )
    air.commit()
    for name in ["made.py.in", "made.py"]:
        air.write(f"pkg/{name}", "X = 2\n")
    assert says(air.refusal())
