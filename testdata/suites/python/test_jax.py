import jax
import jax.numpy as jnp
from jax.test_util import check_grads


@jax.custom_jvp
def square(x):
    return x * x


square.defjvps(lambda tangent, _, x: 2.5 * x * tangent)


def test_rounding_check_grads():
    check_grads(jnp.tanh, (jnp.linspace(0.1, 1.0, 8),), order=1, atol=2e-5, rtol=2e-5)


def test_bug_check_grads():
    check_grads(square, (jnp.linspace(1.0, 2.0, 8),), order=1)
