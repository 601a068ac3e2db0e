"""Makes Python import a project from the scratch copy of `nearmiss explain`.

An editable install leads to the checkout, and a plain one to a copy in site-packages. Python runs
this module as it starts, so subprocesses are covered too. What still comes from elsewhere is noted.
"""

from __future__ import annotations

import atexit
import json
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "places.json"), encoding="utf-8", errors="surrogateescape") as file:
    PLACES = json.load(file)
CHECKOUT: str = PLACES["checkout"]
COPY: str = PLACES["copy"]
CHANGED: list[str] = PLACES["changed"]


def note(name: str, text: str) -> None:
    with open(os.path.join(HERE, name), "w", encoding="utf-8", errors="replace") as file:
        file.write(text)


def in_the_checkout(path: str) -> str | None:
    """The path from the checkout's root. Environments in there are not the project's code."""
    real = os.path.realpath(path)
    if "-packages" + os.sep in real + os.sep or not (real + os.sep).startswith(CHECKOUT + os.sep):
        return None
    return real[len(CHECKOUT) + 1 :]


def moved(path: str) -> str:
    inside = in_the_checkout(path) if os.path.isabs(path) else None
    return path if inside is None else os.path.normpath(os.path.join(COPY, inside))


def installed_names() -> dict[str, str]:
    """The changed files by the paths that they would have below site-packages."""
    names = {}
    for path in CHANGED:
        parts = path.split("/")
        for start in range(len(parts)):
            above = [os.path.join(CHECKOUT, *parts[:start], it) for it in PROJECT_FILES]
            is_a_root = not start or parts[start - 1] in ("src", "python", "lib")
            if is_a_root or any(map(os.path.exists, above)):
                names[os.path.join(*parts[start:])] = path
    return names


PROJECT_FILES = ("pyproject.toml", "setup.py")
INSTALLED_NAMES = installed_names()


def installed_from(path: str) -> str | None:
    return INSTALLED_NAMES.get(path.rpartition("-packages" + os.sep)[2])


def are_equal(one: str, other: str) -> bool:
    try:
        with open(one, "rb") as first, open(other, "rb") as second:
            return first.read() == second.read()
    except OSError:
        return False


class Redirect:
    """Asks the other finders, and puts the copy's file in place of the one that they find."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            find = getattr(finder, "find_spec", None)
            spec = find(name, path, target) if find else None
            if spec is not None:
                return self.redirected(spec)
        # The change has removed it, so only earlier states of the copy have it.
        removed = INSTALLED_NAMES.get(name.replace(".", os.sep) + ".py") if path else None
        if removed and os.path.exists(os.path.join(COPY, removed)):
            return spec_from_file_location(name, os.path.join(COPY, removed))
        return None

    def redirected(self, spec: ModuleSpec) -> ModuleSpec | None:
        origin = spec.origin if spec.has_location and spec.origin else ""
        twin = moved(origin)
        source = installed_from(origin)
        if source and are_equal(origin, os.path.join(CHECKOUT, source)):
            twin = os.path.join(COPY, source)
        folders = spec.submodule_search_locations
        if folders and [moved(it) for it in folders] != list(folders):
            folders = spec.submodule_search_locations = [moved(it) for it in folders]
        if twin == origin:
            return spec
        if not os.path.exists(twin):
            raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
        return spec_from_file_location(spec.name, twin, submodule_search_locations=folders)


def note_what_came_from_elsewhere() -> None:
    for name, module in list(sys.modules.items()):
        # A lazy module would load itself if it were asked.
        path = isinstance(module, type(sys)) and object.__getattribute__(module, "__dict__").get(
            "__file__"
        )
        if not isinstance(path, str) or os.path.realpath(path).startswith(COPY + os.sep):
            continue
        if installed_from(path) or in_the_checkout(path) in CHANGED:
            note("elsewhere", f"the module {name} comes from {path}")
        packages = path.rpartition(os.path.join(os.sep, name, "__init__.py"))[0]
        for data in INSTALLED_NAMES if packages.endswith("-packages") else ():
            is_its_data = data.startswith(name + os.sep) and not data.endswith(".py")
            if is_its_data and os.path.exists(os.path.join(packages, data)):
                note("elsewhere", f"{data} is read from {packages}")


def run_the_users_own() -> None:
    others = [it for it in sys.path if os.path.abspath(it) != HERE]
    spec = PathFinder.find_spec(__name__, others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(module_from_spec(spec))


sys.path[:] = map(moved, sys.path)
sys.meta_path.insert(0, Redirect())
atexit.register(note_what_came_from_elsewhere)
note("started", "")
run_the_users_own()
