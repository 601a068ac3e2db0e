"""The lint on the order of lib/'s folders."""

import subprocess
import sys

import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    ("folder", "line", "fault"),
    [
        ("advice", '#include "facts/measure.hpp"', ""),
        ("facts", '#include "verdict/judge.hpp"', "facts may not include verdict"),
        ("runners", '#include "assertions/family.hpp"', "runners may not include assertions"),
        ("report", '#include "github/client.hpp"', "report may not include github"),
        ("verdict", 'if (failure.runner == "pytest")', "not for a name"),
        ("runners", 'if (failure.runner == "pytest")', ""),
        ("misc", "", "no place in LAYERS"),
    ],
)
def test_a_fault_is_named(tmp_path, folder, line, fault):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "a.cpp").write_text(line)
    done = subprocess.run(
        [sys.executable, ROOT / "tests/lint/layers.py", tmp_path], capture_output=True, text=True
    )
    assert done.returncode == bool(fault) and fault in done.stderr
