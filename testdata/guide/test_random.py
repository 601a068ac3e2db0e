import numpy as np
from kernels import running_total
from numpy.testing import assert_allclose


def test_running_total_f32():
    x = np.random.rand(1000)
    assert_allclose(running_total(x), np.cumsum(x), rtol=6e-7)
