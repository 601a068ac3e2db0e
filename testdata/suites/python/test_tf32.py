"""A matmul whose inputs keep ten mantissa bits, as on a GPU with TF32."""

import numpy as np
import torch

A, B = np.random.RandomState(0).standard_normal((2, 64, 64)).astype(np.float32)


def tf32(x):
    return ((x.view(np.uint32) + np.uint32(0x1000)) & np.uint32(0xFFFFE000)).view(np.float32)


def test_matmul():
    torch.testing.assert_close(torch.tensor(tf32(A) @ tf32(B)), torch.tensor(A @ B))


def test_lstm_output():
    np.testing.assert_array_almost_equal(tf32(A) @ tf32(B / 8), A @ (B / 8), decimal=6)


def test_exp():
    np.testing.assert_allclose(np.exp(tf32(A)), np.exp(A), rtol=1e-6)
