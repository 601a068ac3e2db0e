import os


def test_passes():
    assert True


def test_aborts():
    os.abort()
