import numpy as np
from kernels import DTYPE, gelu, solve
from numpy.testing import assert_allclose


def test_solve():
    a = 1 / (np.arange(5)[:, None] + np.arange(5) + 1)
    assert_allclose(solve(a, a.sum(axis=1)), 1, rtol=2e-11)


def test_gelu():
    y = gelu(np.array([0.5, 1, 2], DTYPE))
    assert_allclose(y, [0.345714010, 0.841191991, 1.954597694], rtol=1e-6)
