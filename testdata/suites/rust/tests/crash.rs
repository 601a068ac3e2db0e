#[test]
fn other_aborts() {
    std::process::abort();
}
