#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/result.hpp"

namespace nearmiss::fix {

/// Why advice does not become an edit.
enum class DeclineReason : uint8_t {
  // The verdict
  beside_a_bug,
  unclear,
  tf32,
  // Finding the assertion
  no_location,
  outside_root,
  ambiguous_path,
  unreadable,
  changed,
  unsupported_assertion,
  tolerance_not_found,
  ambiguous_call,
  may_be_stale,
  // What else an edit would touch
  shared,
  shared_in_helper,
  used_by_tested_code,
  several_types,
  other_rows,
  exact_cases,
  small_values,
  other_jobs,
  too_coarse,
  needed_by_others,
  not_measured,
  unseeded,
  varies,
  unseen_cases,
  far_off,
  // Writing it
  directive,
  other_operands,
  missing_name,
  unknown_in_condition,
  takes_no_condition,
  bad_condition,
  condition_is_false,
  does_not_parse,
  read_only,
  broke_the_run,
};

struct Declined {
  DeclineReason reason;
  std::string detail;
};

template <class T>
using OrDeclined = Result<T, Declined>;

struct DeclineWords {
  std::string_view reason;  ///< A clause.
  std::string_view remedy;  ///< A sentence.
};

DeclineWords words_for(DeclineReason reason);

}  // namespace nearmiss::fix
