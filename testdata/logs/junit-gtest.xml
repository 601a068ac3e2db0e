<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="14" failures="13" disabled="0" errors="0" time="0.001" timestamp="2026-12-25T09:50:22.668" name="AllTests">
  <testsuite name="Cases" tests="14" failures="13" disabled="0" skipped="0" errors="0" time="0.001" timestamp="2026-12-25T09:50:22.668">
    <testcase name="rounding_near_loop" file="/ci/cpp/gtest_suite.cc" line="14" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:15&#x0A;The difference between kGot[i] and kWant[i] is 2.9802322387695312e-06, which exceeds 1e-6, where&#x0A;kGot[i] evaluates to 1.7000030279159546,&#x0A;kWant[i] evaluates to 1.7000000476837158, and&#x0A;1e-6 evaluates to 9.9999999999999995e-07." type=""><![CDATA[/ci/cpp/gtest_suite.cc:15
The difference between kGot[i] and kWant[i] is 2.9802322387695312e-06, which exceeds 1e-6, where
kGot[i] evaluates to 1.7000030279159546,
kWant[i] evaluates to 1.7000000476837158, and
1e-6 evaluates to 9.9999999999999995e-07.]]></failure>
      <failure message="/ci/cpp/gtest_suite.cc:15&#x0A;The difference between kGot[i] and kWant[i] is 4.9591064453125e-05, which exceeds 1e-6, where&#x0A;kGot[i] evaluates to 22.900049209594727,&#x0A;kWant[i] evaluates to 22.899999618530273, and&#x0A;1e-6 evaluates to 9.9999999999999995e-07." type=""><![CDATA[/ci/cpp/gtest_suite.cc:15
The difference between kGot[i] and kWant[i] is 4.9591064453125e-05, which exceeds 1e-6, where
kGot[i] evaluates to 22.900049209594727,
kWant[i] evaluates to 22.899999618530273, and
1e-6 evaluates to 9.9999999999999995e-07.]]></failure>
    </testcase>
    <testcase name="rounding_near_expression" file="/ci/cpp/gtest_suite.cc" line="17" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:18&#x0A;The difference between kGot[i] and kWant[i] is 2.9802322387695312e-06, which exceeds 1e-6 * kWant[i], where&#x0A;kGot[i] evaluates to 1.7000030279159546,&#x0A;kWant[i] evaluates to 1.7000000476837158, and&#x0A;1e-6 * kWant[i] evaluates to 1.7000000476837158e-06." type=""><![CDATA[/ci/cpp/gtest_suite.cc:18
The difference between kGot[i] and kWant[i] is 2.9802322387695312e-06, which exceeds 1e-6 * kWant[i], where
kGot[i] evaluates to 1.7000030279159546,
kWant[i] evaluates to 1.7000000476837158, and
1e-6 * kWant[i] evaluates to 1.7000000476837158e-06.]]></failure>
      <failure message="/ci/cpp/gtest_suite.cc:18&#x0A;The difference between kGot[i] and kWant[i] is 4.9591064453125e-05, which exceeds 1e-6 * kWant[i], where&#x0A;kGot[i] evaluates to 22.900049209594727,&#x0A;kWant[i] evaluates to 22.899999618530273, and&#x0A;1e-6 * kWant[i] evaluates to 2.2899999618530273e-05." type=""><![CDATA[/ci/cpp/gtest_suite.cc:18
The difference between kGot[i] and kWant[i] is 4.9591064453125e-05, which exceeds 1e-6 * kWant[i], where
kGot[i] evaluates to 22.900049209594727,
kWant[i] evaluates to 22.899999618530273, and
1e-6 * kWant[i] evaluates to 2.2899999618530273e-05.]]></failure>
    </testcase>
    <testcase name="rounding_near_too_small" file="/ci/cpp/gtest_suite.cc" line="20" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:21&#x0A;The difference between 1.0e18 + 256 and 1.0e18 is 256, where&#x0A;1.0e18 + 256 evaluates to 1.0000000000000003e+18,&#x0A;1.0e18 evaluates to 1e+18.&#x0A;The abs_error parameter 1e-3 evaluates to 0.001 which is smaller than the minimum distance between doubles for numbers of this magnitude which is 128, thus making this EXPECT_NEAR check equivalent to EXPECT_EQUAL. Consider using EXPECT_DOUBLE_EQ instead." type=""><![CDATA[/ci/cpp/gtest_suite.cc:21
The difference between 1.0e18 + 256 and 1.0e18 is 256, where
1.0e18 + 256 evaluates to 1.0000000000000003e+18,
1.0e18 evaluates to 1e+18.
The abs_error parameter 1e-3 evaluates to 0.001 which is smaller than the minimum distance between doubles for numbers of this magnitude which is 128, thus making this EXPECT_NEAR check equivalent to EXPECT_EQUAL. Consider using EXPECT_DOUBLE_EQ instead.]]></failure>
    </testcase>
    <testcase name="rounding_float_eq" file="/ci/cpp/gtest_suite.cc" line="23" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:24&#x0A;Expected equality of these values:&#x0A;  kGot[1]&#x0A;    Which is: 1.700003&#x0A;  kWant[1]&#x0A;    Which is: 1.7" type=""><![CDATA[/ci/cpp/gtest_suite.cc:24
Expected equality of these values:
  kGot[1]
    Which is: 1.700003
  kWant[1]
    Which is: 1.7]]></failure>
    </testcase>
    <testcase name="rounding_double_eq" file="/ci/cpp/gtest_suite.cc" line="26" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:27&#x0A;Expected equality of these values:&#x0A;  std::sqrt(2.0) + 1e-14&#x0A;    Which is: 1.4142135623731051&#x0A;  std::sqrt(2.0)&#x0A;    Which is: 1.4142135623730951" type=""><![CDATA[/ci/cpp/gtest_suite.cc:27
Expected equality of these values:
  std::sqrt(2.0) + 1e-14
    Which is: 1.4142135623731051
  std::sqrt(2.0)
    Which is: 1.4142135623730951]]></failure>
    </testcase>
    <testcase name="rounding_less" file="/ci/cpp/gtest_suite.cc" line="29" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:31&#x0A;Expected: (error) &lt;= (1e-7), actual: 3.5e-07 vs 1e-07" type=""><![CDATA[/ci/cpp/gtest_suite.cc:31
Expected: (error) <= (1e-7), actual: 3.5e-07 vs 1e-07]]></failure>
    </testcase>
    <testcase name="rounding_matcher" file="/ci/cpp/gtest_suite.cc" line="33" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:34&#x0A;Value of: kGot[1]&#x0A;Expected: is approximately 1.7 (absolute error &lt;= 1e-06)&#x0A;  Actual: 1.7 (of type float), which is 2.98023e-06 from 1.7" type=""><![CDATA[/ci/cpp/gtest_suite.cc:34
Value of: kGot[1]
Expected: is approximately 1.7 (absolute error <= 1e-06)
  Actual: 1.7 (of type float), which is 2.98023e-06 from 1.7]]></failure>
    </testcase>
    <testcase name="rounding_pointwise" file="/ci/cpp/gtest_suite.cc" line="36" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.668" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:37&#x0A;Value of: kGot&#x0A;Expected: contains 3 values, where each value and its corresponding value in { 0.3, 1.7, 22.9 } are an almost-equal pair&#x0A;  Actual: { 0.3, 1.7, 22.9 }, where the value pair (1.7, 1.7) at index #1 don&apos;t match, which is -2.98023e-06 from 1.7" type=""><![CDATA[/ci/cpp/gtest_suite.cc:37
Value of: kGot
Expected: contains 3 values, where each value and its corresponding value in { 0.3, 1.7, 22.9 } are an almost-equal pair
  Actual: { 0.3, 1.7, 22.9 }, where the value pair (1.7, 1.7) at index #1 don't match, which is -2.98023e-06 from 1.7]]></failure>
    </testcase>
    <testcase name="rounding_elements" file="/ci/cpp/gtest_suite.cc" line="39" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.669" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:40&#x0A;Value of: kGot&#x0A;Expected: has 3 elements where&#x0A;element #0 is approximately 0.30000001 (absolute error &lt;= 1e-06),&#x0A;element #1 is approximately 1.7 (absolute error &lt;= 1e-06),&#x0A;element #2 is anything&#x0A;  Actual: { 0.3, 1.7, 22.9 }, whose element #1 doesn&apos;t match, which is 2.98023e-06 from 1.7" type=""><![CDATA[/ci/cpp/gtest_suite.cc:40
Value of: kGot
Expected: has 3 elements where
element #0 is approximately 0.30000001 (absolute error <= 1e-06),
element #1 is approximately 1.7 (absolute error <= 1e-06),
element #2 is anything
  Actual: { 0.3, 1.7, 22.9 }, whose element #1 doesn't match, which is 2.98023e-06 from 1.7]]></failure>
    </testcase>
    <testcase name="unclear_silent" file="/ci/cpp/gtest_suite.cc" line="42" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.669" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:43&#x0A;Value of: std::abs(kGot[1] - kWant[1]) &lt; 1e-6&#x0A;  Actual: false&#x0A;Expected: true" type=""><![CDATA[/ci/cpp/gtest_suite.cc:43
Value of: std::abs(kGot[1] - kWant[1]) < 1e-6
  Actual: false
Expected: true]]></failure>
    </testcase>
    <testcase name="bug_nan" file="/ci/cpp/gtest_suite.cc" line="45" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.669" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:46&#x0A;The difference between std::sqrt(-kWant[0]) and 0.5 is nan, which exceeds 1e-6, where&#x0A;std::sqrt(-kWant[0]) evaluates to -nan,&#x0A;0.5 evaluates to 0.5, and&#x0A;1e-6 evaluates to 9.9999999999999995e-07." type=""><![CDATA[/ci/cpp/gtest_suite.cc:46
The difference between std::sqrt(-kWant[0]) and 0.5 is nan, which exceeds 1e-6, where
std::sqrt(-kWant[0]) evaluates to -nan,
0.5 evaluates to 0.5, and
1e-6 evaluates to 9.9999999999999995e-07.]]></failure>
    </testcase>
    <testcase name="other_size" file="/ci/cpp/gtest_suite.cc" line="48" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.669" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:49&#x0A;Expected equality of these values:&#x0A;  kGot.size()&#x0A;    Which is: 3&#x0A;  4U&#x0A;    Which is: 4" type=""><![CDATA[/ci/cpp/gtest_suite.cc:49
Expected equality of these values:
  kGot.size()
    Which is: 3
  4U
    Which is: 4]]></failure>
    </testcase>
    <testcase name="other_timing" file="/ci/cpp/gtest_suite.cc" line="51" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.669" classname="Cases">
      <failure message="/ci/cpp/gtest_suite.cc:53&#x0A;Expected: (elapsed) &lt; (0.001), actual: 0.0031 vs 0.001" type=""><![CDATA[/ci/cpp/gtest_suite.cc:53
Expected: (elapsed) < (0.001), actual: 0.0031 vs 0.001]]></failure>
    </testcase>
    <testcase name="passes" file="/ci/cpp/gtest_suite.cc" line="55" status="run" result="completed" time="0" timestamp="2026-12-25T09:50:22.669" classname="Cases" />
  </testsuite>
</testsuites>
