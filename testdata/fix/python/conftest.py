import numpy as np
import pytest


@pytest.fixture(params=[np.float32, np.float64])
def any_float(request):
    return request.param
