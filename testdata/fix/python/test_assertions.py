import math
import unittest

import numpy as np
import pytest
from numpy.testing import assert_array_almost_equal, assert_array_equal, assert_equal
from support import GRID, SINGLES, guarded, rounded

RELATIVE = 1e-16
DIGITS = 16


def test_bound():
    error = np.abs(rounded(GRID) - GRID).max()
    assert error <= 1e-16, f"off by {error}"


def test_bound_on_the_left():
    limit = 1e-16
    assert limit > abs(float(rounded(0.7)) - 0.7)


def test_equality():
    assert 0.1 * 3 == 0.3


def test_equality_of_lists():
    assert rounded(GRID).tolist() == GRID.tolist()


def test_nested_equality_declined():
    assert [[0.1 * 3], [0.5]] == [[0.3], [0.5]]


def test_approx_with_a_name():
    assert float(rounded(0.7)) == pytest.approx(0.7, rel=RELATIVE, abs=0)


def test_approx_near_zero():
    assert math.pi * 1e-12 == pytest.approx(0)


def test_isclose():
    assert math.isclose(float(rounded(0.7)), 0.7, rel_tol=1e-16)


def test_exact_arrays():
    assert_array_equal(rounded(GRID), GRID)


@pytest.mark.parametrize("values", [GRID, np.array([2**60])])
def test_exact_integers_declined(values):
    assert_equal(rounded(values) if values.dtype.kind == "f" else values, values)


def test_digits():
    assert_array_almost_equal(GRID + 1e-13, GRID, decimal=15)


def test_digits_that_would_overshoot():
    assert_array_almost_equal(GRID + 2e-13, GRID, 15)


def test_named_digits():
    assert_array_almost_equal(rounded(GRID), GRID, DIGITS)


def test_named_digits_guard():
    assert_array_almost_equal(guarded(GRID, 5e-16), GRID, DIGITS)


@pytest.mark.parametrize("values", [rounded(SINGLES), -SINGLES])
def test_beside_a_bug_declined(values):
    np.testing.assert_allclose(values, SINGLES)


def test_unclear_declined():
    np.testing.assert_allclose(GRID * 1.002, GRID, rtol=1e-4)


class Scalars(unittest.TestCase):
    def test_places(self):
        self.assertAlmostEqual(1.5 + 3e-13, 1.5, 14)

    def test_delta(self):
        self.assertAlmostEqual(1.5 + 6e-14, 1.5, places=14)

    def test_equal(self):
        self.assertEqual(0.1 * 3, 0.3)

    def test_equal_with_a_message(self):
        self.assertEqual(0.1 * 3, 0.3, "thirds")


def test_chain_declined():
    assert 0.1 * 3 == 0.3 == 3 / 10


def test_strict_equality_declined():
    np.testing.assert_array_equal(rounded(GRID), GRID, strict=True)
