"""Records the error of every floating-point comparison in a pytest run, for nearmiss to judge.

    pytest --nearmiss-record=main.json --nearmiss-noise

It is one module so that it can be copied anywhere. Its parts, in order: measuring two values,
noting them for a test, watching the frameworks' assertions, watching `assert`, moving the
arithmetic, and the hooks that write the record.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import gc
import importlib
import inspect
import json
import linecache
import math
import operator
import os
import re
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, Callable, NamedTuple, TypeVar

import pytest

Json = dict[str, Any]

# Tests may change these, and the further runs must start as this one did.
START_ENVIRONMENT = dict(os.environ)
START_PATH = list(sys.path)

# ---- Measuring two values ----

EPSILONS = {"f64": 2.0**-52, "f32": 2.0**-23, "f16": 2.0**-10, "bf16": 2.0**-7}
EPSILONS.update(c128=EPSILONS["f64"], c64=EPSILONS["f32"])
DTYPES = {"float64": "f64", "float32": "f32", "float16": "f16", "bfloat16": "bf16"}
DTYPES.update(complex128="c128", complex64="c64")
# Large arrays are measured in pieces of this many elements, and never copied whole.
PIECE = 1 << 20


class Rule(NamedTuple):
    """When an assertion accepts two values. `family` is nearmiss's name for it."""

    family: str
    atol: float = 0.0
    rtol: float = 0.0
    combine: str = "sum"
    scale: str = "expected"
    digits: int | None = None


class Margin:
    """The worst figures of one comparison, or of several."""

    def __init__(self) -> None:
        self.size = self.error = self.relative = self.over = self.checksum = 0.0
        self.total = self.mismatched = self.nans = 0
        self.dtype = ""
        self.rule: Rule | None = None
        self.worst: list[tuple[Any, Any]] = []  # Pairs that miss.
        self.is_on_a_device = self.is_out_of_reach = False

    def add(self, other: Margin) -> None:
        self.size = max(self.size, other.size)
        self.error = max(self.error, other.error)
        self.relative = max(self.relative, other.relative)
        self.over = max(self.over, other.over)
        self.checksum += other.checksum
        self.total += other.total
        self.mismatched += other.mismatched
        self.nans += other.nans
        self.dtype = coarser(self.dtype, other.dtype)
        self.is_on_a_device |= other.is_on_a_device
        self.is_out_of_reach |= other.is_out_of_reach
        if other.worst and len(self.worst) < 60:
            self.worst += other.worst


def coarser(first: str, second: str) -> str:
    return first if EPSILONS.get(first, 0) >= EPSILONS.get(second, 0) else second


def dtype_of(value: Any) -> str:
    if type(value) in (float, complex):
        return "f64" if isinstance(value, float) else "c128"
    return name_of_dtype(getattr(value, "dtype", None))


@functools.cache
def name_of_dtype(dtype: Any) -> str:
    return DTYPES.get(str(dtype).rpartition(".")[2], "")


def library_of(value: Any) -> str:
    return str(type(value).__module__).partition(".")[0]


def measure_numbers(actual: Any, expected: Any, rule: Rule) -> Margin:
    margin = Margin()
    margin.total = 1
    if actual == expected or (actual != actual and expected != expected):
        if math.isfinite(abs(actual)):
            margin.size, margin.checksum = abs(actual), 2 * abs(actual)
        margin.nans = int(actual != actual)
        return margin
    gap, size = abs(actual - expected), max(abs(actual), abs(expected))
    if math.isfinite(gap):
        part = rule.rtol * (size if rule.scale == "larger" else abs(expected))
        allowed = rule.atol + part if rule.combine == "sum" else max(rule.atol, part)
        margin.size, margin.error, margin.checksum = size, gap, abs(actual) + abs(expected)
        margin.relative = gap / abs(expected) if expected else 0.0
        margin.over = gap / allowed if allowed else math.inf
    else:
        margin.error = margin.over = math.inf
    if margin.over > 1:
        margin.mismatched, margin.worst = 1, [(actual, expected)]
    return margin


def measure_piece(xp: Any, actual: Any, expected: Any, rule: Rule) -> Margin:
    """For two flat arrays of the library `xp`, which reduces them on their own device."""
    margin = Margin()
    margin.total = len(actual)
    gap, sizes, own = abs(actual - expected), abs(expected), abs(actual)
    margin.error = float(gap.max())
    if not math.isfinite(margin.error):
        finite, zero = xp.isfinite(gap), xp.zeros_like(gap)
        nans = xp.isnan(actual) & xp.isnan(expected)
        agree, margin.nans = (actual == expected) | nans, int(nans.sum())
        gap = xp.where(finite, gap, xp.where(agree, zero, zero + math.inf))
        sizes, own = xp.where(finite, sizes, zero), xp.where(finite, own, zero)
        margin.error = float(gap.max())
    margin.size = max(float(sizes.max()), float(own.max()))
    margin.checksum = float(own.sum())
    if margin.error == 0:
        return margin
    relative = gap / xp.where(sizes > 0, sizes, sizes + math.inf)
    part = rule.rtol * (xp.maximum(sizes, own) if rule.scale == "larger" else sizes)
    allowed = part + rule.atol if rule.combine == "sum" else part.clip(min=rule.atol)
    over = gap / xp.where(gap > 0, allowed, allowed + 1)
    margin.relative = float(relative.max()) if math.isfinite(margin.error) else 0.0
    margin.over = float(over.max())
    if margin.over > 1:
        misses = over > 1
        margin.mismatched = int(misses.sum())
        for figure in (gap, gap / (sizes + sys.float_info.min), over):
            at = int(xp.where(misses, figure, xp.zeros_like(figure)).argmax())
            margin.worst.append((actual[at].item(), expected[at].item()))
    return margin


def pieces_of(actual: Any, expected: Any) -> Iterator[tuple[Any, Any]]:
    count = math.prod(actual.shape)
    if 0 < count <= PIECE:
        yield actual.reshape(-1), expected.reshape(-1)
    elif count:
        rows = PIECE * len(actual) // count
        for start in range(0, len(actual), rows or 1):
            at = slice(start, start + rows) if rows else start
            yield from pieces_of(actual[at], expected[at])


def measure_tensors(actual: Any, expected: Any, rule: Rule) -> Margin:
    torch = sys.modules["torch"]
    margin = Margin()
    device = (actual if isinstance(actual, torch.Tensor) else expected).device
    no_dispatch = importlib.import_module("torch.utils._mode_utils").no_dispatch
    with torch.no_grad(), no_dispatch(), torch._C.DisableTorchFunction():
        wide = torch.complex128 if is_complex(actual, expected) else torch.float64
        if device.type == "mps":  # It has no doubles.
            wide = torch.complex64 if wide.is_complex else torch.float32
        sides = [
            side.detach() if isinstance(side, torch.Tensor) else torch.tensor(side, dtype=wide)
            for side in (actual, expected)
        ]
        for first, second in pieces_of(*torch.broadcast_tensors(*sides)):
            margin.add(measure_piece(torch, first.to(device, wide), second.to(device, wide), rule))
    margin.is_on_a_device = device.type != "cpu"
    return margin


def measure_arrays(actual: Any, expected: Any, rule: Rule) -> Margin:
    numpy = sys.modules["numpy"]
    own = next((side for side in (actual, expected) if library_of(side) in DEVICE_LIBRARIES), None)
    xp = numpy if own is None else sys.modules[DEVICE_LIBRARIES[library_of(own)]]
    margin = Margin()
    wide = "complex128" if is_complex(actual, expected) else "float64"
    if xp.__name__ == "jax.numpy":  # Its doubles may be switched off.
        wide = xp.result_type(float if wide == "float64" else complex)
    with numpy.errstate(all="ignore"):
        sides = xp.asarray(actual), xp.asarray(expected)
        if sides[0].shape != sides[1].shape:
            sides = xp.broadcast_arrays(*sides)
        for first, second in pieces_of(*sides):
            margin.add(measure_piece(xp, first.astype(wide), second.astype(wide), rule))
    margin.is_out_of_reach = own is not None
    return margin


DEVICE_LIBRARIES = {"jax": "jax.numpy", "jaxlib": "jax.numpy", "cupy": "cupy"}
PLAIN_NUMBERS = (float, int, complex)


def is_complex(actual: Any, expected: Any) -> bool:
    return dtype_of(actual).startswith("c") or dtype_of(expected).startswith("c")


def plain(value: Any) -> Any:
    """The value as a number or an array; None if converting it could lose a unit or do work."""
    kind, library = type(value).__name__, library_of(value)
    if type(value) in PLAIN_NUMBERS:
        return value
    if library == "torch":
        is_dense = kind in ("Tensor", "Parameter") and str(value.layout) == "torch.strided"
        return value if is_dense and not (value.is_meta or value.is_quantized) else None
    if library in ("pandas", "paddle") and kind in ("Series", "Tensor"):
        value = value.to_numpy() if library == "pandas" else value.numpy()
    elif kind in ("list", "tuple") and "numpy" in sys.modules and holds_only_numbers(value):
        value = sys.modules["numpy"].asarray(value)
    elif library not in ("numpy", *DEVICE_LIBRARIES) or kind == "MaskedArray":
        return None
    is_numeric = dtype_of(value) or getattr(getattr(value, "dtype", None), "kind", "O") in "iu"
    return value if is_numeric else None


def holds_only_numbers(values: Sequence[Any]) -> bool:
    if values and all(type(row) in (list, tuple) and len(row) == len(values[0]) for row in values):
        return all(map(holds_only_numbers, values))
    return all(isinstance(value, PLAIN_NUMBERS) for value in values)


def parts_of(actual: Any, expected: Any) -> list[tuple[Any, Any]]:
    if isinstance(actual, dict) and isinstance(expected, dict):
        # A subclass may do work when it is read.
        first, second = dict(dict.items(actual)), dict(dict.items(expected))
        return [(first[key], second[key]) for key in first if key in second]
    kinds = {type(side).__name__ for side in (actual, expected)}
    if kinds == {"DataFrame"} and library_of(actual) == "pandas" and actual.shape == expected.shape:
        return [(actual.iloc[:, i], expected.iloc[:, i]) for i in range(actual.shape[1])]
    is_listed = kinds <= {"list", "tuple", "ndarray"} and kinds != {"ndarray"}
    has_lengths = all(getattr(side, "ndim", 1) for side in (actual, expected))
    if is_listed and has_lengths and len(actual) == len(expected):
        return list(zip(actual, expected))
    return []


def shapes_fit(actual: Any, expected: Any) -> bool:
    shapes = (reversed(getattr(side, "shape", ())) for side in (actual, expected))
    return all(first == second or 1 in (first, second) for first, second in zip(*shapes))


def measure(actual: Any, expected: Any, rule: Rule) -> Margin:
    """It has no dtype if the values are not floats."""
    if type(actual) is float and type(expected) is float:
        margin = measure_numbers(actual, expected, rule)
        margin.dtype = "f64"
        return margin
    margin = Margin()
    first, second = plain(actual), plain(expected)
    if first is None or second is None:
        for part in parts_of(actual, expected):
            margin.add(measure(*part, rule))
        return margin
    dtype = coarser(dtype_of(first), dtype_of(second))
    if not dtype or not shapes_fit(first, second):
        return margin
    libraries = {library_of(first), library_of(second)}
    if not getattr(first, "ndim", 0) and not getattr(second, "ndim", 0):
        numbers = (side if type(side) in PLAIN_NUMBERS else side.item() for side in (first, second))
        margin = measure_numbers(next(numbers), next(numbers), rule)
        margin.is_out_of_reach = not libraries.isdisjoint(DEVICE_LIBRARIES)
        margin.is_on_a_device = any(
            library_of(side) == "torch" and side.device.type != "cpu" for side in (first, second)
        )
    else:
        margin = (measure_tensors if "torch" in libraries else measure_arrays)(first, second, rule)
    margin.dtype = dtype
    return margin


# ---- Noting them for a test ----

# A loop's first rounds are kept apart, and the others by the size of their values.
ROUNDS_APART = 16
MOST_MISSES = 8
LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})

Chain = tuple[tuple[CodeType, int], ...]


class Place(NamedTuple):
    frame: FrameType
    line: int  # Where the statement starts.
    is_asserted: bool = True  # Else the code decides what to make of the result.


def figure(value: float, digits: int = 17) -> float | str:
    return float(f"{value:.{digits}g}") if math.isfinite(value) else str(value)


def statement_at(path: str, line: int) -> str:
    text = ""
    for number in range(line, line + 12):
        text += " " + linecache.getline(path, number).partition("  #")[0].strip()
        if sum(map(text.count, "([{")) <= sum(map(text.count, ")]}")) and text[-1] != "\\":
            break
    return text.strip()[:400]


def stored_pair(actual: Any, expected: Any) -> Json:
    if isinstance(actual, complex) or isinstance(expected, complex):
        sides = abs(expected) + abs(actual - expected), abs(expected)
        return {"actual": figure(sides[0]), "expected": figure(sides[1]), "is_complex": True}
    return {"actual": figure(actual), "expected": figure(expected)}


def allowed_at(rule: Rule | None, size: float) -> float:
    return rule.atol + rule.rtol * size if rule else 0.0


def stored_frames(chain: Chain, root: str) -> list[Json]:
    return [
        {
            "file": code.co_filename.removeprefix(root).replace(os.sep, "/"),
            "line": line,
            "function": code.co_name,
            "source": statement_at(code.co_filename, line),
        }
        for code, line in chain
    ]


class Assertion:
    """All that one test compares at one place."""

    def __init__(self, chain: Chain, rule: Rule, margin: Margin) -> None:
        self.chain, self.rule, self.dtype = chain, rule, margin.dtype
        self.is_out_of_reach = margin.is_out_of_reach
        self.rounds: list[Margin] = []
        self.bands: dict[int, Margin] = {}
        self.misses: list[Json] = []

    def add(self, margin: Margin) -> None:
        if len(self.rounds) < ROUNDS_APART:
            self.rounds.append(margin)
            return
        # No round number stands at a band's edge, where rounding would move it to the next.
        band = self.bands.setdefault(math.frexp(margin.size * 1.1892)[1] // 2, margin)
        if band is not margin:
            band.add(margin)
            band.rule = max(band.rule, margin.rule, key=lambda it: allowed_at(it, band.size))

    def stored(self, root: str) -> Json:
        margins = [self.stored_margin(margin) for margin in self.rounds]
        margins += [{**self.stored_margin(it), "band": band} for band, it in self.bands.items()]
        frames = stored_frames(self.chain, root)
        stored: Json = {"family": self.rule.family, "frames": frames, "dtype": self.dtype}
        stored.update(tolerance=self.stored_tolerance(self.rule), margins=margins)
        if self.rule.combine != "sum":
            stored["rule"] = {"combine": self.rule.combine, "scale": self.rule.scale}
        if self.is_out_of_reach:
            stored["is_out_of_reach"] = True
        return {**stored, "misses": self.misses} if self.misses else stored

    @staticmethod
    def stored_tolerance(rule: Rule) -> Json:
        if rule.digits is not None:
            return {"atol": figure(rule.atol), "digits": rule.digits}
        if rule.family in BOUNDS or rule.family == "unittest.assertAlmostEqual":
            return {"atol": figure(rule.atol)}
        return {"atol": figure(rule.atol), "rtol": figure(rule.rtol)}

    def stored_margin(self, margin: Margin) -> Json:
        stored: Json = {"size": figure(margin.size, 7), "error": figure(margin.error)}
        stored.update(over=figure(margin.over, 3), checksum=figure(margin.checksum))
        if margin.total > 1:
            stored.update(total=margin.total, relative=figure(margin.relative))
        if margin.nans == margin.total:
            stored["content"] = "nan" if margin.total else "empty"
        if margin.rule and margin.rule != self.rule:
            stored["tolerance"] = self.stored_tolerance(margin.rule)
        return {name: value for name, value in stored.items() if value}

    def add_miss(self, rule: Rule, margin: Margin) -> None:
        if len(self.misses) >= MOST_MISSES or not margin.worst:
            return
        miss: Json = {"family": rule.family, "tolerance": self.stored_tolerance(rule)}
        miss["rule"] = {"combine": rule.combine, "scale": rule.scale}
        if rule.digits is not None:
            miss["rule"]["digit_factor"] = figure(rule.atol * 10.0**rule.digits, 6)
        if rule.family in BOUNDS:
            miss.update(metric="bound", max_abs={"value": figure(margin.error)})
        else:
            miss["mismatches"] = [stored_pair(*pair) for pair in dict.fromkeys(margin.worst)]
            miss.update(lists_all=True, mismatched=margin.mismatched, total=margin.total)
            miss.update(dtype=margin.dtype, magnitudes=[margin.size] * (margin.total > 1))
        self.misses.append(miss)


BOUNDS = ("bound", "unittest.assertLess")


class TestNotes:
    """The comparisons of the test that is running."""

    def __init__(self, package: str, goes_on: bool) -> None:
        self.package, self.goes_on = package, goes_on
        self.assertions: dict[tuple[Any, ...], Assertion] = {}
        self.last_miss: tuple[Assertion, Rule, Margin] | None = None
        self.unmeasured: dict[tuple[CodeType, int], None] = {}
        self.needs_shaking = False
        self.faults: list[str] = []

    def chain_from(self, place: Place) -> Chain:
        chain = []
        frame: FrameType | None = place.frame
        while frame is not None and not frame.f_globals.get("__name__", "").startswith("_pytest"):
            if is_the_projects(frame.f_code.co_filename, self.package):
                chain.append((frame.f_code, place.line if frame is place.frame else frame.f_lineno))
            frame = frame.f_back
        return tuple(reversed(chain))

    def note(self, place: Place, read: Reader, has_passed: bool) -> bool:
        """Whether the test is to go on as if the comparison had passed."""
        try:
            with DIRECTION.paused():
                values = read()
                if values is None:
                    return False
                margin = measure(*values)
                actual, expected, rule = values
                has_a_tolerance = rule.atol or rule.rtol
                if margin.total or (margin.dtype and has_passed and has_a_tolerance):
                    return self.keep(place, rule, margin, has_passed)
                # Integers and fractions may need the tolerance too.
                if has_a_tolerance and not (
                    type(actual) is type(expected) is int and actual == expected
                ):
                    self.unmeasured.update(dict.fromkeys(self.chain_from(place)[:1]))
                return False
        except Exception as error:
            file = os.path.basename(place.frame.f_code.co_filename)
            self.faults.append(f"{type(error).__name__} at {file}:{place.line}")
            return False

    def keep(self, place: Place, rule: Rule, margin: Margin, has_passed: bool) -> bool:
        chain = self.chain_from(place)
        if not chain:
            return False
        if rule.family in BOUNDS:  # The size of what the error was computed from is not known.
            margin.size = 0.0
        key = (rule.family, margin.dtype, *((id(code), line) for code, line in chain))
        assertion = self.assertions.get(key)
        if assertion is None:
            assertion = self.assertions[key] = Assertion(chain, rule, margin)
            # JAX computes in threads of its own, and its results are often converted first.
            assertion.is_out_of_reach |= "jax" in sys.modules and uses_jax(place.frame)
        margin.rule = rule
        assertion.add(margin)
        # Results of half precision are often widened to be compared, and their error tells.
        self.needs_shaking |= margin.is_on_a_device or margin.dtype in ("f16", "bf16")
        self.needs_shaking |= margin.error > 1e-4 * (margin.size or 1)
        if has_passed or not margin.mismatched:
            return False
        goes_on = self.goes_on and place.is_asserted
        if goes_on and not any(expects_a_failure(code.co_filename, at) for code, at in chain):
            assertion.add_miss(rule, margin)
            return True
        self.last_miss = assertion, rule, margin
        return False

    def blame(self, error: BaseException) -> None:
        """Keeps the last miss if it is what has failed the test, and was not caught."""
        lines, entry = set(), error.__traceback__
        while entry is not None:
            lines.add((entry.tb_frame.f_code, entry.tb_lineno))
            entry = entry.tb_next
        if self.last_miss and isinstance(error, AssertionError):
            assertion, rule, margin = self.last_miss
            code, line = assertion.chain[-1]
            if any(it is code and abs(at - line) <= 12 for it, at in lines):
                assertion.add_miss(rule, margin)
        self.last_miss = None


def uses_jax(frame: FrameType | None) -> bool:
    while frame is not None and not frame.f_globals.keys() & {"jax", "jnp", "lax"}:
        frame = frame.f_back
    return frame is not None


@functools.cache
def is_the_projects(path: str, package: str) -> bool:
    if path == __file__ or path.startswith("<"):
        return False
    is_installed = path.startswith(LIBRARY_FOLDERS) or "-packages" + os.sep in path
    return not is_installed or bool(package and path.startswith(package))


@functools.cache
def lines_that_catch(path: str) -> list[range]:
    spans = []
    for node in ast.walk(ast.parse("".join(linecache.getlines(path)))):
        catches = isinstance(node, ast.Try) and bool(node.handlers)
        if isinstance(node, ast.With):
            catches = any(re.search("(?i)raises|suppress", ast.dump(it)) for it in node.items)
        if catches and isinstance(node, (ast.Try, ast.With)):
            spans.append(range(node.lineno, (node.body[-1].end_lineno or 0) + 1))
    return spans


def expects_a_failure(path: str, line: int) -> bool:
    is_wrapped = re.search("(?i)raises", statement_at(path, line))
    return bool(is_wrapped) or any(line in span for span in lines_that_catch(path))


class State(threading.local):
    is_inside = False  # An assertion that calls another is noted once.


STATE = State()
NOTES: list[TestNotes] = []  # Empty between tests.

# ---- Watching the frameworks' assertions ----

Values = tuple[Any, Any, Rule]
Reader = Callable[[], "Values | None"]
TORCH_DEFAULTS = {"f16": (1e-5, 1e-3), "bf16": (1e-5, 1.6e-2), "f32": (1e-5, 1.3e-6)}
TORCH_DEFAULTS.update(c64=TORCH_DEFAULTS["f32"])
SPEAKS_OF_AN_ERROR = re.compile(r"(?i)abs|norm\b|err|diff|resid|dist|tol|eps|\de-\d")
SPEAKS_OF_TIME = re.compile(r"(?i)time|elapsed|duration|seconds|memory|perf_counter")


def is_about_an_error(text: str) -> bool:
    return bool(SPEAKS_OF_AN_ERROR.search(text)) and not SPEAKS_OF_TIME.search(text)


def allowance(value: Any, otherwise: float) -> float:
    """A tolerance for each element is as good as its largest."""
    if value is None:
        return otherwise
    return float(value.max() if getattr(value, "ndim", 0) else value)


def first_two(given: Mapping[str, Any]) -> tuple[Any, Any]:
    values = [value for name, value in given.items() if name != "self"]
    return values[0], values[1]


def read_close(family: str, given: Mapping[str, Any]) -> Values:
    def tolerance(*names: str) -> float:
        return allowance(next((given[name] for name in names if name in given), None), 0.0)

    atol, rtol = tolerance("atol", "abs_tol", "abs", "tol"), tolerance("rtol", "rel_tol", "rel")
    return (*first_two(given), Rule(family, atol, rtol))


def read_decimals(family: str, given: Mapping[str, Any]) -> Values:
    digits = given["decimal"]
    whole = int(digits) if digits == int(digits) else None
    return (*first_two(given), Rule(family, 1.5 * 10.0**-digits, digits=whole))


def read_significant(family: str, given: Mapping[str, Any]) -> Values:
    return (*first_two(given), Rule(family, rtol=10.0 ** (1 - given["significant"])))


def read_ulps(family: str, given: Mapping[str, Any]) -> Values:
    actual, expected = first_two(given)
    step = EPSILONS.get(dtype_of(actual), EPSILONS["f64"])
    return actual, expected, Rule(family, rtol=given.get("nulp", given.get("maxulp")) * step)


def read_torch(family: str, given: Mapping[str, Any]) -> Values:
    actual, expected = first_two(given)
    atol, rtol = TORCH_DEFAULTS.get(coarser(dtype_of(actual), dtype_of(expected)), (1e-7, 1e-7))
    if not isinstance(actual, (dict, list, tuple)) or given.get("atol") is not None:
        atol, rtol = allowance(given.get("atol"), atol), allowance(given.get("rtol"), rtol)
    elif parts := parts_of(actual, expected):
        return actual, expected, read_torch(family, dict(zip("ab", parts[0])))[2]
    return actual, expected, Rule(family, atol, rtol)


def read_pandas(family: str, given: Mapping[str, Any]) -> Values:
    atol, rtol = (
        given[name] if isinstance(given.get(name), (int, float)) else otherwise
        for name, otherwise in (("atol", 1e-8), ("rtol", 1e-5))
    )
    if given.get("check_exact") is True:
        atol = rtol = 0.0
    return (*first_two(given), Rule(family, atol, rtol, "max", "larger"))


def read_places(family: str, given: Mapping[str, Any]) -> Values:
    if given["delta"] is not None and not isinstance(given["delta"], (int, float)):
        return None, None, Rule(family)
    places = 7 if given["places"] is None else given["places"]
    if given["delta"] is not None:
        return (*first_two(given), Rule(family, given["delta"]))
    return (*first_two(given), Rule(family, 0.5 * 10.0**-places, digits=places))


def read_bound(family: str, error: Any, limit: Any) -> Values | None:
    error, limit = plain(error), plain(limit)
    if error is None or limit is None or getattr(limit, "ndim", 0) > 0 or not dtype_of(error):
        return None
    if getattr(error, "ndim", 0):
        error = error.max() if math.prod(error.shape) else -1
    return None if error < 0 or limit < 0 else (error, 0, Rule(family, float(limit)))


def read_less(family: str, given: Mapping[str, Any]) -> Values | None:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    text = statement_at(frame.f_code.co_filename, frame.f_lineno) if frame else ""
    return read_bound(family, *first_two(given)) if is_about_an_error(text) else None


ReadCall = Callable[[str, Mapping[str, Any]], "Values | None"]
# JAX's and Paddle's helpers end in numpy's and unittest's, with the tolerance that takes effect.
WATCHED: dict[str, dict[str, tuple[str, ReadCall]]] = {
    "numpy.testing": {
        "assert_allclose": ("numpy.assert_allclose", read_close),
        "assert_almost_equal": ("numpy.assert_almost_equal", read_decimals),
        "assert_array_almost_equal": ("numpy.assert_almost_equal", read_decimals),
        "assert_approx_equal": ("numpy.assert_approx_equal", read_significant),
        "assert_array_almost_equal_nulp": ("numpy.nulp", read_ulps),
        "assert_array_max_ulp": ("numpy.max_ulp", read_ulps),
        "assert_array_equal": ("numpy.assert_equal", read_close),
        "assert_equal": ("numpy.assert_equal_nested", read_close),
        "assert_array_less": ("bound", read_less),
    },
    "torch.testing": {"assert_close": ("torch.assert_close", read_torch)},
    "torch.testing._internal.common_utils": {
        "TestCase.assertEqual": ("torch.assertEqual", read_torch)
    },
    **{
        module: {
            "assert_frame_equal": ("pandas.with_exact_parts", read_pandas),
            "assert_series_equal": ("pandas.with_exact_parts", read_pandas),
        }
        for module in ("pandas._testing", "pandas.testing")
    },
    "unittest.case": {
        "TestCase.assertAlmostEqual": ("unittest.assertAlmostEqual", read_places),
        "TestCase.assertEqual": ("unittest.assertEqual", read_close),
        "TestCase.assertLess": ("unittest.assertLess", read_less),
        "TestCase.assertLessEqual": ("unittest.assertLess", read_less),
    },
}


def without_this_frame(error: BaseException) -> None:
    if error.__traceback__ is not None:
        error.__traceback__ = error.__traceback__.tb_next


def watched(original: Any, family: str, read: ReadCall) -> Any:
    signature = inspect.signature(original)
    names = list(signature.parameters)
    defaults = {name: it.default for name, it in signature.parameters.items()}
    defaults = {name: None if it is signature.empty else it for name, it in defaults.items()}

    @functools.wraps(original)
    def wrapper(*args: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        notes = NOTES[-1] if NOTES and not STATE.is_inside else None

        place = Place(sys._getframe(1), sys._getframe(1).f_lineno)

        def values() -> Values | None:
            return read(family, {**defaults, **dict(zip(names, args)), **keywords})

        STATE.is_inside |= notes is not None
        try:
            result = original(*args, **keywords)
            if notes is not None:
                notes.note(place, values, has_passed=result is not False)
            return result
        except BaseException as error:
            is_a_miss = isinstance(error, AssertionError)
            if notes is not None and is_a_miss and notes.note(place, values, False):
                return None
            without_this_frame(error)
            raise
        finally:
            STATE.is_inside &= notes is None

    wrapper.is_watched_by_nearmiss = True  # type: ignore[attr-defined]
    return wrapper


def watch(module: ModuleType) -> None:
    for path, (family, read) in WATCHED[module.__name__].items():
        owner_name, _, name = path.rpartition(".")
        owner = getattr(module, owner_name, None) if owner_name else module
        original = inspect.getattr_static(owner, name, None)
        if isinstance(original, FunctionType) and not hasattr(original, "is_watched_by_nearmiss"):
            wrapper = watched(original, family, read)
            wrapper.__module__ = module.__name__  # pickle looks for it there.
            setattr(owner, name, wrapper)
        elif family == "in_house" and not isinstance(original, FunctionType):
            note(f"the helper {module.__name__}:{path} is no function, and is not recorded")


class ImportWatcher:
    """Watches a module's assertions once the tests have imported it, and imports none itself."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        for finder in sys.meta_path if name in WATCHED else ():
            find = None if finder is self else getattr(finder, "find_spec", None)
            spec = find(name, path, target) if find else None
            if spec is not None:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = WatchingLoader(spec.loader)
                return spec
        return None


class WatchingLoader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        watch(module)


def own_helpers(folder: Path) -> list[str]:
    for parent in (folder, *folder.parents):
        if (parent / ".nearmiss.toml").is_file():
            toml = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")
            text = (parent / ".nearmiss.toml").read_text(encoding="utf-8-sig")
            return [str(name) for name in toml.loads(text).get("helpers", [])]
        if (parent / ".git").exists():
            break
    return []


def start_watching(helpers: list[str]) -> None:
    for helper in helpers:
        module, _, name = helper.partition(":")
        WATCHED.setdefault(module, {})[name] = ("in_house", read_close)
    for name in WATCHED.keys() & sys.modules.keys():
        watch(sys.modules[name])
    sys.meta_path.insert(0, ImportWatcher())


# ---- Watching `assert` ----
# `allclose` and `isclose` stay as they are, as compilers and array types know them by identity.
# The functions that assert with them get new code instead, made after pytest's own rewriting.

THIS_MODULE = "<nearmiss>"
CLOSENESS = ("allclose", "isclose", "cisclose")
SIGNS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq"}
SOUNDS_LIKE_A_CHECK = re.compile(r"(?i)assert|check|verify|compare|expect|test")
IS_COMPILED = re.compile(r"(?i)jit|script|compile|vectorize|kernel|\bfunction\b")
IS_NO_FLOAT = re.compile(r"""(?x) ^(len|type|str|repr|set|sorted|int)\( | ^(-?\d+|True|False|None)$
    | ^[(\[{]*['"] | \.(shape|dtype|ndim|device|name)$""")


def read_equality(left: Any, right: Any) -> Values | None:
    if library_of(left) == "_pytest":
        left, right = right, left
    if library_of(right) != "_pytest":
        is_single = not getattr(left, "ndim", 0) and not isinstance(left, (list, tuple, dict))
        return left, right, Rule("python.equal" if is_single else "python.sequence_equal")
    relative = allowance(right.rel, 1e-6 if right.abs is None else 0.0)
    return left, right.expected, Rule("pytest.approx", allowance(right.abs, 1e-12), relative, "max")


def read_closeness(function: Any, args: Sequence[Any], keywords: Json) -> Values | None:
    owner = getattr(function, "__self__", None)
    if library_of(owner) == "torch" and hasattr(owner, "dtype"):
        args = (owner, *args)
    if len(args) < 2:
        return None
    if getattr(function, "__module__", "") in ("math", "cmath"):
        atol, rtol = keywords.get("abs_tol", 0.0), keywords.get("rel_tol", 1e-9)
        return args[0], args[1], Rule("math.isclose", atol, rtol, "max", "larger")
    given = {"rtol": 1e-5, "atol": 1e-8, **dict(zip(("rtol", "atol"), args[2:])), **keywords}
    if isinstance(function, FunctionType):  # Its defaults may be its own.
        bound = inspect.signature(function).bind(*args, **keywords)
        bound.apply_defaults()
        given = {"rtol": 0.0, "atol": 0.0, **bound.arguments}
    return read_close("python.allclose", {"": args[0], " ": args[1], **given})


def outcome_of(result: Any, read: Reader, line: int) -> Any:
    """The line is negative if the result is not asserted as it is."""
    if not NOTES or STATE.is_inside:
        return result
    STATE.is_inside = True
    try:
        # For an array of results, the margin says whether they pass.
        has_passed = result is True or (library_of(result) == "numpy" and bool(result.all()))
        if NOTES[-1].note(Place(sys._getframe(2), abs(line), line > 0), read, has_passed):
            return result | True
        return result
    finally:
        STATE.is_inside = False


def asserted_comparison(line: int, sign: str, left: Any, right: Any) -> Any:
    __tracebackhide__ = True

    def values() -> Values | None:
        if sign == "eq":
            return read_equality(left, right)
        return read_bound("bound", *((left, right) if sign[0] == "l" else (right, left)))

    try:
        result = getattr(operator, sign)(left, right)
    except BaseException as error:
        without_this_frame(error)
        raise
    return outcome_of(result, values, line)


def asserted_call(line: int, function: Any, /, *args: Any, **keywords: Any) -> Any:
    __tracebackhide__ = True
    try:
        result = function(*args, **keywords)
    except BaseException as error:
        without_this_frame(error)
        raise
    return outcome_of(result, lambda: read_closeness(function, args, keywords), line)


def name_of(node: ast.AST) -> str:
    return str(getattr(node, "attr", getattr(node, "id", "")))


def asserted_parts(node: ast.expr) -> Iterator[ast.expr]:
    """The parts that must each be true for the whole to be."""
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for value in node.values:
            yield from asserted_parts(value)
    elif isinstance(node, (ast.GeneratorExp, ast.ListComp)):
        yield from asserted_parts(node.elt)
    elif isinstance(node, ast.Call) and name_of(node.func) in ("all", "bool", "item"):
        inner = node.args[0] if node.args else getattr(node.func, "value", None)
        yield from asserted_parts(inner) if inner else ()
    else:
        yield node


def may_compare_floats(node: ast.Compare, is_in_a_check: bool) -> bool:
    if len(node.ops) > 1 or type(node.ops[0]) not in SIGNS:
        return False
    # Other functions may be given to a compiler, and their assertions are mostly of shapes.
    if not is_in_a_check and not re.search(r"(approx|abs|norm)\(", ast.unparse(node)):
        return False
    left, right = ast.unparse(node.left), ast.unparse(node.comparators[0])
    if isinstance(node.ops[0], ast.Eq):
        return not IS_NO_FLOAT.search(left) and not IS_NO_FLOAT.search(right)
    error, limit = (left, right) if isinstance(node.ops[0], (ast.Lt, ast.LtE)) else (right, left)
    is_a_floor = re.fullmatch(r"[-\d.e]+|\w*(tol|eps)\w*", error, re.IGNORECASE)
    return not is_a_floor and is_about_an_error(f"{error} {limit}")


class AssertRewriter(ast.NodeTransformer):
    """Marks what a function asserts and, after pytest has had its turn, sends that through here."""

    def __init__(self) -> None:
        # Each with the line of its statement.
        self.signs: dict[ast.cmpop, int] = {}
        self.lines_of_calls: dict[int, int] = {}
        self.temporaries: dict[str, str] = {}

    def mark(self, function: ast.AST, is_a_helper: bool) -> bool:
        before = len(self.signs), len(self.lines_of_calls)
        waiting = [(function, False)]
        while waiting:
            node, is_in_a_check = waiting.pop()
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                is_in_a_check = bool(SOUNDS_LIKE_A_CHECK.search(node.name))
            if any(IS_COMPILED.search(name_of(getattr(it, "func", it))) for it in decorators(node)):
                continue
            call = node.value if isinstance(node, ast.Expr) else None
            if isinstance(node, ast.Assert):
                self.mark_statement(node, node.test, is_in_a_check)
            elif isinstance(call, ast.Call) and name_of(call.func) in ("assertTrue", "assert_"):
                self.mark_statement(call, call.args[0] if call.args else call, is_in_a_check)
            elif isinstance(node, ast.If) and isinstance(node.test, ast.UnaryOp):
                self.mark_calls(node.test.operand, node.test, -node.lineno)
            elif isinstance(node, ast.Assign) and is_a_helper:
                self.mark_calls(node.value, node, -node.lineno)
            inner = (it for it in ast.iter_child_nodes(node) if not isinstance(it, ast.expr))
            waiting += ((it, is_in_a_check) for it in inner)
        return before != (len(self.signs), len(self.lines_of_calls))

    def mark_statement(
        self, statement: ast.stmt | ast.expr, test: ast.expr, is_in_a_check: bool
    ) -> None:
        for part in asserted_parts(test):
            if isinstance(part, ast.Compare) and may_compare_floats(part, is_in_a_check):
                # pytest takes the comparison apart, but keeps this object.
                sign = part.ops[0] = type(part.ops[0])()
                self.signs[sign] = statement.lineno
        self.mark_calls(test, statement, statement.lineno)

    def mark_calls(self, test: ast.expr, whole: ast.stmt | ast.expr, line: int) -> None:
        parts = [it for it in asserted_parts(test) if is_closeness(it)]
        if parts and len(parts) == sum(map(is_closeness, ast.walk(whole))):
            lines = range(whole.lineno, (whole.end_lineno or 0) + 1)
            self.lines_of_calls.update(dict.fromkeys(lines, line))

    def through(self, name: str, node: ast.expr, *args: Any) -> ast.expr:
        target = ast.Attribute(ast.Constant(THIS_MODULE), name, ast.Load())
        given = [it if isinstance(it, ast.AST) else ast.Constant(it) for it in args]
        for part in (*ast.walk(target), *(it for it in given if it not in args)):
            vars(part).update(lineno=node.lineno, end_lineno=node.lineno)
            vars(part).update(col_offset=node.col_offset, end_col_offset=node.col_offset)
        return ast.copy_location(ast.Call(target, given, getattr(node, "keywords", [])), node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        if name_of(node.targets[0]).startswith("@"):
            self.temporaries[name_of(node.targets[0])] = name_of(node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        sign = node.ops[0]
        if sign not in self.signs:
            return node
        given = self.signs[sign], SIGNS[type(sign)], node.left, node.comparators[0]
        return self.through("asserted_comparison", node, *given)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = self.temporaries.get(name_of(node.func), name_of(node.func))
        if name not in CLOSENESS or node.lineno not in self.lines_of_calls:
            return node
        line = self.lines_of_calls[node.lineno]
        return self.through("asserted_call", node, line, node.func, *node.args)


def is_closeness(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and name_of(node.func) in CLOSENESS


def decorators(node: ast.AST) -> list[ast.expr]:
    return list(getattr(node, "decorator_list", []))


def with_this_module(code: CodeType) -> CodeType:
    """As a constant it adds no global to the test's module, and is beyond the reach of mocks."""

    def filled(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return with_this_module(constant)
        is_the_gap = isinstance(constant, str) and constant == THIS_MODULE
        return sys.modules[__name__] if is_the_gap else constant

    return code.replace(co_consts=tuple(map(filled, code.co_consts)))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from codes_in(constant)


def watch_asserts(functions: list[FunctionType], is_of_tests: bool, config: pytest.Config) -> None:
    """The functions are all of one file. Outside tests, only helpers that check are watched."""
    path = functions[0].__code__.co_filename
    source = Path(path).read_bytes()
    if not re.search(rb"close\(|assert(True|_)?\b.*([<>]|==|\(\s*$)", source, re.MULTILINE):
        return
    tree, rewriter = ast.parse(source), AssertRewriter()

    def is_kept(node: ast.stmt) -> bool:
        if isinstance(node, ast.ClassDef):
            node.body = [it for it in node.body if is_kept(it)]
            return bool(node.body)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            is_a_check = is_of_tests or SOUNDS_LIKE_A_CHECK.search(node.name)
            return bool(is_a_check and rewriter.mark(node, not node.name.startswith("test")))
        return isinstance(node, ast.ImportFrom) and node.module == "__future__"

    tree.body = [node for node in tree.body if is_kept(node)]
    if not rewriter.signs and not rewriter.lines_of_calls:
        return
    if "@pytest_ar" in functions[0].__globals__:
        sys.modules["_pytest.assertion.rewrite"].rewrite_asserts(tree, source, path, config)
    module = compile(rewriter.visit(tree), path, "exec", dont_inherit=True)
    codes = {
        (code.co_name, code.co_firstlineno): code for code in codes_in(with_this_module(module))
    }
    for function in functions:
        old = function.__code__
        new = codes.get((old.co_name, old.co_firstlineno))
        if new is not None and new.co_freevars == old.co_freevars and old.co_name != "<lambda>":
            function.__code__ = new


def functions_by_file(root: str, test_files: set[str]) -> dict[str, list[FunctionType]]:
    """Decorators hide functions from their modules, but not from the garbage collector."""
    found: dict[str, list[FunctionType]] = {}
    for function in gc.get_objects():
        if type(function) is FunctionType:
            path = function.__code__.co_filename
            if path in test_files or (
                path.startswith(root)
                and is_the_projects(path, "")
                and SOUNDS_LIKE_A_CHECK.search(function.__code__.co_name + os.path.basename(path))
            ):
                found.setdefault(path, []).append(function)
    return found


# ---- Moving the arithmetic ----

DIRECTIONS = ("up", "down", "zero")
PURPOSES = {"past_misses": "past their misses", "again": "to find what varies by itself"}
PURPOSES.update(up="rounding up", down="rounding down", zero="rounding toward zero")
# Ops that only make, move or choose values.
DOES_NOT_ROUND = re.compile(
    r"empty|zero|ones|full|fill|rand|normal_|uniform|bernoulli|arange|eye|lift|scalar|clone|copy"
    r"|detach|cat|stack|index(?!_add)|gather|where|masked|neg|abs|^a?(max|min)|relu|clamp|sort|topk"
    r"|flip|roll|repeat|pad|tri[lu]$|diag|embedding$|floor|ceil|round|trunc|sign|view|resize|set_"
)


class Direction:
    """The way in which the processor rounds. Each system has its own numbers for that."""

    def __init__(self) -> None:
        self.mode = self.now = 0
        self.fesetround: Any = None

    def choose(self, name: str) -> None:
        ctypes = importlib.import_module("ctypes")
        library = {"win32": "ucrtbase", "linux": "libm.so.6"}.get(sys.platform)
        try:
            self.fesetround = ctypes.CDLL(library).fesetround
        except OSError:  # musl has it in the C library.
            self.fesetround = ctypes.CDLL(None).fesetround
        one, tiny = float("1"), 1e-20
        for mode in (step << shift for shift in (0, 8, 10, 22) for step in (1, 2, 3)):
            if self.fesetround(mode) == 0:
                moves = one + tiny > 1, -one - tiny < -1, one - tiny < 1
                self.fesetround(0)
                if name == ("up" if moves[0] else "down" if moves[1] else moves[2] and "zero"):
                    self.mode = mode

    def set(self, mode: int) -> None:
        if mode != self.now:
            self.now = mode
            self.fesetround(mode)

    def paused(self) -> contextlib.AbstractContextManager[None]:
        return self.during(0) if self.now else contextlib.nullcontext()

    @contextlib.contextmanager
    def during(self, mode: int) -> Iterator[None]:
        before = self.now
        self.set(mode)
        try:
            yield
        finally:
            self.set(before)


DIRECTION = Direction()


def spare_imports() -> None:
    """A module's constants must be the same in every run."""
    original = builtins.__import__

    def importing(name: str, *args: Any, **keywords: Any) -> Any:
        with DIRECTION.paused():
            return original(name, *args, **keywords)

    builtins.__import__ = importing


def shaking(salt: int, shaken: set[str]) -> Any:
    """Moves by up to one ULP each result of torch that the processor's direction does not reach."""
    torch = sys.modules["torch"]
    base: Any = importlib.import_module("torch.utils._python_dispatch").TorchDispatchMode
    integers = {2: torch.int16, 4: torch.int32, 8: torch.int64}

    def shake(result: Any) -> None:
        if plain(result) is None or library_of(result) != "torch":
            return
        dtype = dtype_of(result)
        is_reached = result.device.type == "cpu" and dtype not in ("f16", "bf16")
        if not dtype or dtype.startswith("c") or is_reached or 0 in result.stride():
            return
        bits = result.view(integers[result.element_size()])
        # The step follows from the value, so that equal computations stay equal.
        steps = ((bits.long() & 0xFFFFFF) * (2654435761 + 7919 * salt) >> 13) % 3 - 1
        is_ordinary = (result != 0) & (result.abs() < torch.finfo(result.dtype).max)
        bits += (steps * is_ordinary).to(bits.dtype)
        shaken.add(dtype)

    def dispatch(_: Any, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        results = op(*args, **(kwargs or {}))
        name = op.__name__.partition(".")[0]
        is_a_view = any(it.alias_info and not it.alias_info.is_write for it in op._schema.returns)
        if not is_a_view and not DOES_NOT_ROUND.search(name):
            for result in results if isinstance(results, (tuple, list)) else (results,):
                shake(result)
        return results

    return type("Shaking", (base,), {"__torch_dispatch__": dispatch})()


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Under another direction, an iteration may never converge."""

    def give_up(*_: Any) -> None:
        pytest.fail("it takes too long in this run")

    if (
        not hasattr(signal, "SIGVTALRM")
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return
    # Tests and plugins use the other timer.
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


# ---- The hooks ----

Hook = TypeVar("Hook")


def hook(**options: bool) -> Callable[[Hook], Hook]:
    """Older releases of pluggy have no types."""
    mark: Callable[[Hook], Hook] = pytest.hookimpl(**options)
    return mark


class Watcher:
    """Runs where the tests do. `plan` is empty in the run whose outcome counts."""

    def __init__(self, config: pytest.Config, plan: Json) -> None:
        self.config, self.plan = config, plan
        self.root = os.path.join(config.invocation_params.dir, "")
        self.to_shake = set(plan.get("to_shake", ()))
        self.shaken: set[str] = set()
        self.unwatched: dict[str, list[FunctionType]] = {}
        self.faults: list[str] = []
        if plan.get("probe") in DIRECTIONS:
            DIRECTION.choose(plan["probe"])
            spare_imports()

    @hook(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if "only" in self.plan:
            only = set(self.plan["only"])
            items[:] = [item for item in items if item.nodeid in only]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        files = {str(item.path) for item in session.items}
        self.unwatched = functions_by_file(os.path.join(self.config.rootpath, ""), files)
        for path in self.unwatched.keys() - files:
            self.watch_file(path, os.path.basename(path).startswith(("test", "conftest")))

    def watch_file(self, path: str, is_of_tests: bool) -> None:
        functions = self.unwatched.pop(path, None)
        try:
            if functions:
                with sys.modules["warnings"].catch_warnings():
                    sys.modules["warnings"].simplefilter("ignore")
                    watch_asserts(functions, is_of_tests, self.config)
        except Exception as error:
            self.faults.append(f"{type(error).__name__} in {os.path.basename(path)}")

    @contextlib.contextmanager
    def probing(self, item: pytest.Item) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if self.plan:
                stack.enter_context(time_limit(self.plan["seconds"]))
            if self.plan.get("probe") in DIRECTIONS:
                if item.nodeid in self.to_shake and "torch" in sys.modules:
                    stack.enter_context(shaking(DIRECTIONS.index(self.plan["probe"]), self.shaken))
                stack.enter_context(DIRECTION.during(DIRECTION.mode))
            yield

    @hook(hookwrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        self.watch_file(str(item.path), is_of_tests=True)
        installed = re.match(r".*-packages[/\\][^/\\]+", str(item.path))
        NOTES[:] = [TestNotes(installed[0] if installed else "", goes_on=bool(self.plan))]
        self.shaken.clear()
        with self.probing(item):
            yield

    @hook(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        with self.probing(item):
            yield

    @hook(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if not NOTES:
            return
        with DIRECTION.paused():
            if call.excinfo is not None:
                NOTES[0].blame(call.excinfo.value)
                report.nearmiss_error = call.excinfo.typename
            if call.when == "teardown":
                # xdist sends a report's attributes to the process that writes the record.
                report.nearmiss = json.dumps(self.notes_of(NOTES.pop()))

    def notes_of(self, notes: TestNotes) -> Json:
        faults, self.faults = self.faults + notes.faults, []
        return {
            "assertions": [it.stored(self.root) for it in list(notes.assertions.values())],
            "unmeasured": stored_frames(tuple(notes.unmeasured), self.root),
            "shaken": functools.reduce(coarser, self.shaken, ""),
            "needs_shaking": notes.needs_shaking,
            "faults": faults,
        }


class RecordFile:
    """It is whole JSON after each write, so that a run that is killed leaves one that opens."""

    def __init__(self, path: Path) -> None:
        self.file = open(path, "wb", buffering=0)  # noqa: SIM115
        self.end = 0
        self.tail = ""

    def append(self, text: str, tail: str) -> None:
        self.file.seek(self.end)
        self.file.write((text + tail.ljust(len(self.tail))).encode())
        self.end += len(text)
        self.tail = tail


def pattern_of_secrets() -> re.Pattern[str]:
    """For a record that is published as it is. A test's parameters can be anything."""
    is_secret = re.compile(r"(?i)(^|_)(token|secret|password|passwd|(api|access|private)_?key)s?$")
    values = (value for name, value in START_ENVIRONMENT.items() if is_secret.search(name))
    # A figure or a plain word may stand in the record for another reason.
    known = [
        json.dumps(it)[1:-1] for it in values if re.fullmatch(r"(?![a-z_]+$|[-+\d.e]+$).{8,}", it)
    ]
    forms = [
        r"(?<=:)(?<!\":)(?<!::)[^\s:/@\"\\]+(?=@[\w.-]+[/:\]])",
        r"\b(?:gh[opsur]_|github_pat_|glpat-|hf_|pypi-|xox[abprs]-|AKIA)(?=[\w-]*[A-Z\d])[\w-]{16,}",
    ]
    return re.compile("|".join([re.escape(it) for it in known] + forms))


class Writer:
    """Runs in pytest's main process."""

    END = '],"failures":[],"passes":""}]}}\n'

    def __init__(self, config: pytest.Config, path: Path, further: str, plan: Json) -> None:
        self.config, self.further, self.plan = config, further, plan
        self.started = time.monotonic()
        self.errors: dict[str, str] = {}
        self.passed: set[str] = set()
        self.skipped: list[str] = []
        self.deselected = 0
        self.to_shake: list[str] = []
        self.faults: list[str] = []
        self.count = 0
        self.slowest = 0.0
        self.is_whole = False
        self.secrets = pattern_of_secrets()
        start = '{"schema_version":1,"evidence":{"errors":[],"runs":[{'
        start += f'"clues":[{{"kind":"system","text":{json.dumps(sys.platform)}}}],"recordings":[\n'
        start += f'{{"recorder":"pytest","probe":"{plan.get("probe", "none")}",'
        self.program = plan.get("program", os.urandom(8).hex())
        start += f'"program":"{self.program}","tests":['
        self.record = RecordFile(path)
        self.write(start, "]}" + self.END)

    def write(self, text: str, tail: str) -> None:
        try:
            self.record.append(text, tail)
        except OSError as error:
            self.faults.append(f"the record could not be written: {error.strerror}")

    @hook(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["nearmiss"] = json.dumps(self.plan)

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self.deselected += len(items)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test = report.nodeid
        self.slowest = max(self.slowest, report.duration)
        if report.failed:
            # A message could hold a secret. The log has it.
            self.errors.setdefault(test, getattr(report, "nearmiss_error", "Failed"))
        elif report.passed and report.when == "call":
            self.passed.add(test)
        elif report.skipped and test.endswith("]") and not hasattr(report, "wasxfail"):
            self.skipped.append(self.config.cwd_relative_nodeid(test))
        if report.when in ("setup", "call") or not (test in self.passed or test in self.errors):
            return
        notes = json.loads(getattr(report, "nearmiss", "{}"))
        self.faults += notes.pop("faults", [])
        if notes.pop("needs_shaking", False):
            self.to_shake.append(test)
        notes = {"test": self.config.cwd_relative_nodeid(test), **notes}
        notes["error"] = self.errors.get(test)
        line = json.dumps({name: it for name, it in notes.items() if it}, separators=(",", ":"))
        line = self.secrets.sub("***", line)
        self.write(",\n"[self.count == 0 :] + line, "]}" + self.END)
        self.count += 1

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self.is_whole = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)

    def pytest_unconfigure(self) -> None:
        ending: Json = {"is_whole": self.is_whole, "faults": len(self.faults)}
        ending.update(first_fault="".join(self.faults[:1]))
        ending.update(skipped_cases=self.skipped, deselected=self.deselected)
        self.write("]," + self.secrets.sub("***", json.dumps(ending))[1:], self.END)
        if self.faults:
            note(f"{len(self.faults)} faults while recording, the first: {self.faults[0]}")
        seconds = time.monotonic() - self.started
        if self.further == "noise" and self.is_whole:
            # The plain run is the last, for the sake of the files that the tests write.
            for probe in (*DIRECTIONS, "again"):
                self.run_again({"probe": probe, "to_shake": self.to_shake}, seconds)
        elif self.further and self.is_whole and self.errors:
            self.run_again({"probe": "past_misses", "only": list(self.errors)}, seconds)
        self.record.file.close()

    def run_again(self, plan: Json, seconds: float) -> None:
        note(f"running the tests again, {PURPOSES[plan['probe']]}")
        plan.update(program=self.program, seconds=10 + 30 * self.slowest)
        with tempfile.TemporaryDirectory() as folder:
            plan["path"] = os.path.join(folder, "record.json")
            Path(folder, "plan.json").write_text(json.dumps(plan))
            script = f"import sys; sys.path[:] = {START_PATH!r}; import pytest; pytest.main()"
            variables = {"NEARMISS_PLAN": os.path.join(folder, "plan.json")}
            with contextlib.suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, "-B", "-c", script, *self.config.invocation_params.args],
                    cwd=self.config.invocation_params.dir,
                    env={**START_ENVIRONMENT, **variables, "PYTHONDONTWRITEBYTECODE": "1"},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    timeout=120 + 30 * seconds,
                )
            try:
                (run,) = json.loads(Path(plan["path"]).read_text())["evidence"]["runs"]
            except (OSError, ValueError):
                return note("that run left no record")
        return self.write(",\n" + json.dumps(run["recordings"][0], separators=(",", ":")), self.END)


def note(text: str) -> None:
    print(f"nearmiss: {text}", file=sys.stderr)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("nearmiss")
    group.addoption("--nearmiss-record", metavar="FILE", help="record every comparison's error")
    group.addoption(
        "--nearmiss-noise",
        action="store_true",
        help="run the tests four more times, to measure how far rounding moves each error",
    )
    group.addoption(
        "--nearmiss-keep-going",
        action="store_true",
        help="run the failing tests again, past their misses, to record their later assertions",
    )


def leave_the_first_runs_files(options: Any) -> None:
    for name in ("xmlpath", "htmlpath", "report_log", "basetemp", "log_file", "allure_report_dir"):
        if hasattr(options, name):
            setattr(options, name, None)
    vars(options).update(no_cov=True, cov_source=[], maxfail=0, usepdb=False, reruns=0)
    vars(options).update(tbstyle="no", json_report=False)


@hook(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    options = early_config.known_args_namespace
    if "NEARMISS_PLAN" in os.environ:
        leave_the_first_runs_files(options)
    # A conftest.py may import an assertion by its name.
    if options.nearmiss_record or {"NEARMISS_FOLDER", "NEARMISS_PLAN"} & os.environ.keys():
        prepare(early_config)
    yield


@functools.cache
def prepare(config: pytest.Config) -> None:
    try:
        helpers = own_helpers(config.invocation_params.dir)
    except (OSError, ValueError, TypeError) as error:
        note(f"the helpers in .nearmiss.toml are not recorded: {error}")
        helpers = []
    start_watching(helpers)


@hook(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    # A pytest that a test starts is no part of this run.
    folder, plan_file = (os.environ.pop(it, "") for it in ("NEARMISS_FOLDER", "NEARMISS_PLAN"))
    if hasattr(config, "workerinput"):
        if "nearmiss" in config.workerinput:
            prepare(config)
            plan = json.loads(config.workerinput["nearmiss"])
            config.pluginmanager.register(Watcher(config, plan))
        return
    plan = json.loads(Path(plan_file).read_text()) if plan_file else {}
    further = "noise" if options.nearmiss_noise else "misses" * options.nearmiss_keep_going
    if plan:
        leave_the_first_runs_files(options)
        path, further = Path(plan["path"]), ""
        # The list of failed tests is the first run's too.
        setattr(importlib.import_module("_pytest.cacheprovider").Cache, "set", lambda *_: None)  # noqa: B010
    elif options.nearmiss_record:
        path = config.invocation_params.dir / options.nearmiss_record
    elif folder and "NEARMISS_PROBE" not in os.environ:
        path = Path(folder, f"{time.time_ns()}-{os.getpid()}.json")
        further = os.environ.get("NEARMISS_FURTHER", further)
    elif further:
        raise pytest.UsageError("--nearmiss-noise and --nearmiss-keep-going need --nearmiss-record")
    else:
        return
    if options.collectonly or options.help:
        return
    if not plan and path.exists() and not is_replaceable(path):
        raise pytest.UsageError(f"--nearmiss-record would replace {path}, which is no record")
    try:
        writer = Writer(config, path, further, plan)
    except OSError as error:
        return note(f"nothing is recorded: {path}: {error.strerror}")
    prepare(config)
    config.pluginmanager.register(writer)
    config.pluginmanager.register(Watcher(config, plan))


def is_replaceable(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return b'{"schema_version"'.startswith(file.read(17))
    return False
