#pragma once

#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "assertions/message.hpp"
#include "assertions/syntax.hpp"
#include "model/comparison.hpp"

namespace nearmiss {

/// The message is another family's, or none's.
struct Unrecognised {};
/// The message is this family's, but about shapes, types or counts.
struct NotNumeric {};
using Reading = std::variant<Unrecognised, NotNumeric, Comparison>;

/// The assertions of one library: how to read their messages and how to spell their tolerances.
struct Family {
  std::function<Reading(const Message&)> read;
  std::vector<Syntax> syntaxes;
};

/// The table of families.
class Families {
 public:
  /// A project's own families are asked before the built-in ones.
  explicit Families(std::vector<Family> own = {});

  /// The reading of the first family that recognises the message.
  Reading read(const Message& message) const;

  /// The syntax with this id, or the general one if a saved report names one that is not here.
  const Syntax& syntax(std::string_view id) const;

 private:
  std::vector<Family> families_;
};

}  // namespace nearmiss
