import math

import numpy as np
import pytest

THIRD = 1 / 3


def test_rounding_approx_scalar():
    assert THIRD + 2e-13 == pytest.approx(THIRD, abs=1e-15)


def test_rounding_approx_list():
    assert [THIRD * 1.000003, 250.0005] == pytest.approx([THIRD, 250.0])


def test_rounding_approx_dict():
    assert {"loss": THIRD * (1 + 3e-9)} == pytest.approx({"loss": THIRD}, rel=1e-9)


def test_rounding_bound():
    got = THIRD + 3e-12
    assert abs(got - THIRD) < 1e-12


def test_rounding_equality():
    assert 0.1 + 0.2 == 0.3


def test_rounding_isclose():
    assert math.isclose(THIRD * (1 + 3e-9), THIRD)


def test_rounding_allclose():
    want = np.array([1.5, 2.25])
    got = want * 1.0000002
    assert np.allclose(got, want, rtol=1e-7)


def test_bug_approx_nan():
    assert [1.0, math.nan] == pytest.approx([1.0, 2.0])


def test_bug_approx_doubled():
    assert 2 * THIRD == pytest.approx(THIRD)


def test_other_timing():
    elapsed = 0.0031
    assert elapsed < 0.001


def test_other_count():
    assert len([1, 2, 3]) == 4


def test_other_exception():
    print("max diff 0.0031, tolerance 0.001")
    raise ValueError("expected a rate of 0.5, got 1.5")
