#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/test_case.hpp"
#include "source/outline.hpp"

namespace nearmiss::source {

/// One parameter's column in `pytest.mark.parametrize` or one of its kin.
struct Column {
  std::vector<std::string_view> names;
  size_t index = 0;
  bool has_tuples = false;  ///< With one name, a row is the value itself.
  Span rows;
  Span ids;

  /// The values of one row; empty if it is not written out.
  std::vector<Span> cells_of(const Span& row) const;
  /// Whether the log's id and arguments allow that this row, the `number`th, is the failing one.
  bool may_be(const Span& row, std::optional<size_t> number, const Span& listed_id,
              const TestCase& test) const;
  /// The id that a row gives itself, or else the one that is listed for it.
  static std::optional<std::string_view> own_id(const Span& row, const Span& listed);
  /// The part of an id that a cell is sure to become; empty if pytest prints it another way.
  static std::string_view word_in_id(const Span& cell);
  /// Whether pytest makes the row's id from its values.
  bool shows_in_id(const Span& row) const;
};

/// The column that a decorator of the function or of its class gives a parameter.
std::optional<Column> column_of(const Scope& function, std::string_view parameter);

}  // namespace nearmiss::source
