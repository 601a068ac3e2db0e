"""A few numerical kernels. One of them has a bug."""

import numpy as np


def softmax(x: np.ndarray) -> np.ndarray:
    e = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(e / e.sum(axis=-1, keepdims=True))


def matmul(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    out = np.zeros((a.shape[0], b.shape[1]), a.dtype)
    for k in range(a.shape[1]):
        out += a[:, k, None] * b[k]
    return out


def layer_norm(x: np.ndarray) -> np.ndarray:
    out = np.zeros_like(x)
    # The bug: rows past the last whole block of four are never written.
    for start in range(0, len(x) // 4 * 4, 4):
        rows = x[start : start + 4]
        centred = rows - rows.mean(axis=-1, keepdims=True)
        out[start : start + 4] = centred / centred.std(axis=-1, keepdims=True)
    return out


def load_weights(path: str) -> np.ndarray:
    with open(path, "rb") as file:
        return np.frombuffer(file.read(), np.float32)
