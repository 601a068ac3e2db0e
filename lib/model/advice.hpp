#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/verdicts.hpp"
#include "support/names.hpp"

/// What `lib/advice/` returns. In its sentences, text between backticks is code.
namespace nearmiss {

enum class Guarantee : uint8_t { sufficient, lower_bound };

template <>
struct EnumNames<Guarantee> {
  static constexpr auto kAll = std::to_array<std::string_view>({"sufficient", "lower_bound"});
};

struct Suggestion {
  std::string family;   ///< The assertion to write; another one if the failed one has no knob.
  Tolerance tolerance;  ///< All of it, unchanged parts included.
  bool moves_rtol = false;
  Guarantee guarantee = Guarantee::sufficient;
  bool needs_review = false;     ///< The verdict is unclear: it passes, but may cover a bug.
  std::optional<double> factor;  ///< For a tolerance that is an expression: multiply it by this.
  std::optional<double> addend;  ///< The same, where it shrinks to nothing near zero: add this.
  double room = 1;               ///< The part of the headroom that only makes the figure tidy.
  double headroom = 0;           ///< The new allowance over the one that was needed.
  std::optional<double> times_looser;  ///< The same for all the cases that share the edit.

  std::string change;           ///< The tolerance alone, in few words.
  std::string code;             ///< What to paste; empty if the test asserts through a helper.
  bool change_is_code = false;  ///< Else it is prose, as for an assertion of no known form.
  std::vector<std::string> notes;
  std::string caveat;  ///< For the whole report.

  const std::string& code_or_change() const { return code.empty() ? change : code; }
  bool has_code() const { return change_is_code || (!code.empty() && code != change); }
};

/// For one failed assertion. It has neither part if its verdict rules a suggestion out.
struct Advice {
  std::optional<Suggestion> suggestion;
  std::optional<Reason> obstacle;  ///< Why there is none.
};

/// In the order of the comparisons of its `FailureVerdict`.
using FailureAdvice = std::vector<Advice>;

}  // namespace nearmiss
