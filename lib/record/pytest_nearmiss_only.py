"""Runs only the tests that `nearmiss explain` asks for, and each of them to its end."""

from __future__ import annotations

import json
import os
from pathlib import Path

import pytest

HERE = Path(__file__).parent
# A pytest that a test starts is no part of this run.
IS_NESTED = "PYTEST_CURRENT_TEST" in os.environ
WANTED: list[str] = [] if IS_NESTED else json.loads((HERE / "tests.json").read_bytes())


def spellings(test: str) -> set[str]:
    """A log from elsewhere may give other folders, or only the class and the function."""
    path, bracket, parameters = test.partition("[")
    parts = path.replace("\\", "/").split("/")
    names = {"/".join(parts[start:]) for start in range(len(parts))}
    names.add(path.partition("::")[2].replace("::", "."))
    return {name + bracket + parameters for name in names}


def pytest_configure(config: pytest.Config) -> None:
    if IS_NESTED:
        return
    checkout = Path(json.loads((HERE / "places.json").read_bytes())["checkout"])
    if checkout in (config.rootpath.resolve(), *config.rootpath.resolve().parents):
        (HERE / "elsewhere").write_text(f"pytest is started in {config.rootpath}")
        raise pytest.UsageError("these are not the tests of the scratch copy")
    options = vars(config.option)
    options.update(continue_on_collection_errors=True, usepdb=False)
    options["reportchars"] = options.get("reportchars", "") + "fE"
    # With --lf, one experiment would choose the tests of the next.
    if cache := getattr(config, "cache", None):
        cache.set = lambda *_: None
    if options.get("randomly_seed") == "default":
        options["randomly_seed"] = 1
    if WANTED:
        # pytest's own tracebacks can take longer to write than the tests to run.
        options.update(maxfail=0, stepwise=False, cov_fail_under=0, tbstyle="native")


def pytest_collection(session: pytest.Session) -> None:
    """The command may name a test that this state does not have yet."""
    config = session.config
    if WANTED and not config.option.pyargs:
        paths = (Path(config.invocation_params.dir, it.partition("::")[0]) for it in config.args)
        config.args = list(dict.fromkeys(str(it) for it in paths if it.exists())) or [str(HERE)]


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    files = {it.partition("::")[0].replace("\\", "/").rpartition("/")[2] for it in WANTED}
    is_known = files and all(it.endswith(".py") for it in files)
    is_spare = collection_path.suffix == ".py" and collection_path.name not in (
        *files,
        "__init__.py",
    )
    return True if is_known and is_spare else None


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if not WANTED:
        return
    wanted = set(WANTED)
    unmatched = wanted - {config.cwd_relative_nodeid(item.nodeid) for item in items}
    shortened = {it for test in unmatched for it in spellings(test) if "::" in it}

    def is_wanted(item: pytest.Item) -> bool:
        name = config.cwd_relative_nodeid(item.nodeid)
        is_named = not spellings(name).isdisjoint(unmatched) or name in shortened
        return is_named or name in wanted or name.partition("::")[0] in wanted

    items[:] = filter(is_wanted, items)


def pytest_sessionfinish(session: pytest.Session) -> None:
    if WANTED and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK
