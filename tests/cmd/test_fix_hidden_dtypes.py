"""A tolerance that a passing float64 case shares does not grow to float32's size."""

import pytest
from test_fix_guards import PYTEST, fixed
from test_fix_scope import write

HEAD = """import numpy as np
import pytest
from numpy.testing import assert_allclose

LIMITS = {"sum": 1e-12, "mean": 1e-11}


def off(x):
    return x * (1 + 8 * np.finfo(x.dtype).eps)


@pytest.fixture(params=[np.float32, np.float64])
def x(request):
    return np.linspace(1, 2, 4, dtype=request.param)


"""
CHECK = "assert_allclose(off(x), x, rtol=tol)"
BOTH = "for x in (np.ones(4), np.ones(4, 'f')):"
SHARED = {
    "tuple": f"def test_a(x):\n    tol, _ = 1e-12, 0\n    {CHECK}",
    "options": "def test_a(x):\n    o = dict(rtol=1e-12)\n    assert_allclose(off(x), x, **o)",
    "rows": "@pytest.mark.parametrize('op, tol', [('sum', 1e-12), ('mean', 1e-11)])\n"
    f"def test_a(x, op, tol):\n    {CHECK}",
    "table": "@pytest.mark.parametrize('op', ['sum', 'mean'])\n"
    f"def test_a(x, op):\n    tol = LIMITS[op]\n    {CHECK}",
    "if of all floats": "def test_a(x):\n    if np.issubdtype(x.dtype, np.floating):\n"
    f"        tol = 1e-12\n        {CHECK}",
    "else": f"def test_a(x):\n    tol = 0.1 if x.dtype == np.float16 else 1e-12\n    {CHECK}",
    "if of no type": "def test_a(x, single_row=True):\n    if single_row:\n"
    f"        tol = 1e-12\n        {CHECK}",
    "kind": f"def test_a(x):\n    tol = 1e-12 if x.dtype.kind == 'f' else 0\n    {CHECK}",
    "default of get": "def test_a(x):\n    limits = {np.float16: 0.1}\n"
    f"    tol = limits.get(x.dtype.type, 1e-12)\n    {CHECK}",
    "constant key": f"def test_a(x):\n    op = 'sum'\n    tol = LIMITS[op]\n    {CHECK}",
    "key of two cases": "ROWS = [(np.ones(4, 'f'), 'sum'), (np.ones(4), 'sum')]\n"
    "@pytest.mark.parametrize('x, op', ROWS)\n"
    f"def test_a(x, op):\n    tol = LIMITS[op]\n    {CHECK}",
    "helper's loop": f"def check(tol):\n    {BOTH}\n        {CHECK}\n"
    "def test_a():\n    check(1e-12)",
    "outer helper's loop": f"def check(x, tol):\n    {CHECK}\n"
    f"def check_all(tol):\n    {BOTH}\n        check(x, tol)\n"
    "def test_a():\n    check_all(1e-12)",
}
ITS_OWN = {
    "branch": f"def test_a(x):\n    tol = 1e-9 if x.dtype == np.float32 else 1e-12\n    {CHECK}",
    "else": f"def test_a(x):\n    tol = 1e-12 if x.dtype == np.float64 else 1e-9\n    {CHECK}",
    "entry": f"def test_a(x):\n    tol = {{'f': 1e-9, 'd': 1e-12}}[x.dtype.char]\n    {CHECK}",
    "size": f"def test_a(x):\n    tol = {{4: 1e-9, 8: 1e-12}}[x.itemsize]\n    {CHECK}",
    "default": "def test_a(x):\n    limits = {np.float64: 1e-12}\n"
    f"    tol = limits.get(x.dtype.type, 1e-9)\n    {CHECK}",
    "key of one case": "DATA = {'one': np.ones(4, 'f'), 'two': np.ones(4)}\n"
    "BY_NAME = {'one': 1e-9, 'two': 1e-12}\n@pytest.mark.parametrize('name', ['one', 'two'])\n"
    f"def test_a(name):\n    x, tol = DATA[name], BY_NAME[name]\n    {CHECK}",
    "row": "A, B = np.ones(4, 'f'), np.ones(4)\n"
    "@pytest.mark.parametrize('x, tol', [(A, 1e-9), (B, 1e-12)])\n"
    f"def test_a(x, tol):\n    {CHECK}",
}


@pytest.mark.parametrize("form", SHARED)
def test_it_is_declined_however_the_tolerance_gets_there(nearmiss, form):
    source = HEAD + SHARED[form] + "\n"
    path = write(nearmiss, "test_a.py", source)
    assert " declined" in fixed(nearmiss, PYTEST)
    assert path.read_text() == source


@pytest.mark.parametrize("form", ITS_OWN)
def test_one_that_the_source_sets_apart_is_edited(nearmiss, form):
    source = HEAD + ITS_OWN[form] + "\n"
    path = write(nearmiss, "test_a.py", source)
    fixed(nearmiss, PYTEST)
    assert path.read_text() == source.replace("1e-9", "2e-6")


def test_a_name_that_the_rows_of_two_dtypes_share_keeps_its_value(nearmiss):
    rows = "[(np.ones(4, 'f'), TOL), (np.ones(4), TOL)]"
    test = f"@pytest.mark.parametrize('x, tol', {rows})\ndef test_a(x, tol):\n    {CHECK}\n"
    path = write(nearmiss, "test_a.py", f"{HEAD}TOL = 1e-12\n{test}")
    fixed(nearmiss, PYTEST)
    assert "TOL = 1e-12" in path.read_text() and path.read_text().count("2e-6") == 1


def test_dtypes_that_need_the_same_multiple_get_no_condition(nearmiss):
    source = (
        f"{HEAD}@pytest.mark.parametrize('dtype', [np.float32, np.float64])\n"
        "def test_a(dtype):\n    x = np.ones(4, dtype)\n"
        "    assert_allclose(off(x), x, rtol=2 * np.finfo(dtype).eps)\n"
    )
    path = write(nearmiss, "test_a.py", source)
    fixed(nearmiss, PYTEST)
    assert path.read_text() == source.replace("rtol=2 *", "rtol=10 *")
