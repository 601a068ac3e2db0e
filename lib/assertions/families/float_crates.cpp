// The crates float-cmp, assert_approx_eq and float_eq. The first two export a macro of the same
// name, so the message decides.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Reading read_float_crate(const Message& message) {
  const std::string_view text = message.text;
  Comparison comparison{.rule = {.combine = Combine::max, .scale = Scale::larger}};
  if (contains(text, "`(left approx_eq right)`")) {
    comparison.family = "float_cmp";
  } else if (contains(text, "`(left !== right)`")) {
    static const Pattern kLimit(R"(expect diff: `{num}`)");
    comparison.family = "assert_approx_eq";
    comparison.rule.strict = true;
    comparison.tolerance.atol = parse_number(kLimit.find(text)[1]);
  } else if (contains(text, "`float_eq!(left, right")) {
    // A relative check prints its tolerance after multiplying, so only this one can be read back.
    static const Pattern kLimit(R"(\[abs(?:_all)?\] t: `\[?{num})");
    comparison.family = "float_eq";
    comparison.tolerance.atol = parse_number(kLimit.find(text)[1]);
  } else {
    return Unrecognised{};
  }
  static const Pattern kOperands(R"(left: `([^`]*)`,\s*right: `([^`]*)`)");
  const Match operands = kOperands.find(text);
  add_operands(comparison, operands[1], operands[2]);
  return comparison;
}

}  // namespace

Family float_crates_family() {
  return {
      read_float_crate,
      {{.id = "float_cmp",
        .language = Language::rust,
        .form = "assert_approx_eq!(F, $actual, $expected, $tolerance, ulps = 4)",
        .atol = {"epsilon = $value"},
        .takes_arguments = false,
        .advice =
            {.note = "Naming one of float-cmp's options sets the other to zero, so keep `ulps`."}},
       {.id = "assert_approx_eq",
        .language = Language::rust,
        .calls = {"assert_approx_eq"},
        .form = "assert_approx_eq!($actual, $expected, $tolerance)",
        .atol = {"$value", 2}},
       {.id = "float_eq",
        .language = Language::rust,
        .form = "assert_float_eq!($actual, $expected, $tolerance)",
        .rtol = {"rmax <= $value"},
        .atol = {"abs <= $value"},
        .takes_arguments = false,
        .advice = {.note =
                       "Add this check to those that are there: any one that passes is enough."}}}};
}

}  // namespace nearmiss
