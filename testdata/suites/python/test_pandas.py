import pandas as pd


def test_rounding_series():
    pd.testing.assert_series_equal(pd.Series([1.5, 2.50004, 4.0]), pd.Series([1.5, 2.5, 4.0]))


def test_bug_frame():
    pd.testing.assert_frame_equal(pd.DataFrame({"a": [1.5, 0.0]}), pd.DataFrame({"a": [1.5, 2.5]}))


def test_other_labels():
    pd.testing.assert_series_equal(pd.Series(["a", "b"]), pd.Series(["a", "c"]))
