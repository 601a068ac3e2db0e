// TensorFlow's test case, which lists every mismatch inside numpy's message.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "numeric/maximum.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

void read_lists(std::string_view text, Comparison& comparison) {
  const Values left = parse_values(operand_after(text, "not close lhs ="));
  const Values right = parse_values(operand_after(text, "not close rhs ="));
  const Values differences = parse_values(operand_after(text, "not close dif ="));
  if (!comparison.lists_all) comparison.mismatches = pair_up(left, right, Digits::decimals(8));
  if (comparison.max_abs || differences.numbers.empty()) return;
  for (const Values::Number& number : differences.numbers) {
    update_max(comparison.max_abs, parse_value(number.real, Digits::decimals(8)));
  }
  comparison.hides_more = !differences.is_complete;
}

std::string tensorflow_syntax_of(const Message& message, std::optional<Dtype> dtype) {
  if (contains(message.source(), "AccordingToType")) {
    if (dtype == Dtype::f16) return "tensorflow.half";
    if (dtype == Dtype::bf16) return "tensorflow.bfloat16";
    if (dtype == Dtype::f32) return "tensorflow.float";
  }
  return "tensorflow.assertAllClose";
}

Reading read_tensorflow(const Message& message) {
  const std::string_view text = message.text;
  static const Pattern kNear(R"({num} != {num} \+/- {num})");
  if (const Match near = contains(text, " +/- ") ? kNear.find(text) : Match{}) {
    Comparison comparison{.family = "tensorflow.assertNear",
                          .tolerance = {.atol = parse_number(near[3])}};
    add_only_pair(comparison, parse_pair(near[1], near[2], Digits::decimals(6)));
    return comparison;
  }
  const bool has_lists = contains_any(text, {"not close lhs =", "not close dif ="});
  if (!has_lists && !message.passes_through({"python/framework/test_util.py"}))
    return Unrecognised{};

  Reading reading = read_numpy(message);
  if (has_lists && std::holds_alternative<Unrecognised>(reading)) reading = Comparison{};
  auto* comparison = std::get_if<Comparison>(&reading);
  if (comparison == nullptr || comparison->family == "numpy.assert_equal") return reading;
  if (has_lists) read_lists(text, *comparison);
  // The dumps show bf16 widened to f32; this line does not.
  if (const size_t at = text.find("dtype = "); at != kNotFound) {
    comparison->dtype = stated_dtype(text.substr(at));
    comparison->dtype_source = DtypeSource::operands;
  }
  comparison->family = tensorflow_syntax_of(message, comparison->dtype);
  return reading;
}

Syntax according_to_type(const std::string& type) {
  return {.id = "tensorflow." + type,
          .calls = {"assertAllCloseAccordingToType"},
          .form = "self.assertAllCloseAccordingToType($actual, $expected, $tolerance)",
          .rtol = {type + "_rtol=$value"},
          .atol = {type + "_atol=$value"}};
}

}  // namespace

Family tensorflow_family() {
  Family family{read_tensorflow,
                {{.id = "tensorflow.assertAllClose",
                  .calls = {"assertAllClose", "assertAllCloseAccordingToType"},
                  .form = "self.assertAllClose($actual, $expected, $tolerance)",
                  .rtol = {"rtol=$value", 2},
                  .atol = {"atol=$value", 3}},
                 {.id = "tensorflow.assertNear",
                  .calls = {"assertNear"},
                  .form = "self.assertNear($actual, $expected, $tolerance)",
                  .atol = {"err=$value", 2}},
                 according_to_type("half"),
                 according_to_type("bfloat16"),
                 according_to_type("float")}};
  for (Syntax& syntax : family.syntaxes)
    syntax.advice.tf32_switch = "`tf.config.experimental.enable_tensor_float_32_execution(False)`";
  return family;
}

}  // namespace nearmiss
