#include "fix/write/imports.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "fix/write/operands.hpp"
#include "source/python_imports.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

using source::Binding;
using source::BindingKind;
using source::File;

constexpr std::string_view kNumpyTesting = "numpy.testing";
/// The names that an edit, or taking one back, can add to a Python file or remove from it.
constexpr auto kMovable = std::to_array<std::string_view>(
    {"os", "platform", "sys", "pytest", "assert_allclose", "assert_almost_equal",
     "assert_approx_equal", "assert_array_almost_equal", "assert_array_equal", "assert_equal"});

bool is_used(const File& file, std::string_view name) {
  return std::ranges::any_of(file.outline.mentions(name, file.all()), [](const Span& mention) {
    return mention.previous().text() != "." && source::statement_of(mention);
  });
}

size_t start_of_next_line(const Span& span) {
  const File& file = *span.file;
  return span.last_line() < file.line_starts.size() ? file.line_starts[span.last_line()]
                                                    : file.text.size();
}

/// A new line goes after the leading imports of other projects, and before the project's own.
TextEdit importing_on_a_new_line(const File& file, const std::string& line) {
  const std::string ending(file.line_ending());
  const bool is_standard = is_one_of(line, {"import os", "import platform", "import sys"});
  const auto is_early = [&](const Span& statement) {
    const std::string module =
        statement[0] == "from" ? module_in(statement) : std::string(statement[1]);
    if (is_standard)
      return module == "__future__" ||
             (is_one_of(module, {"functools", "itertools", "math", "os"}) &&
              statement.text() < line);
    return module == "__future__" || module.starts_with("numpy") ||
           (statement[0] == "import" && module < "pytest");
  };
  Span last;
  const std::vector<Span> imports = imports_of(file);
  for (const Span& statement : imports) {
    if (last && statement.begin != last.end + 1) break;
    if (is_early(statement) && (line.starts_with("from") || statement[0] == "import" || !last))
      last = statement;
    if (!last) break;
  }
  if (last) return {start_of_next_line(last), 0, line + ending};
  if (!imports.empty()) return {imports.front().offset(), 0, line + ending};
  const Span all = file.all();
  const bool has_docstring =
      all.has(0, source::TokenKind::string) && all.has(1, source::TokenKind::line_end);
  const Span first = all.from(has_docstring ? 2 : 0);
  return {
      first.offset(), 0,
      line + ending + ending + (is_one_of(first[0], {"def", "class", "@", "async"}) ? ending : "")};
}

/// The statement with other items, laid out as it was.
TextEdit relisting(const Span& statement, std::vector<std::string> names) {
  const std::vector<Span> items = items_of(statement);
  const File& file = *statement.file;
  if (names.empty())
    return {statement.offset(), start_of_next_line(statement) - statement.offset(), ""};
  const bool has_own_lines = std::ranges::all_of(items, source::starts_line);
  const std::string own_line =
      fmt::format(",{}{}", file.line_ending(), file.indent_at(items.back().offset()));
  std::string text = names.front();
  for (size_t i = 1; i < names.size(); ++i) {
    const auto old = std::ranges::find(items, names[i], &Span::text);
    text +=
        (has_own_lines || (old != items.end() && old != items.begin() && source::starts_line(*old))
             ? own_line
             : ", ") +
        names[i];
  }
  return replacing(items.front().through(items.back()), text);
}

std::vector<TextEdit> including_cmath(const File& before, const File& after) {
  const auto uses = [](const File& file) {
    return file.outline.mentions("fmin", file.all()).size();
  };
  if (uses(after) <= uses(before) || contains(after.text, "<cmath>")) return {};
  // Among the standard headers at the top, and never under an `#if`.
  size_t offset = 0;
  bool is_among_them = false;
  for (const Span& include : after.outline.mentions("include", after.all())) {
    const bool is_standard = contains(include.text(), "<") && !contains(include.text(), ".");
    if (offset > 0 && (include.previous()[0].starts_with("#if") || (is_among_them && !is_standard)))
      break;
    is_among_them = is_standard;
    const bool is_later = is_standard && nearmiss::after(include.text(), "<") > "cmath";
    offset = is_later ? after.start_of_line(include.offset()) : start_of_next_line(include);
    if (is_later) break;
  }
  return {{offset, 0, fmt::format("#include <cmath>{}", after.line_ending())}};
}

/// Returns whether there were any.
bool move_in_order(std::vector<std::string>& added, std::vector<std::string>& names) {
  const bool has_any = !added.empty();
  for (; !added.empty(); added.pop_back()) {
    const auto comes_later = [&](const std::string& name) { return name > added.back(); };
    names.insert(std::ranges::find_if(names, comes_later), added.back());
  }
  return has_any;
}

/// It would be lost, and often says that the name is kept for other files.
bool has_a_comment(const File& source, const Span& statement) {
  return contains(
      source.text.substr(statement.offset(), start_of_next_line(statement) - statement.offset()),
      "#");
}

}  // namespace

bool is_imported_on_use(const File& file, std::string_view assertion) {
  return has_item(kMovable, assertion) && !is_bound_anywhere(file, assertion) &&
         top_level(file, "*").empty();
}

bool can_be_imported(const File& file, std::string_view name) {
  const auto is_rebound = [&](const Scope& scope) {
    return std::ranges::any_of(file.outline.bindings(&scope, name),
                               [](const Binding& it) { return it.how != BindingKind::import; });
  };
  return has_item(kMovable, name) && !name.starts_with("assert_") &&
         top_level(file, name).empty() && std::ranges::none_of(file.outline.scopes(), is_rebound);
}

std::vector<TextEdit> mend_imports(const File& before, const File& after) {
  if (after.language == Language::cpp) return including_cmath(before, after);
  if (after.language != Language::python) return {};
  std::vector<std::string> missing;
  std::vector<std::string> unused;
  for (const std::string_view name : kMovable) {
    const auto uses = [&](const File& file) {
      return std::ranges::count_if(file.outline.mentions(name, file.all()),
                                   [](const Span& it) { return it.previous().text() != "."; });
    };
    if (can_be_imported(after, name) && uses(after) > uses(before)) {
      missing.emplace_back(name);
      continue;
    }
    const bool is_needed = is_used(after, name);
    if (is_needed == is_used(before, name)) continue;
    if (!is_needed) unused.emplace_back(name);
    if (is_needed && !is_bound_anywhere(after, name)) missing.emplace_back(name);
  }
  std::vector<TextEdit> edits;
  for (const std::string_view name : kMovable) {
    if (can_be_imported(after, name) && std::erase(missing, name) > 0)
      edits.push_back(importing_on_a_new_line(after, fmt::format("import {}", name)));
  }
  if (unused.empty() && missing.empty()) return edits;
  for (const Span& statement : imports_of(after)) {
    std::vector<std::string> names;
    for (const Span& item : items_of(statement)) names.emplace_back(item.text());
    if (names.empty() || has_a_comment(after, statement)) continue;
    bool differs =
        std::erase_if(names, [&](const std::string& name) { return has_item(unused, name); }) > 0;
    if (module_in(statement) == kNumpyTesting) differs |= move_in_order(missing, names);
    if (differs) edits.push_back(relisting(statement, std::move(names)));
  }
  if (!missing.empty())
    edits.push_back(importing_on_a_new_line(
        after, fmt::format("from {} import {}", kNumpyTesting, join(missing, ", "))));
  return edits;
}

}  // namespace nearmiss::fix
