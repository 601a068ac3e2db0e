"""Laid out by hand."""

from numpy.testing import (assert_allclose, assert_array_equal,
                           assert_equal)
from support import GRID, SINGLES, rounded


def test_aligned():
    assert_allclose(rounded(SINGLES),
                    SINGLES * 1 * 1 * 1 * 1 * 1, err_msg="a rather long message")


def test_renamed():
    assert_array_equal(rounded(GRID),
                       GRID)


def test_continued():
    assert_allclose(rounded(SINGLES), \
                    SINGLES)
    assert_equal(1, 1)


def test_without_pytest():
    assert 0.1 * 3 == 0.3
