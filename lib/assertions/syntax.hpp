#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "numeric/pass_rule.hpp"

namespace nearmiss {

/// `fix` edits the first three.
enum class Language : uint8_t { python, rust, cpp, other };

/// How one part of a tolerance is written.
///
/// In the texts of a Knob and a Syntax, `$value` is the knob's figure, `$atol` and `$rtol` are the
/// two figures, `$tolerance` is the knobs' texts together, `$actual` and `$expected` are the
/// operands, `$dtype` is "float16" and so on, `$float` is "f32" or "f64", `$bits` is "32" and so
/// on, `$suffix` is "f" for an f32, and `$precision` is "half", "single" or "double".
struct Knob {
  std::string text;   ///< Empty if the assertion has no such knob.
  int position = -1;  ///< Its place among the call's arguments, if it can be given by position.
  std::vector<double> defaults;  ///< What it can be when it is not given; empty if that is unknown.
  std::string shared_keyword;    ///< Sets this knob and the other together, as JAX's `tol=` does.

  explicit operator bool() const { return !text.empty(); }
};

/// Which knobs must be written when one changes.
enum class KnobsToWrite : uint8_t { changed, both, rtol_with_atol };

/// What a log shows of an assertion.
struct SyntaxInLog {
  bool names_its_caller = false;  ///< The log has the test's own line, whatever stands between.
  bool is_an_operand = false;     ///< It stands inside a statement that may call anything.
  bool rule_is_unknown = false;
};

/// What advice on an assertion must heed, and say.
struct SyntaxForAdvice {
  /// The form sets one dtype's tolerance. This is the syntax to use when the dtype is unknown.
  std::string without_dtype;
  std::string replacement;  ///< The syntax to switch to where this one has no knob that fits.
  PassRule rule;            ///< Holds for an assertion that is switched to this syntax.
  double largest_rtol = std::numeric_limits<double>::infinity();
  std::string note;
  std::string caveat_for_half;  ///< Said once per report that has advice for a half type.
  std::string tf32_switch;      ///< How its framework turns TF32 off, unless that is as in PyTorch.
};

/// What only `fix` needs, to find an assertion in the source and change it there.
struct SyntaxForEdits {
  std::vector<std::string> exact_calls;  ///< Its names without a tolerance, such as `DoubleEq`.
  std::string home;  ///< What qualifies its name in a file that has not brought that in.
  /// For a tolerance that is the call's last argument, and that setters are appended to: what the
  /// argument's source text amounts to, if it is made of literals.
  std::function<std::optional<Tolerance>(std::string_view, const PassRule&, Dtype)> evaluate;
  std::string message_keyword;  ///< For a message that another assertion took by position.
  /// The one of its calls that fails for a list against a number, which its replacement does not.
  std::string call_for_numbers;
  bool is_an_inequality = false;  ///< Its tolerance is the larger side of a `<`.
  bool is_an_equality = false;    ///< Its replacement wraps the right side of a `==`.
  bool takes_none = false;        ///< A knob that is `None` has its default, which can vary.
};

/// How one assertion and its tolerance are spelled. Most need none of the last three members.
struct Syntax {
  std::string id;
  Language language = Language::python;
  std::vector<std::string> calls;  ///< The names that the assertion is called by.
  std::string form;                ///< The whole statement.

  Knob rtol;
  Knob atol;
  Knob digits;
  Knob ulps;
  KnobsToWrite written = KnobsToWrite::changed;
  /// The knobs are arguments of the call. Else `form` is something to add, such as a setter.
  bool takes_arguments = true;
  /// The figure that stands in the source for a tolerance, where that is not the tolerance itself.
  double (*to_source)(double) = nullptr;
  /// An argument without which the knobs have no effect, if the call gives its keyword.
  std::string enabling_argument;

  SyntaxInLog in_log;
  SyntaxForAdvice advice;
  SyntaxForEdits edits;
};

}  // namespace nearmiss
