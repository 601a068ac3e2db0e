"""Each log's report stands in a file beside it, so that a change of verdict shows as a diff.

`./dev bless` rewrites those files, and the README's example with them.
"""

import re

import pytest
from conftest import ROOT, hold_to

INPUTS = sorted(
    path
    for folder in ("logs", "written")
    for path in (ROOT / "testdata" / folder).iterdir()
    if path.suffix != ".expected"
)


@pytest.mark.parametrize("log", INPUTS, ids=lambda log: log.name)
def test_the_report_is_the_expected_one(nearmiss, log):
    (nearmiss.folder / log.name).write_bytes(log.read_bytes())
    hold_to(log.with_name(log.name + ".expected"), nearmiss("--all", log.name).stdout)


def test_the_readme_shows_what_its_first_command_prints(nearmiss, example):
    readme = ROOT / "README.md"
    before, _, after = re.split(r"(?s)(?<=```text\n)(.*?)(?=```)", readme.read_text(), maxsplit=1)
    hold_to(readme, before + nearmiss(example).stdout + after)
