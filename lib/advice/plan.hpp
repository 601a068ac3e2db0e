#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "assertions/family.hpp"
#include "model/judgement.hpp"

/// Which knob of an assertion to move, and how far.
namespace nearmiss {

/// One failure of the assertion.
struct Demand {
  const Comparison* comparison = nullptr;
  const Measurement* measured = nullptr;
  bool near_zero = false;
  double stretch = 1;  ///< An error this many times as large must pass too.
};

enum class Move : uint8_t {
  atol,
  rtol,
  digits,
  ulps,
  multiply,  ///< The tolerance is an expression, and is multiplied by the value.
  add,       ///< The same, where it shrinks to nothing near zero: the value is added.
};

struct PlanOptions {
  std::optional<Dtype> dtype;
  bool dtype_is_stated = false;  ///< A setting for that dtype alone is known to take effect.
  bool keep_assertion = false;   ///< It is inside a helper, which offers the same knobs at most.
  double margin = 0;
  std::optional<Move> only;  ///< atol or rtol, where the other cannot be set.
};

struct Plan {
  const Syntax* from = nullptr;
  const Syntax* to = nullptr;
  Move move = Move::atol;
  double value = 0;   ///< As it is written in the source.
  double needed = 0;  ///< The least that would pass, in the same unit; for digits, as an atol.
  double wanted = 0;  ///< The same with the margin, or for errors that are stretched.
  double room = 1;    ///< The value over the wanted one.
  bool is_guaranteed = false;
  /// The count of digits that would pass too, where it was turned down as too loose.
  std::optional<int> coarser_digits;
};

/// The tightest tidy change under which all the failures pass their assertion's own rule, replayed;
/// or else the rule by which there is none.
std::variant<Plan, Rule> plan_change(const std::vector<Demand>& demands, const Families& families,
                                     const PlanOptions& options);

}  // namespace nearmiss
