#include "evidence/arguments.hpp"

#include <algorithm>

#include "numeric/dtype_names.hpp"
#include "secrets/masker.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// `<class 'numpy.int32'>`, `torch.float16` or `'f4'`, by which `fix` tells a test's cases apart.
bool is_a_type(std::string_view value) {
  static const Pattern kType(
      R"(^(?:<class '[\w.]+'>|[\w.]*dtype\('[^']+'\)|(?:torch|paddle|tf|jnp)\.\w+|'[<=]?(?:[fdFD]|[fciu]\d+|u?int\d*)')$)");
  return (value.starts_with('\'') && dtype_named(before(value.substr(1), "'"))) ||
         kType.occurs_in(value);
}

/// Whether it may be one of the test's parameters, by which its row in the source is found.
bool may_be_a_parameter(const Argument& argument, std::string_view id) {
  if (id.empty()) return false;
  std::string_view value = argument.value;
  if (secrets::is_like_a_number(value) || is_one_of(value, {"True", "False", "None"})) return true;
  if (consume(value, "'")) return consume_suffix(value, "'") && contains(id, value);
  // pytest spells a value that has no simple text as its name and an index: `shape0`.
  const size_t at = id.find(argument.name);
  const bool is_a_literal = value.find_first_of("'\"<") == kNotFound;
  return contains(id, value) || (at != kNotFound && is_a_literal);
}

/// Of a tensor, only its device and its dtype.
std::string attributes_in(std::string_view value) {
  static const Pattern kAttribute(
      R"(\bdevice=[^,)]*|\bdtype ?[=:] ?(?:<class |<type |<dtype: |dtype\()?'?[\w.]+)");
  std::vector<std::string> attributes;
  if (contains_any(value, {"device=", "dtype"})) {
    for (const Match& match : kAttribute.find_all(value)) attributes.emplace_back(match[0]);
  }
  return attributes.empty() ? "" : std::string(kCutMark) + join(attributes, ", ");
}

bool is_used_whole(const Argument& argument, std::string_view id) {
  const bool counts_terms =
      is_all_digits(argument.value) && has_item(kNamesOfTerms, lower(argument.name));
  return counts_terms || argument.name == "device" || may_name_a_dtype(argument) ||
         names_an_op(argument) || may_be_a_parameter(argument, id) || is_a_type(argument.value);
}

}  // namespace

bool may_name_a_dtype(const Argument& argument) {
  return contains(argument.name, "type") || is_one_of(argument.name, {"dt", "precision"});
}

bool names_an_op(const Argument& argument) {
  return is_one_of(argument.name, {"op", "op_name", "opname", "func", "fn", "function", "ufunc"});
}

std::string_view device_of(const Argument& argument) {
  return before(argument.name == "device" ? argument.value : after(argument.value, "device="), ",");
}

std::vector<std::string> drop_unused_arguments(Failure& failure) {
  std::vector<std::string> found;
  for (Argument& argument : failure.arguments) {
    // Only text can be a secret, and most arguments are numbers and tensors.
    if (argument.value.find_first_of("'\"") != kNotFound) {
      std::vector<std::string> own = secrets::values_in(argument.name + " = " + argument.value);
      move_to_end(found, own);
    }
    if (!is_used_whole(argument, failure.id.parameters))
      argument.value = attributes_in(argument.value);
  }
  std::erase_if(failure.arguments, [](const Argument& it) { return it.value.empty(); });
  return found;
}

}  // namespace nearmiss
