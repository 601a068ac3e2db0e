// PaddlePaddle's OpTest.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Comparison read_gradient(std::string_view text) {
  static const Pattern kLimit(R"(max gradient diff {num} over limit {num})");
  static const Pattern kFirst(
      R"(first error element is \d+, (?:expected )?{num}, (?:but got )?{num})");
  const Match limit = kLimit.find(text);
  const Match first = kFirst.find(text);
  Comparison comparison{.family = "paddle.check_grad",
                        .metric = Metric::bound,
                        .tolerance = {.rtol = parse_number(limit[2])},
                        .max_rel = parse_rounded(limit[1])};
  if (const auto pair = parse_pair(first[2], first[1], Digits::decimals(6))) {
    comparison.samples.push_back(*pair);
  }
  comparison.dtype = contains(text, "uint16") ? Dtype::bf16 : stated_dtype(text);
  return comparison;
}

/// Paddle keeps bf16 in uint16 arrays. Where it compares those, a difference of 1 is one ULP.
void reread_as_bits(Comparison& comparison) {
  if (comparison.max_abs) comparison.max_ulps = comparison.max_abs->value;
  comparison.max_abs = comparison.max_rel = std::nullopt;
  comparison.mismatches.clear();
  comparison.samples.clear();
  comparison.integers = comparison.lists_all = false;
  comparison.dtype = Dtype::bf16;
}

Reading read_paddle(const Message& message) {
  const std::string_view text = message.text;
  const bool gradient = contains(text, "max gradient diff");
  if (!gradient && !contains_any(text, {" has diff at ", " has diff."})) return Unrecognised{};

  Reading reading = read_numpy(message);
  if (std::holds_alternative<NotNumeric>(reading)) return reading;
  if (std::holds_alternative<Unrecognised>(reading)) {
    reading = gradient ? read_gradient(text) : Comparison{};
  }
  auto& comparison = std::get<Comparison>(reading);
  comparison.family = gradient ? "paddle.check_grad" : "paddle.check_output";
  if (comparison.integers && contains(text, "uint16")) reread_as_bits(comparison);
  static const Pattern kOperator(R"(Operator \(?(\w+))");
  comparison.op = kOperator.find(text)[1];
  return reading;
}

}  // namespace

Family paddle_family() {
  return {
      read_paddle,
      {{.id = "paddle.check_output",
        .calls = {"check_output", "check_output_with_place"},
        .form = "self.check_output($tolerance)",
        .atol = {"atol=$value"},
        .advice =
            {.note = "OpTest ignores `rtol=`. For f64 it ignores `atol=` too, unless the op is in "
                     "`op_threshold_white_list`."}},
       {.id = "paddle.check_grad",
        .calls = {"check_grad", "check_grad_with_place"},
        .form = "self.check_grad(inputs, output, $tolerance)",
        .rtol = {"max_relative_error=$value"},
        .advice = {
            .note =
                "For f64, OpTest ignores this unless the op is in `op_threshold_white_list`."}}}};
}

}  // namespace nearmiss
