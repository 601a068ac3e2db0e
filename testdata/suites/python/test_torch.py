import pytest
import torch

WANT = torch.linspace(-3, 5, 400, dtype=torch.float64)


def assert_matches(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("dtype, error", [(torch.float16, 3e-3), (torch.bfloat16, 2e-2)])
def test_rounding_defaults(dtype, error):
    torch.testing.assert_close((WANT * (1 + error)).to(dtype)[::7], WANT.to(dtype)[::7] * 1)


def test_rounding_near_zero():
    torch.testing.assert_close((WANT + 2e-5 * WANT.sin()).float(), WANT.float())


def test_rounding_scalar():
    torch.testing.assert_close(0.6931471805599453 + 2e-13, 0.6931471805599453, rtol=0, atol=1e-15)


def test_rounding_through_helper():
    assert_matches((WANT * 1.000004).float(), WANT.float())


def test_rounding_bare_bound():
    assert ((WANT + 3e-6).float() - WANT.float()).abs().max() < 1e-6


def test_unclear_allclose():
    assert torch.allclose(WANT.float() * 1.00002, WANT.float())


def test_bug_zeros():
    torch.testing.assert_close(torch.zeros(400), WANT.float())


def test_bug_indices():
    torch.testing.assert_close(torch.tensor([2, 7, 1]), torch.tensor([2, 6, 1]))


def test_other_scalar_index():
    torch.testing.assert_close(torch.tensor(7), torch.tensor(6))


def test_other_dtype():
    torch.testing.assert_close(WANT.float(), WANT)
