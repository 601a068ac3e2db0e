"""Kernels that VARIANT makes add in another order, or gives one small mistake each."""

import math
import os

import numpy as np

VARIANT = os.environ.get("VARIANT", "")
BUGS = VARIANT == "bugs"


def total(terms):
    if VARIANT == "reordered":
        return np.cumsum(terms, axis=-1, dtype=terms.dtype)[..., -1]
    return terms.astype(np.longdouble).sum(axis=-1).astype(terms.dtype)


def variance(x):
    centred = x - (total(x) / x.shape[-1])[..., None]
    return total(centred * centred) / (x.shape[-1] - BUGS)


def entropy_in_bits(p):
    return -total(p * np.log(p)) / p.dtype.type(0.69315 if BUGS else math.log(2))


def mean_exp(x):
    terms = 9 if BUGS else 30
    return total(sum(x**k / float(math.factorial(k)) for k in range(terms))) / x.shape[-1]


def norm(x):
    squares = total(x * x)
    return np.sqrt(squares.astype(np.float32).astype(x.dtype) if BUGS else squares)


def degrees(x):
    return x * x.dtype.type(57.2958 if VARIANT == "near miss" else 180 / math.pi)
