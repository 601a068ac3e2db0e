#include "source/row_finder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "numeric/printed.hpp"
#include "source/expression.hpp"
#include "support/lists.hpp"

namespace nearmiss::source {
namespace {

std::string mark_of(std::optional<double> number) {
  return number ? fmt::format("{}", *number + 0.0) : "";
}

std::vector<std::string> parts_of_id(std::string_view id) {
  std::vector<std::string> parts{""};
  while (!id.empty()) {
    const size_t end = std::min(id.find_first_of("[]-"), id.size());
    parts.emplace_back(id.substr(0, end));
    id.remove_prefix(std::min(end + 1, id.size()));
  }
  sort_and_drop_repeats(parts);
  return parts;
}

}  // namespace

RowFinder::RowFinder(const Column& column, std::vector<Span> rows, bool is_numbered)
    : column_(column),
      rows_(std::move(rows)),
      ids_(as_sequence(is_numbered ? column.ids : Span{}).value_or(std::vector<Span>{})),
      is_numbered_(is_numbered),
      in_id_(column.names.size()),
      in_arguments_(column.names.size()) {
  ids_.resize(rows_.size());
  for (size_t number = 0; number < rows_.size(); ++number) {
    const std::optional<std::string_view> own_id = Column::own_id(rows_[number], ids_[number]);
    std::vector<Span> cells = column.cells_of(rows_[number]);
    cells.resize(column.names.size());
    for (size_t i = 0; i < cells.size(); ++i) {
      const bool is_compared = !own_id && (i != column.index || !as_number(cells[i]));
      std::string word;
      if (own_id)
        word = std::ranges::max(parts_of_id(*own_id), {}, [](const std::string& part) {
          return std::pair(std::ranges::count_if(part, is_digit), part.size());
        });
      if (is_compared && !column.ids) word = Column::word_in_id(cells[i]);
      in_id_[i][word].push_back(number);
      in_arguments_[i][is_compared ? mark_of(as_number(cells[i])) : ""].push_back(number);
    }
  }
}

std::vector<Span> RowFinder::rows_for(const TestCase& test) const {
  std::vector<Span> found;
  for (const size_t i : candidates(test)) {
    if (column_.may_be(rows_[i], is_numbered_ ? std::optional(i) : std::nullopt, ids_[i], test))
      found.push_back(rows_[i]);
  }
  return found;
}

/// By the cell that tells most rows apart.
std::vector<size_t> RowFinder::candidates(const TestCase& test) const {
  std::vector<const std::vector<size_t>*> fewest;
  size_t least = rows_.size() + 1;
  const auto consider = [&](const Marks& marks, const std::vector<std::string>& shown) {
    std::vector<const std::vector<size_t>*> lists;
    size_t count = 0;
    for (const std::string& mark : shown) {
      const auto found = marks.find(mark);
      if (found != marks.end()) count += lists.emplace_back(&found->second)->size();
    }
    if (count < least) fewest = std::move(lists);
    least = std::min(least, count);
  };
  const std::vector<std::string> parts = parts_of_id(test.id.parameters);
  for (size_t i = 0; i < column_.names.size(); ++i) {
    if (!test.id.parameters.empty()) consider(in_id_[i], parts);
    // pytest names a value that it cannot print after its parameter and its row.
    for (std::string_view part :
         is_numbered_ && !column_.ids ? parts : std::vector<std::string>{}) {
      const auto number = consume(part, column_.names[i]) ? parse_count(part) : std::nullopt;
      if (number && *number < rows_.size() && in_id_[i].size() == 1) return {*number};
    }
    const auto logged = std::ranges::find(test.arguments, column_.names[i], &Argument::name);
    if (logged == test.arguments.end()) continue;
    if (const auto number = parse_number(logged->value))
      consider(in_arguments_[i], {"", mark_of(number)});
  }
  std::vector<size_t> numbers;
  for (size_t i = 0; least > rows_.size() && i < rows_.size(); ++i) numbers.push_back(i);
  for (const std::vector<size_t>* list : fewest)
    numbers.insert(numbers.end(), list->begin(), list->end());
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace nearmiss::source
