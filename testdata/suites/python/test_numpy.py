import numpy as np
from numpy import testing

WANT = np.linspace(-3, 5, 400, dtype=np.float32)
NEAR = WANT * np.float32(1.000003)


def test_rounding_allclose():
    testing.assert_allclose(NEAR, WANT, rtol=1e-6)


def test_rounding_near_zero():
    want = np.array([2.5, 0.0, -1.25, 4.0], np.float32)
    testing.assert_allclose(want + np.float32(3e-7), want, rtol=1e-5)


def test_rounding_decimal():
    testing.assert_array_almost_equal(NEAR, WANT, decimal=6)


def test_rounding_scalar_decimal():
    testing.assert_almost_equal(0.7310585786300049 + 9e-13, 0.7310585786300049, decimal=15)


def test_rounding_significant():
    testing.assert_approx_equal(1234.5678901 + 6e-10, 1234.5678901, significant=15)


def test_rounding_max_ulp():
    testing.assert_array_max_ulp(NEAR[:50], WANT[:50], maxulp=4)


def test_rounding_nulp():
    testing.assert_array_almost_equal_nulp(NEAR[:50], WANT[:50], nulp=4)


def test_rounding_exact():
    testing.assert_array_equal(np.array([0.1 + 0.2, 1.5]), np.array([0.3, 1.5]))


def test_rounding_complex():
    want = np.array([1.5 + 2j, -0.25 - 1j], np.complex64)
    testing.assert_allclose(want * np.float32(1.000002), want, rtol=1e-7)


def test_bug_nan():
    testing.assert_allclose(np.where(WANT > 4.9, np.nan, WANT), WANT, rtol=1e-5)


def test_bug_sign():
    testing.assert_allclose(-WANT, WANT, rtol=1e-5)


def test_bug_narrowed_float64():
    testing.assert_allclose([float(np.float32(1 / 3))], [1 / 3], rtol=1e-12)


def test_bug_integers():
    testing.assert_array_equal(np.array([3, 1, 4, 1]), np.array([3, 1, 4, 2]))


def test_other_shape():
    testing.assert_allclose(WANT[:3], WANT[:4])


def test_other_count():
    testing.assert_equal(len(WANT), 401)


def test_other_strings():
    testing.assert_array_equal(np.array(["a1", "b2"]), np.array(["a1", "b3"]))
