#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/result.hpp"

namespace nearmiss::fix {

/// Why advice does not become an edit.
enum class Refusal : uint8_t {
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
  no_form,
  lost,
  ambiguous_call,
  may_be_stale,
  // What else an edit would touch
  shared,
  shared_in_helper,
  computes,
  several_types,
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
  Refusal refusal;
  std::string detail;
};

template <class T>
using OrDeclined = Result<T, Declined>;

struct RefusalWords {
  std::string_view reason;  ///< A clause.
  std::string_view remedy;  ///< A sentence.
};

RefusalWords words_for(Refusal refusal);

}  // namespace nearmiss::fix
