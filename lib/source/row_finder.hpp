#pragma once

#include <map>
#include <string>
#include <vector>

#include "source/rows.hpp"

namespace nearmiss::source {

/// Finds the rows of a long `parametrize` that a case may be of, without a look at each.
class RowFinder {
 public:
  RowFinder(const Column& column, std::vector<Span> rows, bool is_numbered);

  std::vector<Span> rows_for(const TestCase& test) const;

 private:
  /// The rows by what one of their cells must show in a log. Under "" are those that need not.
  using Marks = std::map<std::string, std::vector<size_t>, std::less<>>;

  std::vector<size_t> candidates(const TestCase& test) const;

  Column column_;
  std::vector<Span> rows_;
  std::vector<Span> ids_;  ///< One for each row; empty where none is listed.
  bool is_numbered_;
  std::vector<Marks> in_id_;
  std::vector<Marks> in_arguments_;
};

}  // namespace nearmiss::source
