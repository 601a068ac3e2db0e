"""Times nearmiss on generated logs, beside ripgrep counting marker lines in the same file."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

EXAMPLE = (Path(__file__).resolve().parents[2] / "testdata/logs/example.log").read_text()
EXAMPLE_FAILURES = 6
MARKERS = "FAILED|FAIL:|panicked at|Mismatched elements|The difference between|AssertionError"
REPEATS = 5


def green_job() -> str:
    """About 2 MB of what a passing job prints: downloads, a build, and three runners."""
    lines = []
    for n in range(3000):
        lines += [
            f"Requirement already satisfied: package{n}>=1.{n % 9} in /ci/site-packages (2.{n})",
            f"\x1b[1m\x1b[32m   Compiling\x1b[0m crate-{n} v0.{n % 40}.1",
            f"[{n % 100:3}%] Building CXX object src/CMakeFiles/kernels.dir/ops/kernel_{n}.cc.o",
        ]
    lines += [
        "running 3000 tests",
        *(f"test ops::op{n}::tests::matches ... ok" for n in range(3000)),
    ]
    lines += ["test result: ok. 3000 passed; 0 failed", "[==========] Running 3000 tests."]
    for n in range(3000):
        lines += [f"[ RUN      ] Ops.Kernel{n}", f"[       OK ] Ops.Kernel{n} ({n % 50} ms)"]
    lines += ["[  PASSED  ] 3000 tests.", "===== test session starts ====="]
    lines += [f"tests/test_ops.py::test_op[float16-{n}] PASSED [{n // 30:3}%]" for n in range(3000)]
    lines += ["===== 3000 passed in 60.00s ====="]
    return "".join(f"2026-01-14T08:10:09.3621462Z {line}\n" for line in lines)


def write_sparse(path: Path) -> int:
    job = green_job()
    with path.open("w") as log:
        for _ in range(10**9 // len(job)):
            log.write(job)
        log.write(EXAMPLE)
    return EXAMPLE_FAILURES


def dense(copies: int) -> Callable[[Path], int]:
    def write(path: Path) -> int:
        with path.open("w") as log:
            for copy in range(copies):
                log.write(EXAMPLE.replace("test_", f"test_{copy}_"))
        return EXAMPLE_FAILURES * copies

    return write


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - start


def measure(program: str, path: Path, failures: int) -> str:
    os.sync()  # Writing the new file back would take a core from the runs.
    ours = [program, "--format", "json", str(path)]
    first = subprocess.run(["/usr/bin/time", "-f", "%M", *ours], capture_output=True, check=True)
    found = len(json.loads(first.stdout)["failures"])
    if found != failures:
        sys.exit(f"found {found} failures, not {failures}")
    times = [(seconds(ours), seconds(["rg", "-c", MARKERS, str(path)])) for _ in range(REPEATS)]
    return (
        f"| {path.stat().st_size / 1e6:.0f} MB, {failures:,} failures "
        f"| {statistics.median(own for own, _ in times):.2f} s "
        f"| {statistics.median(own / ripgrep for own, ripgrep in times):.1f} "
        f"| {int(first.stderr.split()[-1]) / 1024:.0f} MiB |"
    )


def main() -> None:
    print("| Log | Time | Times ripgrep's | Peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "ci.log")
        for write in (write_sparse, dense(400), dense(4000)):
            print(measure(sys.argv[1], path, write(path)), flush=True)


if __name__ == "__main__":
    main()
