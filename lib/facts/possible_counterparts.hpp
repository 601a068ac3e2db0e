#pragma once

#include <optional>

#include "facts/movement.hpp"

/// Which of a passing test's recorded comparisons is the one that now fails.
namespace nearmiss {

struct Counterpart {
  RecordedMargin earlier;
  Movement movement;
  bool has_a_sure_dtype = true;  ///< Else it may be another round, of another dtype.
};

std::optional<ErrorNow> error_in(const Comparison& comparison, const Measurement& measured);

/// `own` is the test in the failing run's record, or null.
std::optional<Counterpart> likeliest_counterpart(const RecordedTest& earlier,
                                                 const RecordedTest* own,
                                                 const Comparison& comparison,
                                                 const Measurement& measured, const ErrorNow& now);

}  // namespace nearmiss
