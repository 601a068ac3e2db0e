"""Small pytest logs whose verdicts are known, for tests of what happens to a report."""


def mismatch(error):
    return (
        "AssertionError: Tensor-likes are not close!\n\n"
        "Mismatched elements: 3 / 1024 (0.3%)\n"
        f"Greatest absolute difference: {error} at index (7,) (up to 1e-05 allowed)\n"
        f"Greatest relative difference: {error} at index (7,) (up to 0.001 allowed)"
    )


ROUNDING = mismatch(0.001953125)
BUG = mismatch("nan")
CALL = "torch.testing.assert_close(got, want, rtol=1e-3, atol=1e-5)"


def pytest_log(failures, passes=(), file="tests/test_ops.py"):
    """`failures` maps a test's name to its message. The first asserts on line 2, the next on 5."""
    lines = ["=== test session starts ==="]
    lines += [f"{file}::{name} PASSED [ 50%]" for name in passes]
    lines += ["=== FAILURES ==="] if failures else []
    for index, (name, message) in enumerate(failures.items()):
        lines += [f"___ {name} ___", "", f"    def {name.split('[')[0]}():", f">       {CALL}"]
        lines += [f"E       {line}" for line in message.split("\n")]
        lines += ["", f"{file}:{3 * index + 2}: AssertionError"]
    lines += ["=== short test summary info ==="] if failures else []
    lines += [f"FAILED {file}::{name}" for name in failures]
    counts = [f"{len(failures)} failed"] if failures else []
    lines += [f"=== {', '.join([*counts, f'{len(passes)} passed'])} in 0.10s ==="]
    return "\n".join(lines) + "\n"


RED = pytest_log({"test_sin_float16": ROUNDING, "test_matmul[float16]": BUG}, ["test_cos"])
GREEN = pytest_log({}, ["test_sin_float16", "test_matmul[float16]", "test_cos"])
SOURCE_OF_RED = f"def test_sin_float16():\n    {CALL}\n\ndef test_matmul():\n    {CALL}\n"

# Too much for rounding in f32, and under twice the tolerance.
NEAR_MISS = pytest_log({"test_solve[float32]": mismatch(0.0015)}, ["test_cos"])
PASSING = pytest_log({}, ["test_solve[float32]", "test_cos"])
SOURCE_OF_NEAR_MISS = f"def test_solve():\n    {CALL}\n"


def quietly(log):
    """As without -v."""
    return "".join(line for line in log.splitlines(keepends=True) if " PASSED " not in line)


def word(number):
    """A different name for each number, since digits do not tell clusters apart."""
    return "op" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}")


def many_tests(count, message=ROUNDING, first=0):
    return {f"test_{word(number)}[float16]": message for number in range(first, first + count)}


def in_own_files(failures):
    """A log in which each failure is a row of its own."""
    return "".join(
        pytest_log({name: message}, file=f"tests/{name.split('[')[0]}.py")
        for name, message in failures.items()
    )
