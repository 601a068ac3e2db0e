#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assertions/syntax.hpp"
#include "support/echoed_call.hpp"

/// Writes a new tolerance in an assertion's own syntax.
namespace nearmiss {

/// A new tolerance for one assertion.
struct Rewrite {
  const Syntax& from;
  const Syntax& to;
  Tolerance old_tolerance;
  Tolerance tolerance;
  std::optional<Dtype> dtype;
  /// Source text to write for the knob that moves, in place of its figure.
  std::string expression;
  std::string old_expression;  ///< The source text that `expression` replaces.
};

/// The knobs that have to be written: "rtol=1e-3, atol=2e-5".
std::string spell_knobs(const Rewrite& rewrite);

/// The change in few words: the knobs, inside their call where they would be bare figures.
std::string spell_change(const Rewrite& rewrite);

/// The statement to paste: the echoed `call` with its arguments changed, or else the syntax's form.
std::string spell_statement(const Rewrite& rewrite, std::string_view call);

/// Every complete call of the syntax's assertions in the text.
std::vector<EchoedCall> find_calls(std::string_view text, const Syntax& syntax);

/// The text of the knob's value among the call's arguments; empty if it is not given.
std::string_view knob_value(const EchoedCall& call, const Knob& knob);

}  // namespace nearmiss
