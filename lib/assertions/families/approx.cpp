// Rust's approx crate. It echoes the macro's source, so a tolerance may be a name or be absent.
// `epsilon` is absolute in all three macros.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/echoed_call.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

std::optional<double> option_value(std::string_view option) {
  if (option.ends_with("f32::EPSILON")) return epsilon(Dtype::f32);
  if (option.ends_with("f64::EPSILON")) return epsilon(Dtype::f64);
  return parse_number(option);
}

Reading read_approx_macro(const Message& message) {
  const std::string_view text = message.text;
  static const Pattern kMacro(R"(\b(assert_(?:abs_diff|relative|ulps)_(eq|ne))! ?\()");
  const Match macro = contains(text, "assert_") ? kMacro.find(text) : Match{};
  if (!macro) return Unrecognised{};
  if (macro[2] == "ne") return NotNumeric{};

  const std::string_view from_call = text.substr(offset_in(text, macro[0]));
  const std::string_view call = trim(before(from_call, "left  ="));
  const EchoedCall echoed = first_call_of(macro[1], call);
  const std::string_view absolute = echoed.value_of("epsilon");
  const std::string_view relative = echoed.value_of("max_relative");
  Comparison comparison{
      .family = "approx." + std::string(macro[1]),
      .rule = {.combine = Combine::max, .scale = Scale::larger},
      .tolerance = {.atol = option_value(absolute), .rtol = option_value(relative)},
      .call = one_line(call)};
  static const Pattern kType(R"((?:\bas |\d_?)(f32|f64)\b|\b(f32|f64)::)");
  const Match type = kType.find(call);
  comparison.dtype = from_name<Dtype>(type[1].empty() ? type[2] : type[1]);
  const std::string_view operands = after(from_call, "left  =");
  add_operands(comparison, before(operands, "right ="),
               before(trim(after(operands, "right =")), "\n\n"));
  return comparison;
}

Syntax macro_named(const std::string& name) {
  return {.id = "approx." + name,
          .language = Language::rust,
          .calls = {name},
          .form = name + "!($actual, $expected, $tolerance)",
          .rtol = {name == "assert_relative_eq" ? "max_relative = $value" : ""},
          .atol = {"epsilon = $value"},
          .advice = {.rule = {.combine = Combine::max, .scale = Scale::larger}},
          .edits = {.home = "approx"}};
}

}  // namespace

Family approx_family() {
  // Its default epsilon would hide any error in small values.
  Syntax switched = macro_named("assert_relative_eq");
  switched.id = "approx.no_longer_exact";
  switched.written = KnobsToWrite::both;
  return {read_approx_macro,
          {macro_named("assert_abs_diff_eq"), macro_named("assert_relative_eq"),
           macro_named("assert_ulps_eq"), switched}};
}

}  // namespace nearmiss
