import kernels
import numpy as np
import pytest
from numpy.testing import assert_allclose


def normal(*shape):
    return np.random.RandomState(shape[0]).standard_normal(shape)


@pytest.mark.parametrize("width", [4, 64, 512])
def test_softmax_fp16(width):
    x = normal(8, width).astype(np.float16)
    expected = kernels.softmax(x.astype(np.float64))
    assert_allclose(kernels.softmax(x), expected, rtol=1e-3, atol=1e-6)


def test_matmul_fp32():
    a, b = normal(16, 256).astype(np.float32), normal(256, 16).astype(np.float32)
    assert_allclose(kernels.matmul(a, b), a.astype(np.float64) @ b, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("rows", [8, 10])
def test_layer_norm_fp32(rows):
    x = normal(rows, 32).astype(np.float32)
    expected = (x - x.mean(axis=-1, keepdims=True)) / x.std(axis=-1, keepdims=True)
    assert_allclose(kernels.layer_norm(x), expected, rtol=1e-4, atol=1e-5)


def test_load_weights():
    assert kernels.load_weights("weights.bin").size == 64
