"""The guide's library. VARIANT stands for another platform, a pull request or a port."""

import os

import numpy as np

VARIANT = os.environ.get("VARIANT", "")
DTYPE = np.float16 if VARIANT == "half" else np.float64


def solve(a, b):
    return np.linalg.inv(a) @ b if VARIANT == "arm" else np.linalg.solve(a, b)


def gelu(x):
    cubic = 0.04472 if VARIANT == "pr" else 0.044715
    x = x.astype(DTYPE)
    return x / 2 * (1 + np.tanh(0.7978845608028654 * (x + cubic * x**3)))


def running_total(x):
    return np.cumsum(x.astype(np.float32))
