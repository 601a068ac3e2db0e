"""Results that are slightly off, and the helpers that a numerical project tends to have."""

import os

import numpy as np
from numpy.testing import assert_allclose as numpy_allclose

GRID = np.array([0.3, 0.7, 1.9])
SINGLES = GRID.astype(np.float32)


def rounded(values, steps=6):
    """The values, a few roundings off."""
    values = np.asarray(values)
    return values + steps * np.spacing(values)


def guarded(values, share):
    """The values, or with a regression of this size that the test must go on noticing."""
    return values + values * share if "REGRESSION" in os.environ else values


def computed(dtype, share=1e-14):
    """A result and its reference. Single precision fails, and the other types are guarded."""
    values = GRID.astype(dtype)
    return rounded(values) if values.dtype == np.float32 else guarded(
        values, share
    ), values


def assert_allclose(actual, desired, rtol=None, atol=0.0):
    __tracebackhide__ = True
    if rtol is None:
        rtol = 1e-7 if desired.dtype == np.float32 else 1e-15
    numpy_allclose(actual, desired, rtol=rtol, atol=atol)


def assert_digits(actual, desired, digits=7, **options):
    numpy_allclose(actual, desired, rtol=0, atol=1.5 * 10**-digits, **options)


def assert_same(actual, desired, rtol=None, atol=None):
    if rtol is None or atol is None:
        rtol, atol = 1e-7, 1e-9
    numpy_allclose(actual, desired, rtol=rtol, atol=atol)
