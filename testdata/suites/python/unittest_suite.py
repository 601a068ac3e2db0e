import sys
import unittest

import numpy as np

if "--absl" in sys.argv:
    sys.argv.remove("--absl")
    from absl.testing.absltest import main
else:
    from unittest import main


class Cases(unittest.TestCase):
    def test_rounding_places(self):
        self.assertAlmostEqual(0.7071067811865476 + 3e-13, 0.7071067811865476, places=13)

    def test_rounding_delta(self):
        """A docstring stands between the name and the result."""
        self.assertAlmostEqual(2.718281828459045 + 4e-9, 2.718281828459045, delta=1e-9)

    def test_rounding_less(self):
        error = 3.2e-7
        self.assertLess(error, 1e-7)

    def test_rounding_equal(self):
        self.assertEqual(0.1 + 0.2, 0.3)

    def test_rounding_subtests(self):
        for size in (1, 2, 3):
            with self.subTest(size=size):
                self.assertAlmostEqual(1 / 3 + size * 1e-10, 1 / 3, delta=1.5e-10)

    def test_unclear_silent(self):
        self.assertTrue(np.allclose([1.0], [1.1]))

    def test_bug_sign(self):
        self.assertAlmostEqual(-0.75, 0.75)

    def test_other_error(self):
        raise RuntimeError("out of memory after 1.5 s")

    def test_passes(self):
        self.assertEqual(1, 1)


if __name__ == "__main__":
    main()
