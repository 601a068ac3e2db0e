#pragma once

#include <optional>

#include "model/facts.hpp"
#include "model/recording.hpp"

namespace nearmiss {

/// A comparison of a test that passed.
struct RecordedMargin {
  const RecordedTest* test;
  const RecordedAssertion* assertion;
  const Margin* margin;
};

/// What a failure shows of its error.
struct ErrorNow {
  Printed absolute;
  std::optional<Printed> relative;
  /// The least by which it has grown, as it passed under the same tolerance.
  double excess = 0;
};

/// The comparison's own dtype, or a coarser one that is known to be at work in its test.
Dtype coarsest_in(const RecordedMargin& earlier);

/// How much larger the error has become.
Movement growth_since(const RecordedMargin& earlier, const ErrorNow& now);

/// How far it has moved in either direction.
Movement move_since(const RecordedMargin& earlier, const Margin& now);

}  // namespace nearmiss
