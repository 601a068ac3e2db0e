/// ```
/// assert_eq!(suite::rounding_doc_test(), 0.3);
/// ```
pub fn rounding_doc_test() -> f64 {
    0.1 + 0.2
}

#[cfg(test)]
mod tests {
    use approx::{assert_abs_diff_eq, assert_relative_eq, assert_ulps_eq};

    #[test]
    fn rounding_abs_diff() {
        assert_abs_diff_eq!(1.700003_f32, 1.7, epsilon = 1e-6);
    }

    #[test]
    fn rounding_relative() {
        let (got, want) = ([0.3_f32, 22.90005], [0.3_f32, 22.9]);
        assert_relative_eq!(got[..], want[..], max_relative = 1e-6);
    }

    #[test]
    fn rounding_ulps() {
        assert_ulps_eq!(2.0_f64.sqrt() + 1e-14, 2.0_f64.sqrt());
    }

    #[test]
    fn rounding_float_cmp() {
        float_cmp::assert_approx_eq!(f32, 1.700003, 1.7);
    }

    #[test]
    fn rounding_assert_approx_eq() {
        assert_approx_eq::assert_approx_eq!(1.700003_f32, 1.7_f32);
    }

    #[test]
    fn rounding_float_eq() {
        float_eq::assert_float_eq!(1.700003_f32, 1.7, abs <= 1e-6);
    }

    #[test]
    fn rounding_exact_array() {
        assert_eq!(vec![0.1 + 0.2, 1.5], vec![0.3, 1.5]);
    }

    #[test]
    fn rounding_in_a_thread() {
        std::thread::spawn(|| assert_eq!(0.1 + 0.2, 0.3)).join().unwrap();
    }

    #[test]
    fn unclear_silent() {
        let (got, want) = (1.5_f32, 1.6);
        assert!((got - want).abs() < 1e-3);
    }

    #[test]
    fn bug_zeros() {
        assert_eq!([[1.5, 0.0], [0.0, 0.0]], [[1.5, 2.5], [3.5, 4.5]]);
    }

    #[test]
    fn other_shape() {
        assert_eq!([2, 3], [3, 2]);
    }

    #[test]
    fn other_result() -> Result<(), String> {
        Err("no adapter".into())
    }

    #[test]
    #[should_panic]
    fn passes_by_panicking() {
        assert_eq!(0.1 + 0.2, 0.3);
    }
}
