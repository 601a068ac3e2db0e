#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/test_case.hpp"
#include "source/conditions.hpp"
#include "source/names.hpp"

/// Follows a value back from where it is used to where it is written.
namespace nearmiss::source {

/// A function on the way from a test to its assertion.
struct Level {
  const Scope* function = nullptr;
  std::shared_ptr<const Level> caller;  ///< Null for the test itself.
  std::optional<Call> call;             ///< In the caller; empty if it was reached some other way.
  size_t implicit_operands = 0;         ///< 1 where `self` is not among the call's.
};
using LevelPtr = std::shared_ptr<const Level>;

/// The case of the test that a value is followed for.
struct TracedCase {
  Variant variant;
  /// What the log says of its parameters; null for a case that asks for no edit.
  const TestCase* logged = nullptr;
  /// For such a case of unknown type: a branch on this name is taken to leave it out.
  std::string_view set_apart_by;
};

/// An expression that the value passes through.
struct Step {
  Span value;
  LevelPtr level;  ///< Where the trail was when it came here.
  /// The name that led here, and what it is bound to.
  Span use;
  const Binding* binding = nullptr;
  const Scope* fixture = nullptr;  ///< That gives the parameter this value.
  /// If it is an argument that is left out, `value` is the brackets, and this is how to write it.
  std::string omitted;
  std::string unpacked_key;  ///< If it is a `**` operand of the test's own call: the value's key.
  bool is_editable = true;   ///< Else it is a table or a tuple that holds the value, or a default.
  bool is_in_digits = false;
  bool is_in_id = false;  ///< pytest prints it in the test's id.
};

struct Trail {
  std::vector<Step> steps;  ///< From the use to the definition.
  Span end;                 ///< The expression that leads no further; empty if there is none.
  LevelPtr level;
  bool is_in_digits = false;
  /// A helper replaces this `None` and another one together, so neither can be given alone.
  bool has_joint_default = false;
  /// The omitted entry of a table by element type.
  bool lacks_entry = false;
  bool has_other_rows = false;  ///< It passes through one row of several.
  Span key_of_the_case;  ///< The case's own argument, if a table on the way is looked up by that.

  bool is_left_out() const;
  /// The framework's default holds.
  bool is_blank() const { return is_left_out() || end.text() == "None"; }
};

/// How an argument can be given.
struct Slot {
  std::string keyword;
  size_t position = kNotFound;
  std::string text;  ///< With `$value` for the figure.
};

enum class Shape : uint8_t {
  single,
  by_type,  ///< A single value, or a table from which the framework takes the case's entry.
};

/// Every way in which the trail can go on from its end, where that is `value`.
std::vector<Trail> follow(NameResolver& names, const TracedCase& which, Trail trail,
                          const Span& value, Shape shape = Shape::single);
std::vector<Trail> follow(NameResolver& names, const TracedCase& which, const LevelPtr& level,
                          const Call& call, const Slot& slot, Shape shape = Shape::single);
/// The values that a parameter or a loop's variable takes.
std::vector<Trail> follow(NameResolver& names, const TracedCase& which, const LevelPtr& level,
                          const Binding& binding);

/// Whether the case can get to a statement, by the branches around it.
bool reaches(const TracedCase& which, const Span& statement);

}  // namespace nearmiss::source
