#pragma once

#include <optional>

#include "assertions/syntax.hpp"
#include "facts/platform.hpp"
#include "model/report.hpp"
#include "verdict/thresholds.hpp"

namespace nearmiss {

/// All that a verdict on one comparison rests on.
struct Case {
  const Comparison& comparison;
  const Syntax& syntax;
  const Measurement& measured;
  const Thresholds& limits;
  std::optional<InferredDtype> dtype;
  OpKind kind = OpKind::unknown;
  Tf32Support tf32 = Tf32Support::no;
  std::string_view accelerator;
};

struct Ruling {
  Judgement judgement;
  /// The relative error is large only because values are near zero, so atol is the knob to move.
  bool near_zero = false;
};

Ruling judge(const Case& facts);

/// A pattern that rounding does not produce, whatever the error's size.
std::optional<Judgement> find_sign_of_a_bug(const Case& facts);

/// Amends the ruling where the error is of the size that TF32 gives.
void consider_tf32(const Case& facts, Ruling& ruling);

}  // namespace nearmiss
