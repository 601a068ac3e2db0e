#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/measurement.hpp"
#include "support/lists.hpp"
#include "support/names.hpp"

/// A verdict and its reasons, as records. `report/reasons.cpp` puts them into words.
namespace nearmiss {

/// In the order in which a reviewer should see them.
enum class Verdict : uint8_t { suspect, unclear, rounding, not_numeric, no_details };
enum class Tf32 : uint8_t { likely, possible };

enum class Rule : uint8_t {
  // What makes it rounding
  precision,
  tf32,
  near_miss,
  // Why those do not hold
  beyond_precision,
  precision_is_a_guess,
  tf32_possible,
  beyond_near_miss,
  too_large_for_near_miss,
  no_tolerance,
  passed_in_baseline,
  green_baseline,
  same_on_every_platform,
  most_elements_miss,
  near_miss_alone,
  many_times_over,
  small_element,
  mean_hides,
  // Signs of a bug
  integers,
  non_finite,
  stalled_sum,
  exactly_f32,
  zero,
  flipped_sign,
  exact_factor,
  absurd_magnitude,
  whole_numbers,
  zeros_returned,
  // Too large to be anything else
  gross,
  far_from_both,
  far_after_a_pass,
  same_size_in_coarser_dtype,
  // By measurement
  within_noise,
  same_result,
  near_noise,
  beyond_noise,
  noise_is_too_large,
  noise_not_measured,
  counterpart_in_doubt,
  moved_otherwise,
  not_in_record,
  unseeded,
  error_stays,
  error_moves,
  error_not_reached,
  // What else bears on it
  zero_atol,
  passes_elsewhere,
  only_platform_changed,
  passed_at_this_commit,
  runs_differ,
  packaged_release,
  bug_nearby,
  bug_in_same_op,
  other_case,
  other_run,
  same_culprit,
  worse_alone,
  also_failed,
  no_error_size,
  figures_pass,
  deterministic,
  varies,
  heavy_tail,
  // No comparison
  crashed,
  no_message,
  not_numeric,
  // Why there is no advice
  too_little_shown,
  switches_check_off,
  above_ceiling,
  above_max_loosening,
};

/// The one thing that would settle an unclear failure.
enum class NextStep : uint8_t {
  baseline,
  dtype,
  f64_run,
  values,
  gpu,
  code_change,
  reference,
  other_failure,
  same_code,
  pattern
};

template <>
struct EnumNames<Verdict> {
  static constexpr auto kAll = std::to_array<std::string_view>(
      {"suspect", "unclear", "rounding", "not_numeric", "no_details"});
};
template <>
struct EnumNames<Tf32> {
  static constexpr auto kAll = std::to_array<std::string_view>({"likely", "possible"});
};
template <>
struct EnumNames<Rule> {
  static constexpr auto kAll = std::to_array<std::string_view>({"precision",
                                                                "tf32",
                                                                "near_miss",
                                                                "beyond_precision",
                                                                "precision_is_a_guess",
                                                                "tf32_possible",
                                                                "beyond_near_miss",
                                                                "too_large_for_near_miss",
                                                                "no_tolerance",
                                                                "passed_in_baseline",
                                                                "green_baseline",
                                                                "same_on_every_platform",
                                                                "most_elements_miss",
                                                                "near_miss_alone",
                                                                "many_times_over",
                                                                "small_element",
                                                                "mean_hides",
                                                                "integers",
                                                                "non_finite",
                                                                "stalled_sum",
                                                                "exactly_f32",
                                                                "zero",
                                                                "flipped_sign",
                                                                "exact_factor",
                                                                "absurd_magnitude",
                                                                "whole_numbers",
                                                                "zeros_returned",
                                                                "gross",
                                                                "far_from_both",
                                                                "far_after_a_pass",
                                                                "same_size_in_coarser_dtype",
                                                                "within_noise",
                                                                "same_result",
                                                                "near_noise",
                                                                "beyond_noise",
                                                                "noise_is_too_large",
                                                                "noise_not_measured",
                                                                "counterpart_in_doubt",
                                                                "moved_otherwise",
                                                                "not_in_record",
                                                                "unseeded",
                                                                "error_stays",
                                                                "error_moves",
                                                                "error_not_reached",
                                                                "zero_atol",
                                                                "passes_elsewhere",
                                                                "only_platform_changed",
                                                                "passed_at_this_commit",
                                                                "runs_differ",
                                                                "packaged_release",
                                                                "bug_nearby",
                                                                "bug_in_same_op",
                                                                "other_case",
                                                                "other_run",
                                                                "same_culprit",
                                                                "worse_alone",
                                                                "also_failed",
                                                                "no_error_size",
                                                                "figures_pass",
                                                                "deterministic",
                                                                "varies",
                                                                "heavy_tail",
                                                                "crashed",
                                                                "no_message",
                                                                "not_numeric",
                                                                "too_little_shown",
                                                                "switches_check_off",
                                                                "above_ceiling",
                                                                "above_max_loosening"});
  static_assert(kAll.size() == static_cast<size_t>(Rule::above_max_loosening) + 1);
};
template <>
struct EnumNames<NextStep> {
  static constexpr auto kAll = std::to_array<std::string_view>(
      {"baseline", "dtype", "f64_run", "values", "gpu", "code_change", "reference", "other_failure",
       "same_code", "pattern"});
};

/// One rule that was applied, with the figures to check it by.
struct Reason {
  Rule rule = Rule::no_message;
  std::optional<double> measured;
  std::optional<double> limit;
  std::optional<Dtype> dtype;
  bool dtype_is_assumed = false;
  ScaleBasis scale_basis = ScaleBasis::shown;
  std::string subject;  ///< The values, test, device or message that it is about.
  bool is_upper_bound =
      false;  ///< The values print alike, and the error is the most that this hides.
  std::optional<Movement> movement;
};

struct Judgement {
  Verdict verdict = Verdict::no_details;
  std::vector<Reason> reasons;  ///< The deciding one first.
  std::optional<NextStep> settled_by;
  std::optional<Tf32> tf32;
  std::string tf32_switch;  ///< Empty for PyTorch's and NVIDIA's own.

  Rule rule() const { return reasons.front().rule; }
  /// No tolerance is offered for a suspected bug, or for what one may have caused.
  bool may_get_advice() const {
    return verdict != Verdict::suspect && !has_item(reasons, Rule::bug_in_same_op, &Reason::rule);
  }
  bool is_taken_over() const {
    return rule() == Rule::other_case || rule() == Rule::other_run || rule() == Rule::same_culprit;
  }
};

}  // namespace nearmiss
