// Boost.Test. Its tolerance is relative to the smaller operand, and BOOST_CHECK_CLOSE takes it in
// percent.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Reading read_boost(const Message& message) {
  const std::string_view text = before(message.text, "\n");
  if (!contains(text, " exceeds ")) return Unrecognised{};
  static const Pattern kClose(
      R"(difference.* between .*\{{num}\} and .*\{{num}\} exceeds {num}(%?))");
  static const Pattern kSmall(R"(absolute value of .*\{{num}\} exceeds {num})");
  static const Pattern kTolerance(
      R"(\[{num} != {num}\][.:] (?i:(relative)|absolute) .* exceeds tolerance \[\S+ > {num}\])");
  Comparison comparison{.rule = {.scale = Scale::smaller, .in_double = true}};
  if (const Match close = kClose.find(text)) {
    const bool in_percent = !close[4].empty();
    comparison.family = in_percent ? "boost.close" : "boost.close_fraction";
    comparison.tolerance_multiplier = in_percent ? 0.01 : 1;
    if (const auto limit = parse_number(close[3]))
      comparison.tolerance.rtol = *limit * comparison.tolerance_multiplier;
    add_only_pair(comparison, parse_pair(close[1], close[2]));
  } else if (const Match small = kSmall.find(text)) {
    comparison.family = "boost.small";
    comparison.tolerance.atol = parse_number(small[2]);
    add_only_pair(comparison, parse_pair(small[1], "0"));
  } else if (const Match test = kTolerance.find(text)) {
    // Against an exact 0, the same figure is an absolute bound.
    const bool relative = !test[3].empty();
    comparison.family = relative ? "boost.test" : "boost.test_at_zero";
    (relative ? comparison.tolerance.rtol : comparison.tolerance.atol) = parse_number(test[4]);
    add_only_pair(comparison, parse_pair(test[1], test[2]));
  } else {
    return Unrecognised{};
  }
  static const Pattern kOperand(R"([{\[]{num})");
  for (const Match& operand : kOperand.find_all(text)) {
    if (shows_long_double(operand[1])) comparison.dtype = Dtype::f80;
  }
  return comparison;
}

Syntax boost_check(const std::string& id, const std::string& form, bool relative) {
  return {.id = "boost." + id,
          .language = Language::cpp,
          .form = form,
          .rtol = {relative ? "$value" : ""},
          .atol = {relative ? "" : "$value"},
          .takes_arguments = false};
}

}  // namespace

Family boost_family() {
  const std::string test =
      "BOOST_TEST($actual == $expected, boost::test_tools::tolerance($tolerance))";
  return {read_boost,
          {boost_check("close", "BOOST_CHECK_CLOSE($actual, $expected, $tolerance)", true),
           boost_check("close_fraction",
                       "BOOST_CHECK_CLOSE_FRACTION($actual, $expected, $tolerance)", true),
           boost_check("small", "BOOST_CHECK_SMALL($actual, $tolerance)", false),
           boost_check("test", test, true), boost_check("test_at_zero", test, false)}};
}

}  // namespace nearmiss
