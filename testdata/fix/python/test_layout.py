import numpy as np
import pytest
from support import SINGLES, computed, rounded

A_RATHER_LONG_NAME = SINGLES


def test_line_that_grows_too_long():
    np.testing.assert_allclose(rounded(A_RATHER_LONG_NAME), A_RATHER_LONG_NAME)


def test_body_that_grows_too_long():
    np.testing.assert_allclose(
        rounded(A_RATHER_LONG_NAME), A_RATHER_LONG_NAME, err_msg="a, b) rtol=1 '"
    )


def test_one_to_a_line():
    np.testing.assert_allclose(  # rtol=1), atol=2
        rounded(SINGLES),
        SINGLES,  # (
    )


@pytest.mark.parametrize("floating_point_type", [np.float32, np.float64])
def test_long_branch(floating_point_type):
    relative_tolerance_of_the_whole_result = 1e-15
    np.testing.assert_allclose(
        *computed(floating_point_type), rtol=relative_tolerance_of_the_whole_result
    )
