#include "source/rows.hpp"

#include <algorithm>

#include "numeric/printed.hpp"
#include "source/expression.hpp"
#include "source/file.hpp"
#include "support/pattern.hpp"

namespace nearmiss::source {
namespace {

Span operand_for(const Call& call, std::string_view keyword, size_t position) {
  const Operand* operand = call.by_keyword(keyword);
  if (operand == nullptr) operand = call.by_position(position);
  return operand == nullptr ? Span{} : operand->value;
}

std::optional<Column> at_parameter(Column column, std::string_view parameter) {
  column.index =
      static_cast<size_t>(std::ranges::find(column.names, parameter) - column.names.begin());
  return column.index < column.names.size() ? std::optional(column) : std::nullopt;
}

/// absl's and PyTorch's decorators, whose cases are numbered and not named after their values.
std::optional<Column> numbered_column_in(const Call& call, const Scope& function,
                                         std::string_view parameter) {
  const std::string_view name = call.name.text();
  Column column{.rows = call.brackets, .ids = call.name};
  if (name == "dtypes") column.names = {"dtype"};
  if (const Operand* values = call.by_keyword(parameter);
      values != nullptr && name.ends_with("product"))
    return Column{{parameter}, 0, false, values->value, call.name};
  if (is_one_of(name, {"parameters", "named_parameters", "expand"})) {
    if (name == "named_parameters") column.names = {"testcase_name"};
    for (const Binding& each : function.name.file->outline.parameters(&function))
      column.names.push_back(each.name.text());
    std::erase(column.names, "self");
    column.has_tuples = column.names.size() > 1;
  }
  return at_parameter(std::move(column), parameter);
}

std::optional<Column> column_in(const Span& decorator, const Scope& function,
                                std::string_view parameter) {
  const std::optional<Call> call = as_call(decorator);
  // A fixture makes something else of an indirect value.
  if (!call || call->by_keyword("indirect") != nullptr) return std::nullopt;
  if (call->name.text() != "parametrize") return numbered_column_in(*call, function, parameter);

  const Span names = operand_for(*call, "argnames", 0);
  Column column{.rows = operand_for(*call, "argvalues", 1), .ids = operand_for(*call, "ids", 3)};
  if (const auto joined = as_string(names)) {
    for (const std::string_view name : split(*joined, ",")) column.names.push_back(trim(name));
    std::erase(column.names, "");
    column.has_tuples = column.names.size() > 1;
  } else {
    for (const Span& name : as_sequence(names).value_or(std::vector<Span>{}))
      column.names.push_back(as_string(name).value_or(""));
    column.has_tuples = true;
  }
  return at_parameter(std::move(column), parameter);
}

std::optional<Call> as_param(const Span& row) {
  std::optional<Call> call = as_call(row);
  return call && call->name.text() == "param" ? call : std::nullopt;
}

/// Whether `part` stands between the hyphens and brackets that join an id.
bool has_part(std::string_view id, std::string_view part) {
  for (size_t at = id.find(part, 1); at != kNotFound; at = id.find(part, at + 1)) {
    const std::string_view rest = id.substr(at + part.size());
    if (contains("[-", id.substr(at - 1, 1)) && starts_with_any(rest, {"]", "-"})) return true;
  }
  return false;
}

bool fits_argument(const Span& cell, std::string_view logged) {
  if (const auto number = as_number(cell)) return parse_number(logged).value_or(*number) == *number;
  if (const auto text = as_string(cell); text && !contains(*text, "\\"))
    return !logged.ends_with('\'') || logged.substr(1, logged.size() - 2) == *text;
  return !is_one_of(cell.text(), {"True", "False", "None"}) || cell.text() == logged;
}

/// pytest names a value that it cannot print after its parameter and its row: `matrix3`.
bool fits_number(std::string_view id, std::string_view name, size_t number) {
  for (size_t at = id.find(name); at != kNotFound; at = id.find(name, at + 1)) {
    std::string_view rest = id.substr(at + name.size());
    const std::string digits(consume_while(rest, is_digit));
    if (!digits.empty() && has_part(id, std::string(name) + digits))
      return parse_count(digits) == number;
  }
  return true;
}

}  // namespace

std::vector<Span> Column::cells_of(const Span& row) const {
  if (const std::optional<Call> param = as_param(row)) {
    std::vector<Span> cells;
    while (const Operand* operand = param->by_position(cells.size()))
      cells.push_back(operand->value);
    return cells;
  }
  if (const auto entries = has_tuples ? as_table(row) : std::nullopt) {
    std::vector<Span> cells(names.size());
    for (const auto& [key, value] : *entries) {
      const auto name = std::ranges::find(names, as_string(key).value_or(key.text()));
      if (name != names.end()) cells[static_cast<size_t>(name - names.begin())] = value;
    }
    return cells;
  }
  return has_tuples ? as_sequence(row).value_or(std::vector<Span>{}) : std::vector{row};
}

std::optional<std::string_view> Column::own_id(const Span& row, const Span& listed) {
  const std::optional<Call> param = as_param(row);
  const Span given = param ? operand_for(*param, "id", kNotFound) : Span{};
  return as_string(given ? given : listed);
}

std::string_view Column::word_in_id(const Span& cell) {
  const std::string_view word = as_string(cell).value_or(cell.text());
  // The numbers that Python prints as they are written.
  static const Pattern kPlain(
      R"(^(?:\d+|(?:[1-9]\d{0,6}\.(?:0|\d{0,7}[1-9])|0\.0{0,3}[1-9](?:\d{0,9}[1-9])?))$)");
  return (cell.is(TokenKind::string) ? is_identifier(word) : kPlain.occurs_in(word)) ? word : "";
}

bool Column::may_be(const Span& row, std::optional<size_t> number, const Span& listed_id,
                    const TestCase& test) const {
  const std::string& id = test.id.parameters;
  if (const auto text = own_id(row, listed_id); text && !id.empty()) return has_part(id, *text);

  const std::vector<Span> cells = cells_of(row);
  for (size_t i = 0; i < std::min(cells.size(), names.size()); ++i) {
    // A figure that differs from the log is to be found out, and not passed over.
    if (i == index && as_number(cells[i])) continue;
    const auto logged = std::ranges::find(test.arguments, names[i], &Argument::name);
    if (logged != test.arguments.end() && !fits_argument(cells[i], logged->value)) return false;
    if (ids || id.empty()) continue;
    const std::string_view word = word_in_id(cells[i]);
    if (!word.empty() ? !has_part(id, word) : number && !fits_number(id, names[i], *number))
      return false;
  }
  return true;
}

bool Column::shows_in_id(const Span& row) const {
  const std::optional<Call> param = as_param(row);
  return !ids && !(param && param->by_keyword("id") != nullptr);
}

std::optional<Column> column_of(const Scope& function, std::string_view parameter) {
  for (const Scope* scope = &function; scope != nullptr; scope = scope->parent) {
    for (const Span& decorator : scope->decorators) {
      if (std::optional<Column> column = column_in(decorator, function, parameter)) return column;
    }
  }
  return std::nullopt;
}

}  // namespace nearmiss::source
