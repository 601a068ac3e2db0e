"""Times the audit of generated records: auditing.py PROGRAM."""

import json
import sys
import tempfile
from pathlib import Path

from recording import measure

PER_FILE = 1000


def write_project(folder: Path, assertions: int) -> None:
    """Every assertion is loose, and has a test and a line of its own."""
    statement = "assert_allclose(f(), 1.5, rtol=1e-3)"
    tests = []
    for number in range(assertions):
        file, name = f"test_{number // PER_FILE}.py", f"test_{number}"
        with (folder / file).open("a") as source:
            source.write(f"def {name}():\n    {statement}\n")
        line = number % PER_FILE * 2 + 2
        assertion = {
            "family": "numpy.assert_allclose",
            "frames": [{"file": file, "line": line, "function": name, "source": statement}],
            "dtype": "f64",
            "tolerance": {"atol": 0, "rtol": 1e-3},
            "margins": [{"size": 1.5, "noise": 4e-16}],
        }
        tests.append({"test": f"{file}::{name}", "assertions": [assertion]})
    recording = {"recorder": "pytest", "is_whole": True, "has_noise": True, "tests": tests}
    run = {"recordings": [recording], "failures": [], "passes": ""}
    record = {"schema_version": 1, "evidence": {"errors": [], "runs": [run]}}
    (folder / "main.json").write_text(json.dumps(record, separators=(",", ":")))


def main() -> None:
    print("| Work | Time | Peak memory |\n|---|---|---|")
    for assertions in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            write_project(Path(folder), assertions)
            for form in ("text", "diff"):
                command = [sys.argv[1], "audit", "-f", form, "main.json"]
                measure(f"`audit -f {form}` of {assertions:,} assertions", command, folder)


if __name__ == "__main__":
    main()
