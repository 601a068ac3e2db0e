"""Checks that data moves one way through lib/, and that later stages do not ask for names."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself and the folders of earlier lines, and none of its own line.
LAYERS = """
support
numeric
model secrets
input record
runners assertions github
evidence config source change
facts
verdict
advice
audit summary
report fix explain
pipeline
"""
RANK = {name: rank for rank, line in enumerate(LAYERS.splitlines()) for name in line.split()}
# Only the pipeline may talk to GitHub.
CLIENT, ITS_USER = "github", "pipeline"

INCLUDE = re.compile(r'#include "(\w+)/')
NAME_AGAINST_TEXT = re.compile(
    r'(?:[.>](?:runner|family|id)|name_of\([^()]*\))(?: [=!]= |\.starts_with\(|, \{)"'
)


def may_include(folder: str, other: str) -> bool:
    if other == CLIENT:
        return folder in (CLIENT, ITS_USER)
    return other == folder or RANK.get(other, len(RANK)) < RANK[folder]


def faults_in(path: Path, folder: str) -> Iterator[str]:
    for number, line in enumerate(path.read_text().splitlines(), 1):
        included = INCLUDE.match(line)
        if included and not may_include(folder, included[1]):
            yield f"{path}:{number}: {folder} may not include {included[1]}"
        if RANK[folder] >= RANK["evidence"] and NAME_AGAINST_TEXT.search(line):
            yield f"{path}:{number}: ask a field of Dialect or Syntax, and not for a name"


def faults(library: Path) -> Iterator[str]:
    for folder in sorted(path for path in library.iterdir() if path.is_dir()):
        if folder.name not in RANK:
            yield f"{folder}: it has no place in LAYERS"
            continue
        for path in sorted(folder.rglob("*.?pp")):
            yield from faults_in(path, folder.name)


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
