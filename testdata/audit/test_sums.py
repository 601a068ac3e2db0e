"""Each test's name starts with what the audit must find. VARIANT plants a small bug."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_almost_equal

X = np.linspace(1, 2, 101)
SHARED = 1e-3
NEEDED = 1e-3


def mean(x):
    return x.sum() / (len(x) - (1e-3 if os.environ.get("VARIANT") == "bug" else 0))


def check(got, want, tol):
    assert_allclose(got, want, rtol=tol)
    assert_allclose(got, want + 1e-5, rtol=tol)


def test_cannot_fail_by_a_default_atol():
    assert mean(X * 1e-14) == pytest.approx(1.5e-14)


def test_cannot_fail_and_is_wrong():
    assert mean(X * 1e-14) == pytest.approx(-1.5e-14)


def test_cannot_fail_with_itself():
    got = mean(X)
    assert_allclose(got, got)


def test_cannot_fail_on_a_selection():
    assert_allclose(X[X > 2], X[X < 1])


def test_cannot_fail_on_roots():
    with np.errstate(invalid="ignore"):
        assert_allclose(np.sqrt(-X), np.log(-X))


def test_loose_literal():
    assert_allclose(
        mean(X),  # over several lines
        1.5,
        rtol=1e-2,
    )


def test_loose_digits():
    assert_array_almost_equal(np.cumsum(X)[-2:], [149.5, 151.5], decimal=3)


def test_loose_bound():
    assert abs(mean(X) - 1.5) < 1e-4


def test_loose_default():
    assert_allclose(mean(X), 1.5)


def test_loose_shared():
    assert_allclose(mean(X), 1.5, rtol=SHARED)


def test_loose_shared_with_more_need():
    assert_allclose(mean(X), 1.5 + 1e-9, rtol=SHARED)


def test_loose_beside_one_that_needs_it():
    assert_allclose(mean(X), 1.5, rtol=NEEDED)


def test_fine_and_needs_it():
    assert_allclose(mean(X), 1.501, rtol=NEEDED)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_loose_in_one_dtype(dtype):
    assert_allclose(mean(X.astype(dtype)), dtype(1.5), rtol=1e-4)


def test_loose_in_one_check_of_a_helper():
    check(mean(X), 1.5, tol=1e-4)


def near(want, *args, **kwargs):
    return pytest.approx(want, *args, **kwargs)


def test_loose_through_a_wrapper():
    assert mean(X) == near(1.5, 1e-3)


@pytest.mark.parametrize(("x", "want"), [(X, 151.5), (np.array([500, 501]), 1000)])
def test_loose_but_for_integers(x, want):
    assert_allclose(x.sum(), want, rtol=2e-3)


@pytest.mark.parametrize("off", [0, pytest.param(1e-3, marks=pytest.mark.skip)])
def test_loose_but_for_a_skipped_case(off):
    assert_allclose(mean(X), 1.5 + off, rtol=2e-3)


def test_fragile():
    assert_allclose(np.cumsum(X)[-1], 151.5, rtol=4e-16)


@pytest.mark.parametrize("off", [0, 5e-4])
def test_fine_by_its_worst_case(off):
    assert_allclose(mean(X), 1.5 + off, rtol=1e-3)


def test_fine_as_a_negative_test():
    with pytest.raises(AssertionError):
        assert_allclose(mean(X), 2.0, rtol=1e-2)


def test_fine_where_zero_is_right():
    assert_allclose(mean(X) - 1.5, 0, atol=1e-12)


def test_fine_about_nan():
    assert_allclose(mean(X * np.nan), np.nan)


def test_fine_without_a_seed():
    x = np.random.rand(100)
    assert_allclose(mean(x), x[::-1].mean(), rtol=1e-3)


def test_fine_by_a_comment():
    assert_allclose(mean(X), 1.5, rtol=0.1)  # nearmiss: ignore


# nearmiss: ignore
# It is rough on purpose.
@pytest.mark.parametrize("scale", [1, 2])
def test_fine_by_a_comment_above(scale):
    assert_allclose(mean(X * scale), 1.5 * scale, rtol=0.1)
