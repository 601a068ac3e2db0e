#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/span.hpp"

/// The shapes of expressions. Each function looks at the top of one span, and no deeper.
namespace nearmiss::source {

struct Operand {
  Span whole;
  std::string_view keyword;  ///< Empty if it is given by position.
  Span value;
  size_t stars = 0;  ///< Of `*args` and `**kwargs`.
};

struct Call {
  Span callee;  ///< The name with all that qualifies it: `np.testing.assert_allclose`.
  Span name;
  Span brackets;
  std::vector<Operand> operands;

  Span whole() const { return callee.through(brackets); }
  /// What the name is looked up in: `np.testing`. Empty for a bare name.
  Span qualifier() const;
  const Operand* by_keyword(std::string_view keyword) const;
  /// An unpacked operand is taken for the two values that are compared.
  const Operand* by_position(size_t position) const;
};

/// The call of a function, a method or a macro that these brackets belong to.
std::optional<Call> call_with(const Span& brackets);
/// The call that is the whole span.
std::optional<Call> as_call(const Span& span);
/// Every call at any depth, those outside brackets first.
std::vector<Call> calls_in(const Span& span);

/// A conditional expression. A further `else if` stands in `otherwise`.
struct Conditional {
  Span condition;
  Span then;
  Span otherwise;
};
std::optional<Conditional> as_conditional(const Span& span);

struct Binary {
  Span left;
  Span sign;  ///< `not in` and `is not` have two tokens.
  Span right;
};
std::optional<Binary> as_comparison(const Span& span);
/// Split at the sign that binds least: `+` or `-`, then `*` or `/`, then `**`.
std::optional<Binary> as_arithmetic(const Span& span);

/// The span without the brackets, casts and references that leave its value as it is.
Span unwrapped(Span span);

/// The elements of a tuple, list, set or array; nothing if the span is none of these.
std::optional<std::vector<Span>> as_sequence(const Span& span);

struct Entry {
  Span key;  ///< Empty for `**other`.
  Span value;
};
/// The entries of `{key: value}` or of `dict(key=value)`.
std::optional<std::vector<Entry>> as_table(const Span& span);

std::optional<double> as_number(const Span& span);
/// A string literal's content, as written.
std::optional<std::string_view> as_string(const Span& span);
/// Whether it is a name, or names joined by `.` or `::`.
bool is_path(const Span& span);
/// The name that ends a path, before any template arguments.
Span last_name(const Span& span);

/// The text without its white space, for comparing code with a log's echo of it.
std::string squeezed(std::string_view code);

}  // namespace nearmiss::source
