<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="16" failures="14" errors="0" uuid="03cb8c3f-7fd0-48dc-a666-9cdf4b0fb44a" timestamp="2026-12-25T09:50:34.504+00:00" time="0.359">
    <testsuite name="suite" tests="13" disabled="0" errors="0" failures="12">
        <testcase name="tests::bug_zeros" classname="suite" timestamp="2026-12-25T09:50:34.505+00:00" time="0.025">
            <failure message="thread &apos;tests::bug_zeros&apos; (19778) panicked at src/lib.rs:61:9" type="test failure with exit code 101">thread &apos;tests::bug_zeros&apos; (19778) panicked at src/lib.rs:61:9:
assertion `left == right` failed
  left: [[1.5, 0.0], [0.0, 0.0]]
 right: [[1.5, 2.5], [3.5, 4.5]]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.535+00:00" time="0.024" message="thread &apos;tests::bug_zeros&apos; (19783) panicked at src/lib.rs:61:9" type="test failure with exit code 101">thread &apos;tests::bug_zeros&apos; (19783) panicked at src/lib.rs:61:9:
assertion `left == right` failed
  left: [[1.5, 0.0], [0.0, 0.0]]
 right: [[1.5, 2.5], [3.5, 4.5]]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::bug_zeros ... FAILED

failures:

failures:
    tests::bug_zeros

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::bug_zeros&apos; (19783) panicked at src/lib.rs:61:9:
assertion `left == right` failed
  left: [[1.5, 0.0], [0.0, 0.0]]
 right: [[1.5, 2.5], [3.5, 4.5]]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::bug_zeros ... FAILED

failures:

failures:
    tests::bug_zeros

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::bug_zeros&apos; (19778) panicked at src/lib.rs:61:9:
assertion `left == right` failed
  left: [[1.5, 0.0], [0.0, 0.0]]
 right: [[1.5, 2.5], [3.5, 4.5]]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::other_result" classname="suite" timestamp="2026-12-25T09:50:34.504+00:00" time="0.030">
            <failure message="Error: &quot;no adapter&quot;" type="test failure with exit code 101">Error: &quot;no adapter&quot;</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.536+00:00" time="0.023" message="Error: &quot;no adapter&quot;" type="test failure with exit code 101">Error: &quot;no adapter&quot;
                <system-out>
running 1 test
test tests::other_result ... FAILED

failures:

failures:
    tests::other_result

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>Error: &quot;no adapter&quot;
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::other_result ... FAILED

failures:

failures:
    tests::other_result

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.01s

</system-out>
            <system-err>Error: &quot;no adapter&quot;
</system-err>
        </testcase>
        <testcase name="tests::passes_by_panicking" classname="suite" timestamp="2026-12-25T09:50:34.559+00:00" time="0.023">
        </testcase>
        <testcase name="tests::other_shape" classname="suite" timestamp="2026-12-25T09:50:34.559+00:00" time="0.016">
            <failure message="thread &apos;tests::other_shape&apos; (19787) panicked at src/lib.rs:66:9" type="test failure with exit code 101">thread &apos;tests::other_shape&apos; (19787) panicked at src/lib.rs:66:9:
assertion `left == right` failed
  left: [2, 3]
 right: [3, 2]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.576+00:00" time="0.013" message="thread &apos;tests::other_shape&apos; (19791) panicked at src/lib.rs:66:9" type="test failure with exit code 101">thread &apos;tests::other_shape&apos; (19791) panicked at src/lib.rs:66:9:
assertion `left == right` failed
  left: [2, 3]
 right: [3, 2]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::other_shape ... FAILED

failures:

failures:
    tests::other_shape

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::other_shape&apos; (19791) panicked at src/lib.rs:66:9:
assertion `left == right` failed
  left: [2, 3]
 right: [3, 2]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::other_shape ... FAILED

failures:

failures:
    tests::other_shape

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::other_shape&apos; (19787) panicked at src/lib.rs:66:9:
assertion `left == right` failed
  left: [2, 3]
 right: [3, 2]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::rounding_assert_approx_eq" classname="suite" timestamp="2026-12-25T09:50:34.590+00:00" time="0.012">
            <failure message="thread &apos;tests::rounding_assert_approx_eq&apos; (19793) panicked at src/lib.rs:35:9" type="test failure with exit code 101">thread &apos;tests::rounding_assert_approx_eq&apos; (19793) panicked at src/lib.rs:35:9:
assertion failed: `(left !== right)` (left: `1.700003`, right: `1.7`, expect diff: `1e-6`, real diff: `2.9802322e-6`)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.603+00:00" time="0.021" message="thread &apos;tests::rounding_assert_approx_eq&apos; (19796) panicked at src/lib.rs:35:9" type="test failure with exit code 101">thread &apos;tests::rounding_assert_approx_eq&apos; (19796) panicked at src/lib.rs:35:9:
assertion failed: `(left !== right)` (left: `1.700003`, right: `1.7`, expect diff: `1e-6`, real diff: `2.9802322e-6`)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::rounding_assert_approx_eq ... FAILED

failures:

failures:
    tests::rounding_assert_approx_eq

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::rounding_assert_approx_eq&apos; (19796) panicked at src/lib.rs:35:9:
assertion failed: `(left !== right)` (left: `1.700003`, right: `1.7`, expect diff: `1e-6`, real diff: `2.9802322e-6`)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_assert_approx_eq ... FAILED

failures:

failures:
    tests::rounding_assert_approx_eq

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::rounding_assert_approx_eq&apos; (19793) panicked at src/lib.rs:35:9:
assertion failed: `(left !== right)` (left: `1.700003`, right: `1.7`, expect diff: `1e-6`, real diff: `2.9802322e-6`)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::rounding_abs_diff" classname="suite" timestamp="2026-12-25T09:50:34.588+00:00" time="0.030">
            <failure message="thread &apos;tests::rounding_abs_diff&apos; (19795) panicked at src/lib.rs:14:9" type="test failure with exit code 101">thread &apos;tests::rounding_abs_diff&apos; (19795) panicked at src/lib.rs:14:9:
assert_abs_diff_eq!(1.700003_f32, 1.7, epsilon = 1e-6)

    left  = 1.700003
    right = 1.7


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.620+00:00" time="0.018" message="thread &apos;tests::rounding_abs_diff&apos; (19799) panicked at src/lib.rs:14:9" type="test failure with exit code 101">thread &apos;tests::rounding_abs_diff&apos; (19799) panicked at src/lib.rs:14:9:
assert_abs_diff_eq!(1.700003_f32, 1.7, epsilon = 1e-6)

    left  = 1.700003
    right = 1.7


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::rounding_abs_diff ... FAILED

failures:

failures:
    tests::rounding_abs_diff

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::rounding_abs_diff&apos; (19799) panicked at src/lib.rs:14:9:
assert_abs_diff_eq!(1.700003_f32, 1.7, epsilon = 1e-6)

    left  = 1.700003
    right = 1.7


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_abs_diff ... FAILED

failures:

failures:
    tests::rounding_abs_diff

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.01s

</system-out>
            <system-err>
thread &apos;tests::rounding_abs_diff&apos; (19795) panicked at src/lib.rs:14:9:
assert_abs_diff_eq!(1.700003_f32, 1.7, epsilon = 1e-6)

    left  = 1.700003
    right = 1.7


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::rounding_float_cmp" classname="suite" timestamp="2026-12-25T09:50:34.639+00:00" time="0.012">
            <failure message="thread &apos;tests::rounding_float_cmp&apos; (19802) panicked at src/lib.rs:30:9" type="test failure with exit code 101">thread &apos;tests::rounding_float_cmp&apos; (19802) panicked at src/lib.rs:30:9:
assertion failed: `(left approx_eq right)`
  left: `1.700003`,
 right: `1.7`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.651+00:00" time="0.011" message="thread &apos;tests::rounding_float_cmp&apos; (19806) panicked at src/lib.rs:30:9" type="test failure with exit code 101">thread &apos;tests::rounding_float_cmp&apos; (19806) panicked at src/lib.rs:30:9:
assertion failed: `(left approx_eq right)`
  left: `1.700003`,
 right: `1.7`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::rounding_float_cmp ... FAILED

failures:

failures:
    tests::rounding_float_cmp

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::rounding_float_cmp&apos; (19806) panicked at src/lib.rs:30:9:
assertion failed: `(left approx_eq right)`
  left: `1.700003`,
 right: `1.7`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_float_cmp ... FAILED

failures:

failures:
    tests::rounding_float_cmp

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::rounding_float_cmp&apos; (19802) panicked at src/lib.rs:30:9:
assertion failed: `(left approx_eq right)`
  left: `1.700003`,
 right: `1.7`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::rounding_exact_array" classname="suite" timestamp="2026-12-25T09:50:34.625+00:00" time="0.027">
            <failure message="thread &apos;tests::rounding_exact_array&apos; (19801) panicked at src/lib.rs:45:9" type="test failure with exit code 101">thread &apos;tests::rounding_exact_array&apos; (19801) panicked at src/lib.rs:45:9:
assertion `left == right` failed
  left: [0.30000000000000004, 1.5]
 right: [0.3, 1.5]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.658+00:00" time="0.025" message="thread &apos;tests::rounding_exact_array&apos; (19810) panicked at src/lib.rs:45:9" type="test failure with exit code 101">thread &apos;tests::rounding_exact_array&apos; (19810) panicked at src/lib.rs:45:9:
assertion `left == right` failed
  left: [0.30000000000000004, 1.5]
 right: [0.3, 1.5]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::rounding_exact_array ... FAILED

failures:

failures:
    tests::rounding_exact_array

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::rounding_exact_array&apos; (19810) panicked at src/lib.rs:45:9:
assertion `left == right` failed
  left: [0.30000000000000004, 1.5]
 right: [0.3, 1.5]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_exact_array ... FAILED

failures:

failures:
    tests::rounding_exact_array

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.01s

</system-out>
            <system-err>
thread &apos;tests::rounding_exact_array&apos; (19801) panicked at src/lib.rs:45:9:
assertion `left == right` failed
  left: [0.30000000000000004, 1.5]
 right: [0.3, 1.5]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::rounding_float_eq" classname="suite" timestamp="2026-12-25T09:50:34.663+00:00" time="0.017">
            <failure message="thread &apos;tests::rounding_float_eq&apos; (19808) panicked at src/lib.rs:40:9" type="test failure with exit code 101">thread &apos;tests::rounding_float_eq&apos; (19808) panicked at src/lib.rs:40:9:
assertion failed: `float_eq!(left, right, abs &lt;= t)`
        left: `1.700003`,
       right: `1.7`,
    abs_diff: `2.9802322e-6`,
   ulps_diff: `Some(25)`,
     [abs] t: `1e-6`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.681+00:00" time="0.032" message="thread &apos;tests::rounding_float_eq&apos; (19815) panicked at src/lib.rs:40:9" type="test failure with exit code 101">thread &apos;tests::rounding_float_eq&apos; (19815) panicked at src/lib.rs:40:9:
assertion failed: `float_eq!(left, right, abs &lt;= t)`
        left: `1.700003`,
       right: `1.7`,
    abs_diff: `2.9802322e-6`,
   ulps_diff: `Some(25)`,
     [abs] t: `1e-6`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::rounding_float_eq ... FAILED

failures:

failures:
    tests::rounding_float_eq

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::rounding_float_eq&apos; (19815) panicked at src/lib.rs:40:9:
assertion failed: `float_eq!(left, right, abs &lt;= t)`
        left: `1.700003`,
       right: `1.7`,
    abs_diff: `2.9802322e-6`,
   ulps_diff: `Some(25)`,
     [abs] t: `1e-6`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_float_eq ... FAILED

failures:

failures:
    tests::rounding_float_eq

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::rounding_float_eq&apos; (19808) panicked at src/lib.rs:40:9:
assertion failed: `float_eq!(left, right, abs &lt;= t)`
        left: `1.700003`,
       right: `1.7`,
    abs_diff: `2.9802322e-6`,
   ulps_diff: `Some(25)`,
     [abs] t: `1e-6`
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::rounding_in_a_thread" classname="suite" timestamp="2026-12-25T09:50:34.683+00:00" time="0.040">
            <failure message="thread &apos;tests::rounding_in_a_thread&apos; (19816) panicked at src/lib.rs:50:66" type="test failure with exit code 101">thread &apos;tests::rounding_in_a_thread&apos; (19816) panicked at src/lib.rs:50:66:
called `Result::unwrap()` on an `Err` value: Any { .. }</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.724+00:00" time="0.019" message="thread &apos;tests::rounding_in_a_thread&apos; (19822) panicked at src/lib.rs:50:66" type="test failure with exit code 101">thread &apos;tests::rounding_in_a_thread&apos; (19822) panicked at src/lib.rs:50:66:
called `Result::unwrap()` on an `Err` value: Any { .. }
                <system-out>
running 1 test
test tests::rounding_in_a_thread ... FAILED

failures:

failures:
    tests::rounding_in_a_thread

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;&lt;unnamed&gt;&apos; (19823) panicked at src/lib.rs:50:31:
assertion `left == right` failed
  left: 0.30000000000000004
 right: 0.3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace

thread &apos;tests::rounding_in_a_thread&apos; (19822) panicked at src/lib.rs:50:66:
called `Result::unwrap()` on an `Err` value: Any { .. }
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_in_a_thread ... FAILED

failures:

failures:
    tests::rounding_in_a_thread

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.01s

</system-out>
            <system-err>
thread &apos;&lt;unnamed&gt;&apos; (19817) panicked at src/lib.rs:50:31:
assertion `left == right` failed
  left: 0.30000000000000004
 right: 0.3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace

thread &apos;tests::rounding_in_a_thread&apos; (19816) panicked at src/lib.rs:50:66:
called `Result::unwrap()` on an `Err` value: Any { .. }
</system-err>
        </testcase>
        <testcase name="tests::rounding_ulps" classname="suite" timestamp="2026-12-25T09:50:34.744+00:00" time="0.012">
            <failure message="thread &apos;tests::rounding_ulps&apos; (19825) panicked at src/lib.rs:25:9" type="test failure with exit code 101">thread &apos;tests::rounding_ulps&apos; (19825) panicked at src/lib.rs:25:9:
assert_ulps_eq!(2.0_f64.sqrt() + 1e-14, 2.0_f64.sqrt())

    left  = 1.4142135623731051
    right = 1.4142135623730951


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.758+00:00" time="0.012" message="thread &apos;tests::rounding_ulps&apos; (19828) panicked at src/lib.rs:25:9" type="test failure with exit code 101">thread &apos;tests::rounding_ulps&apos; (19828) panicked at src/lib.rs:25:9:
assert_ulps_eq!(2.0_f64.sqrt() + 1e-14, 2.0_f64.sqrt())

    left  = 1.4142135623731051
    right = 1.4142135623730951


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::rounding_ulps ... FAILED

failures:

failures:
    tests::rounding_ulps

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::rounding_ulps&apos; (19828) panicked at src/lib.rs:25:9:
assert_ulps_eq!(2.0_f64.sqrt() + 1e-14, 2.0_f64.sqrt())

    left  = 1.4142135623731051
    right = 1.4142135623730951


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_ulps ... FAILED

failures:

failures:
    tests::rounding_ulps

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::rounding_ulps&apos; (19825) panicked at src/lib.rs:25:9:
assert_ulps_eq!(2.0_f64.sqrt() + 1e-14, 2.0_f64.sqrt())

    left  = 1.4142135623731051
    right = 1.4142135623730951


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::rounding_relative" classname="suite" timestamp="2026-12-25T09:50:34.713+00:00" time="0.025">
            <failure message="thread &apos;tests::rounding_relative&apos; (19820) panicked at src/lib.rs:20:9" type="test failure with exit code 101">thread &apos;tests::rounding_relative&apos; (19820) panicked at src/lib.rs:20:9:
assert_relative_eq!(got[..], want[..], max_relative = 1e-6)

    left  = [0.3, 22.90005]
    right = [0.3, 22.9]


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.740+00:00" time="0.031" message="thread &apos;tests::rounding_relative&apos; (19827) panicked at src/lib.rs:20:9" type="test failure with exit code 101">thread &apos;tests::rounding_relative&apos; (19827) panicked at src/lib.rs:20:9:
assert_relative_eq!(got[..], want[..], max_relative = 1e-6)

    left  = [0.3, 22.90005]
    right = [0.3, 22.9]


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::rounding_relative ... FAILED

failures:

failures:
    tests::rounding_relative

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::rounding_relative&apos; (19827) panicked at src/lib.rs:20:9:
assert_relative_eq!(got[..], want[..], max_relative = 1e-6)

    left  = [0.3, 22.90005]
    right = [0.3, 22.9]


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::rounding_relative ... FAILED

failures:

failures:
    tests::rounding_relative

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.01s

</system-out>
            <system-err>
thread &apos;tests::rounding_relative&apos; (19820) panicked at src/lib.rs:20:9:
assert_relative_eq!(got[..], want[..], max_relative = 1e-6)

    left  = [0.3, 22.90005]
    right = [0.3, 22.9]


note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::unclear_silent" classname="suite" timestamp="2026-12-25T09:50:34.770+00:00" time="0.013">
            <failure message="thread &apos;tests::unclear_silent&apos; (19832) panicked at src/lib.rs:56:9" type="test failure with exit code 101">thread &apos;tests::unclear_silent&apos; (19832) panicked at src/lib.rs:56:9:
assertion failed: (got - want).abs() &lt; 1e-3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.783+00:00" time="0.012" message="thread &apos;tests::unclear_silent&apos; (19835) panicked at src/lib.rs:56:9" type="test failure with exit code 101">thread &apos;tests::unclear_silent&apos; (19835) panicked at src/lib.rs:56:9:
assertion failed: (got - want).abs() &lt; 1e-3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::unclear_silent ... FAILED

failures:

failures:
    tests::unclear_silent

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::unclear_silent&apos; (19835) panicked at src/lib.rs:56:9:
assertion failed: (got - want).abs() &lt; 1e-3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::unclear_silent ... FAILED

failures:

failures:
    tests::unclear_silent

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 12 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::unclear_silent&apos; (19832) panicked at src/lib.rs:56:9:
assertion failed: (got - want).abs() &lt; 1e-3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
    </testsuite>
    <testsuite name="suite::second" tests="2" disabled="0" errors="0" failures="1">
        <testcase name="tests::other_shape" classname="suite::second" timestamp="2026-12-25T09:50:34.795+00:00" time="0.013">
            <failure message="thread &apos;tests::other_shape&apos; (19838) panicked at tests/second.rs:5:9" type="test failure with exit code 101">thread &apos;tests::other_shape&apos; (19838) panicked at tests/second.rs:5:9:
assertion `left == right` failed
  left: [4, 5]
 right: [5, 4]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.810+00:00" time="0.012" message="thread &apos;tests::other_shape&apos; (19842) panicked at tests/second.rs:5:9" type="test failure with exit code 101">thread &apos;tests::other_shape&apos; (19842) panicked at tests/second.rs:5:9:
assertion `left == right` failed
  left: [4, 5]
 right: [5, 4]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::other_shape ... FAILED

failures:

failures:
    tests::other_shape

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::other_shape&apos; (19842) panicked at tests/second.rs:5:9:
assertion `left == right` failed
  left: [4, 5]
 right: [5, 4]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::other_shape ... FAILED

failures:

failures:
    tests::other_shape

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::other_shape&apos; (19838) panicked at tests/second.rs:5:9:
assertion `left == right` failed
  left: [4, 5]
 right: [5, 4]
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::passes_on_retry" classname="suite::second" timestamp="2026-12-25T09:50:34.841+00:00" time="0.021">
            <flakyFailure timestamp="2026-12-25T09:50:34.826+00:00" time="0.014" message="thread &apos;tests::passes_on_retry&apos; (19845) panicked at tests/second.rs:10:9" type="test failure with exit code 101">thread &apos;tests::passes_on_retry&apos; (19845) panicked at tests/second.rs:10:9:
assertion `left != right` failed
  left: Ok(&quot;1&quot;)
 right: Ok(&quot;1&quot;)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::passes_on_retry ... FAILED

failures:

failures:
    tests::passes_on_retry

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::passes_on_retry&apos; (19845) panicked at tests/second.rs:10:9:
assertion `left != right` failed
  left: Ok(&quot;1&quot;)
 right: Ok(&quot;1&quot;)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </flakyFailure>
        </testcase>
    </testsuite>
    <testsuite name="suite::crash" tests="1" disabled="0" errors="0" failures="1">
        <testcase name="other_aborts" classname="suite::crash" timestamp="2026-12-25T09:50:34.776+00:00" time="0.031">
            <failure message="process aborted with signal 6 (SIGABRT)" type="test abort">process aborted with signal 6 (SIGABRT)</failure>
            <rerunFailure timestamp="2026-12-25T09:50:34.808+00:00" time="0.023" message="process aborted with signal 6 (SIGABRT)" type="test abort">process aborted with signal 6 (SIGABRT)
                <system-out>
running 1 test
</system-out>
                <system-err></system-err>
            </rerunFailure>
            <system-out>
running 1 test
</system-out>
            <system-err></system-err>
        </testcase>
    </testsuite>
</testsuites>
