import kernels
import numpy as np
import pytest
from numpy.testing import assert_allclose

sizes = pytest.mark.parametrize("size", [300, 3000])


def data(size, dtype):
    x = np.random.RandomState(size).uniform(0.1, 1, (16, size)).astype(dtype)
    return x, x.astype(np.longdouble)


@sizes
def test_variance(size):
    x, exact = data(size, np.float32)
    assert_allclose(kernels.variance(x), exact.var(axis=-1).astype(x.dtype), rtol=3e-7)


@sizes
def test_entropy(size):
    p, exact = data(size, np.float64)
    want = -(exact * np.log2(exact)).sum(axis=-1)
    assert_allclose(kernels.entropy_in_bits(p), want.astype(p.dtype), rtol=5e-16)


@sizes
def test_mean_exp(size):
    x, exact = data(size, np.float64)
    assert_allclose(kernels.mean_exp(x), np.exp(exact).mean(axis=-1).astype(x.dtype), rtol=5e-16)


@sizes
def test_norm(size):
    x, exact = data(size, np.float64)
    assert_allclose(kernels.norm(x), np.sqrt((exact**2).sum(axis=-1)).astype(x.dtype), rtol=3e-16)


def test_degrees():
    assert_allclose(kernels.degrees(np.array([0.7])), np.degrees([0.7]), rtol=2e-7)
