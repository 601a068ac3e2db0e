import pytest

attempts = []


@pytest.mark.flaky(reruns=2)
def test_passes_on_retry():
    attempts.append(1)
    assert 1.0 + 1e-5 * (len(attempts) == 1) == pytest.approx(1.0)


@pytest.mark.flaky(reruns=2)
def test_never_passes():
    assert 1.00001 == pytest.approx(1.0)


def test_subtests(subtests):
    for size in (1, 2, 3):
        with subtests.test(size=size):
            assert 1.0 + size * 1e-6 == pytest.approx(1.0, abs=1.5e-6)
