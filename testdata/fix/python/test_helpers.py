import numpy as np
import pytest
import support
from support import (
    GRID,
    SINGLES,
    assert_allclose,
    assert_digits,
    computed,
    guarded,
    rounded,
)


def check_both_ways(actual, desired, tol=1e-8):
    np.testing.assert_allclose(actual, desired, rtol=10 * tol)
    np.testing.assert_allclose(desired, actual, rtol=10 * tol)


def check_with(actual, desired, **options):
    assert_allclose(actual, desired, **options)


def check_alone(actual):
    np.testing.assert_allclose(actual, SINGLES, rtol=1e-7)


def check_for_all(actual):
    np.testing.assert_allclose(actual, SINGLES, rtol=1e-7)


def test_hidden_helper_with_a_default():
    assert_allclose(rounded(SINGLES), SINGLES)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_default_by_type(dtype):
    assert_allclose(*computed(dtype))


def test_digits_through_a_helper():
    assert_digits(rounded(GRID), GRID, 16)


def test_joint_defaults():
    support.assert_same(rounded(SINGLES), SINGLES)


def test_scaled_parameter():
    check_both_ways(rounded(SINGLES), SINGLES)


def test_keywords_through_two_helpers():
    check_with(rounded(SINGLES), SINGLES)


def test_helper_of_one_test():
    check_alone(rounded(SINGLES))


def test_shared_helper_declined():
    check_for_all(rounded(SINGLES))


def test_guards():
    check_for_all(guarded(SINGLES, 5e-7))


def test_more_guards():
    check_both_ways(guarded(SINGLES, 5e-7), SINGLES)


def test_closure():
    limit = 1e-7

    def check(values):
        np.testing.assert_allclose(rounded(values), values, rtol=limit)

    check(SINGLES)


def check_in(dtype):
    np.testing.assert_allclose(*computed(dtype), rtol=1e-15)


def test_helper_in_single_precision():
    check_in(np.float32)


def test_helper_in_double_precision():
    check_in(np.float64)


def check_both_types(limit):
    np.testing.assert_allclose(GRID, GRID, rtol=limit)
    np.testing.assert_allclose(rounded(SINGLES), SINGLES, rtol=limit)


def test_argument_that_a_finer_type_has_passed():
    check_both_types(1e-12)


def check_ends(values, limit):
    np.testing.assert_allclose(SINGLES[0], SINGLES[0], rtol=limit)
    np.testing.assert_allclose(values[-1], SINGLES[-1], rtol=limit)


def test_argument_for_two_like_assertions():
    check_ends(rounded(SINGLES), 1e-7)


class Estimator:
    def test_odds(self, corrected):
        return rounded(SINGLES) if corrected else SINGLES


class TestEstimator:
    def test_odds(self):
        estimator = Estimator()
        np.testing.assert_allclose(estimator.test_odds(True), SINGLES, rtol=1e-7)


def check_with_doubles(values, limit):
    np.testing.assert_allclose(guarded(GRID, 1e-10), GRID, rtol=limit)
    np.testing.assert_allclose(values, SINGLES, rtol=limit)


def test_leap_in_a_shared_helper_declined():
    check_with_doubles(rounded(SINGLES), 1e-12)


def test_leap_guard():
    check_with_doubles(SINGLES, 1e-12)


def test_that_another_repeats():
    np.testing.assert_allclose(rounded(SINGLES), SINGLES, rtol=1e-7)


def test_repeating():
    for test in [test_that_another_repeats] * 2:
        test()
