"""The ways in which pytest names and reports a test."""

import sys

import pytest


@pytest.fixture
def broken():
    raise OSError("no device")


@pytest.fixture
def leaky():
    yield
    raise OSError("still in use")


@pytest.mark.parametrize("text", ["plain", "two words", "a - b [c]"])
def test_ids(text):
    assert 0.30000001 == pytest.approx(0.3, abs=5e-9 if " " in text else 1e-3)


class TestGroup:
    def test_method(self):
        print("[  FAILED  ] Quoted.Test (0 ms)\ntest quoted::test ... FAILED", file=sys.stdout)
        raise KeyError("missing")

    def test_passes(self):
        assert True


def test_setup(broken):
    assert broken


def test_teardown_too(leaky):
    raise KeyError("missing")


@pytest.mark.xfail
def test_expected_to_fail():
    assert 1.5 == pytest.approx(1.0)
