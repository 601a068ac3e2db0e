#![cfg(test)]

const SHARED: f64 = 2e-16;

/// The value, a few roundings off.
fn rounded(value: f64) -> f64 {
    f64::from_bits(value.to_bits() + 6)
}

/// The value, or with a regression that the test must go on noticing.
fn guarded(value: f64, by: f64) -> f64 {
    value + std::env::var_os("REGRESSION").map_or(0.0, |_| by)
}

mod definitions {
    use super::*;
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    const OWN: f64 = 2.0 * f64::EPSILON;

    fn check(actual: f64, expected: f64, limit: f64) {
        assert_abs_diff_eq!(actual, expected, epsilon = limit);
    }

    #[test]
    fn own_constant() {
        assert_abs_diff_eq!(rounded(0.7), 0.7, epsilon = OWN);
    }

    #[test]
    fn shared_constant() {
        assert_abs_diff_eq!(rounded(0.7), 0.7, epsilon = SHARED);
    }

    #[test]
    fn shared_constant_guard() {
        assert_abs_diff_eq!(guarded(0.7, 5e-16), 0.7, epsilon = SHARED);
    }

    #[test]
    fn local() {
        let limit = 2e-16_f64;
        assert_relative_eq!(rounded(0.7), 0.7, max_relative = limit);
    }

    #[test]
    fn row() {
        for (actual, expected, limit) in [(0.3, 0.3, 1e-17), (rounded(0.7), 0.7, 2e-16)] {
            assert_abs_diff_eq!(actual, expected, epsilon = limit);
        }
    }

    #[test]
    fn row_by_reference() {
        for &(expected, limit) in [(0.7, 2e-16)].iter() {
            assert_abs_diff_eq!(rounded(expected), expected, epsilon = limit);
        }
    }

    #[test]
    fn helper() {
        check(0.3, 0.3, 2e-16);
        check(rounded(0.7), 0.7, 2e-16);
    }

    #[test]
    fn helper_guard() {
        check(guarded(0.7, 5e-16), 0.7, 2e-16);
    }

    #[test]
    fn arguments_that_grow_too_wide() {
        let the_expected_value = 0.7;
        assert_relative_eq!(rounded(the_expected_value), the_expected_value);
    }
}

mod assertions {
    use super::rounded;

    #[test]
    fn exact() {
        assert_eq!(rounded(0.7), 0.7);
    }

    #[test]
    fn exact_with_a_message_declined() {
        assert_eq!(rounded(0.7), 0.7, "at {}", 0.7);
    }

    #[test]
    fn exact_option_declined() {
        assert_eq!(Some(rounded(0.7)), Some(0.7));
    }

    #[derive(PartialEq)]
    struct Metres(f64);

    impl std::fmt::Debug for Metres {
        fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            self.0.fmt(out)
        }
    }

    #[test]
    fn exact_newtype_declined() {
        assert_eq!(Metres(rounded(0.7)), Metres(0.7));
    }

    #[test]
    fn bound() {
        let error = (rounded(0.7) - 0.7).abs();
        assert!(error < 2e-16, "error {error:e} exceeds {:e}", 2e-16);
    }

    #[test]
    fn bound_on_a_difference() {
        let (actual, expected) = (rounded(0.7), 0.7);
        assert!((actual - expected).abs() < 2e-16, "{actual} != {expected}");
    }
}
