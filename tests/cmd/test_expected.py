"""Each log's report stands in a file beside it, so that a change of verdict shows as a diff.

`./dev bless` rewrites those files, and the examples of the README and the guide with them.
"""

import re
import shlex
import shutil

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


def test_the_guide_shows_what_its_commands_print(nearmiss):
    shutil.copytree(ROOT / "testdata/guide", nearmiss.folder, dirs_exist_ok=True)

    def with_output(block):
        done = nearmiss(*shlex.split(block[2]))
        assert done.returncode == 0, done.stderr
        return block[1] + done.stdout

    guide = ROOT / "docs/guide.md"
    text, count = re.subn(
        r"(?s)(```console\n\$ nearmiss (.*?)\n).*?(?=```)", with_output, guide.read_text()
    )
    assert count > 0
    hold_to(guide, text)
