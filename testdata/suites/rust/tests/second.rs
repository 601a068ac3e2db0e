mod tests {
    // The same name as in the library's own binary.
    #[test]
    fn other_shape() {
        assert_eq!([4, 5], [5, 4]);
    }

    #[test]
    fn passes_on_retry() {
        assert_ne!(std::env::var("NEXTEST_ATTEMPT").as_deref(), Ok("1"));
    }
}
