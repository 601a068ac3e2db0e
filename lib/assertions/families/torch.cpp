// torch.testing.assert_close, and assertEqual in PyTorch's own test suite. The maxima cover the
// mismatches only, so a tolerance may be raised but never traded for the other.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

/// The dtype is never printed, but each has a default tolerance of its own.
std::optional<Dtype> dtype_of_default(const Tolerance& tolerance) {
  if (tolerance.rtol == 1.6e-2) return Dtype::bf16;
  if (tolerance.rtol == 1.3e-6) return Dtype::f32;
  if (tolerance.rtol == 1e-3 && tolerance.atol == 1e-5) return Dtype::f16;
  if (tolerance.rtol == 1e-7 && tolerance.atol == 1e-7) return Dtype::f64;
  return std::nullopt;
}

std::string syntax_of(const Message& message) {
  const auto names_a_sample = [](std::string_view text) {
    return contains_any(
        text, {"Caused by sample input", "Caused by reference input", "PYTORCH_OPINFO_SAMPLE"});
  };
  // Older releases name no sample, but these classes run nothing else.
  const bool in_opinfo_class = contains_any(
      message.test, {"TestCommonC", "TestInductorOpInfo", "TestDecompC", "TestConsistency"});
  if (names_a_sample(message.text) || names_a_sample(message.reraised_as) || in_opinfo_class)
    return "torch.opinfo";
  if (contains(message.text, "The failure occurred for item")) return "torch.nested";
  const std::string_view source = message.source();
  const bool internal = source.empty() ? contains(message.text, "To execute this test, run")
                                       : contains(source, "assertEqual");
  if (internal) return "torch.assertEqual";
  return "torch.assert_close";
}

/// `0.05 at index (0, 1) (up to 1e-05 allowed)`; a scalar has no index, and `equal` no allowance.
struct LargestDifference {
  std::string_view figure;
  std::string_view index;
  std::string_view allowed;
};

LargestDifference greatest_after(std::string_view text, std::string_view label) {
  const std::string_view line = before(before(after(text, label), "\n"), "Greatest");
  const std::string_view allowance = after(line, "(up to ");
  return {before(line, " "), before(after(line, " at "), " (up"),
          contains(allowance, " allowed") ? before(allowance, " ") : ""};
}

Reading read_torch(const Message& message) {
  const std::string_view text = message.text;
  if (contains_any(text, {"The values for attribute '", "The length of the sequences mismatch"})) {
    return NotNumeric{};
  }
  if (!contains_any(
          text, {"Greatest absolute diff", "Greatest relative diff", "are not close!",
                 "Tensor-likes are not ", "Scalars are not equal!", "Tensors are not equal!"}) &&
      !(contains(text, "Absolute difference: ") && contains(text, " allowed)"))) {
    return Unrecognised{};
  }
  static const Pattern kScalars(R"(Expected {num} but got {num})");
  const LargestDifference absolute = greatest_after(text, "bsolute difference: ");
  const LargestDifference relative = greatest_after(text, "elative difference: ");

  Comparison comparison{
      .family = syntax_of(message),
      .tolerance = {.atol = parse_number(absolute.allowed), .rtol = parse_number(relative.allowed)},
      .max_abs = parse_exact(absolute.figure),
      .max_rel = parse_exact(relative.figure),
      .maxima_coincide = !relative.figure.empty() && absolute.index == relative.index};
  read_mismatch_count(text, comparison);
  if (contains_any(text, {"are not equal!", "are not 'equal'!"})) {
    comparison.tolerance = kExact;
  }
  comparison.integers = comparison.max_abs && !is_float_literal(absolute.figure);
  if (contains_any(text, {"Scalars are not ", "Absolute difference: "})) {
    const Match scalars = kScalars.find(text);
    // The full stop after the second value is not a decimal point.
    const bool counts =
        is_all_digits(scalars[1]) && !contains(scalars[2].substr(0, scalars[2].size() - 1), ".");
    if (comparison.integers || (counts && !comparison.max_abs)) return NotNumeric{};
    add_only_pair(comparison, parse_pair(scalars[2], scalars[1]));
  } else if (!contains(message.source(), "rtol")) {
    comparison.dtype = dtype_of_default(comparison.tolerance);
    comparison.dtype_source = DtypeSource::default_tolerance;
  }
  return comparison;
}

}  // namespace

Family torch_family() {
  return {
      read_torch,
      {{.id = "torch.assert_close",
        .calls = {"assert_close", "assert_allclose"},
        .form = "torch.testing.assert_close($actual, $expected, $tolerance)",
        .rtol = {"rtol=$value", 2, {1e-3, 1.6e-2, 1.3e-6, 1e-7}},
        .atol = {"atol=$value", 3, {1e-5, 1e-7}},
        .written = KnobsToWrite::both,
        .edits = {.takes_none = true}},
       {.id = "torch.nested",
        .form = "torch.testing.assert_close($actual, $expected, $tolerance)",
        .rtol = {"rtol=$value"},
        .atol = {"atol=$value"},
        .written = KnobsToWrite::both,
        .advice = {.note =
                       "Compare this item by itself: a tolerance for the whole would hold for its "
                       "integers and finer dtypes too."}},
       {.id = "torch.assertEqual",
        .calls = {"assertEqual"},
        .form = "self.assertEqual($actual, $expected, $tolerance)",
        .rtol = {"rtol=$value"},
        .atol = {"atol=$value"},
        .written = KnobsToWrite::both,
        .edits = {.takes_none = true}},
       {.id = "torch.opinfo",
        .form = "toleranceOverride({torch.$dtype: tol(atol=$atol, rtol=$rtol)})",
        .rtol = {"rtol=$value"},
        .atol = {"atol=$value"},
        .written = KnobsToWrite::both,
        .takes_arguments = false,
        .advice = {
            .without_dtype = "torch.assertEqual",
            .note = "Wrap the override in a `DecorateInfo` that names this test and device type. "
                    "Samples after the failing one did not run."}}}};
}

}  // namespace nearmiss
