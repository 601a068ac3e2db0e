#include "fix/write/imports.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "fix/write/manifest.hpp"
#include "fix/write/operands.hpp"
#include "numeric/dtype_names.hpp"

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

std::span<const Binding> top_level(const File& file, std::string_view name) {
  return file.outline.bindings(&file.outline.scopes().front(), name);
}

bool is_used(const File& file, std::string_view name) {
  return std::ranges::any_of(file.outline.mentions(name, file.all()), [](const Span& mention) {
    return mention.previous().text() != "." && source::statement_of(mention);
  });
}

bool is_bound_anywhere(const File& file, std::string_view name) {
  return std::ranges::any_of(file.outline.scopes(), [&](const Scope& scope) {
    return scope.kind != source::ScopeKind::type && !file.outline.bindings(&scope, name).empty();
  });
}

/// The import statements at the top level, each without its line's end.
std::vector<Span> imports_of(const File& file) {
  std::vector<Span> imports;
  const Span all = file.all();
  for (size_t start = 0, end = 0; end < all.size(); ++end) {
    if (!all.has(end, source::TokenKind::line_end)) continue;
    const Span line = all.upto(end).from(std::exchange(start, end + 1));
    if (is_one_of(line[0], {"import", "from"}) && file.indent_at(line.offset()).empty())
      imports.push_back(line);
  }
  return imports;
}

std::vector<Span> items_of(const Span& statement) {
  const Span listed = statement.from(statement.find({"import"}) + 1);
  return (listed.is_group("(") ? listed.inside() : listed).split({","});
}

std::string module_in(const Span& statement) {
  return source::squeezed(statement.upto(statement.find({"import"})).from(1).text());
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

OrDeclined<std::string> python_name_of(Project& project, const Syntax& syntax,
                                       std::string_view name, const Span& place,
                                       const std::optional<Call>& like) {
  const Span qualifier = like ? like->qualifier() : Span{};
  // A method's sibling is a method of the same object.
  if (qualifier && (syntax.edits.home.empty() || last_name(qualifier).text() == "testing" ||
                    name_of_module(project, place, syntax.edits.home) == qualifier.text()))
    return fmt::format("{}.{}", qualifier.text(), name);
  const source::Bindings bindings = project.names.in_scope(place, name);
  const source::Bindings resolved =
      like ? project.names.in_scope(place, like->name.text()) : source::Bindings{};
  if (!bindings.empty() && bindings.front()->how == BindingKind::import) {
    const std::string module = source::squeezed(bindings.front()->value.text());
    const bool is_sibling =
        !resolved.empty() && module == source::squeezed(resolved.front()->value.text());
    if (module == syntax.edits.home || is_sibling) return std::string(name);
  }
  const bool is_movable = std::ranges::count(kMovable, name) > 0;
  if (is_movable && !qualifier && !is_bound_anywhere(*place.file, name) &&
      top_level(*place.file, "*").empty())
    return std::string(name);
  if (const std::string module = name_of_module(project, place, syntax.edits.home); !module.empty())
    return fmt::format("{}.{}", module, name);
  if (syntax.edits.home == "pytest" && !is_bound_anywhere(*place.file, "pytest"))
    return fmt::format("pytest.{}", name);
  return Declined{DeclineReason::missing_name, std::string(name)};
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

bool is_shadowed(const Span& place, std::string_view built_in) {
  const source::Outline& outline = place.file->outline;
  const auto is_numpy = [](const source::Binding& star) { return star.value.text() == "numpy"; };
  for (const Scope* scope = &source::scope_of(place); scope != nullptr; scope = scope->parent) {
    if (scope->kind != source::ScopeKind::type &&
        (!outline.bindings(scope, built_in).empty() ||
         std::ranges::any_of(outline.bindings(scope, "*"), is_numpy)))
      return true;
  }
  return false;
}

bool can_be_imported(const File& file, std::string_view name) {
  const auto is_rebound = [&](const Scope& scope) {
    return std::ranges::any_of(file.outline.bindings(&scope, name),
                               [](const Binding& it) { return it.how != BindingKind::import; });
  };
  return std::ranges::count(kMovable, name) > 0 && !name.starts_with("assert_") &&
         top_level(file, name).empty() && std::ranges::none_of(file.outline.scopes(), is_rebound);
}

std::string name_of_module(Project& project, const Span& place, std::string_view module) {
  for (const Span& statement : imports_of(*place.file)) {
    for (const Span& item : items_of(statement)) {
      const Span path = item.upto(item.find({"as"}));
      const std::string full = (statement[0] == "from" ? module_in(statement) + "." : "") +
                               source::squeezed(path.text());
      const std::string own = source::squeezed((path == item ? path : item.last_tree()).text());
      std::string_view rest = module;
      const source::Bindings there = project.names.in_scope(place, before(own, "."));
      const bool is_shadowed = there.empty() || there.front()->how != BindingKind::import;
      // numpy loads its `testing` by itself.
      if (!is_shadowed && consume(rest, full) && (rest.empty() || rest == ".testing"))
        return own + std::string(rest);
    }
  }
  return {};
}

std::string python_type(Project& project, const Span& place, Dtype dtype, Literals modules) {
  for (const std::string_view module : modules) {
    const std::string name = name_of_module(project, place, module);
    if (!name.empty() && (module != "numpy" || dtype != Dtype::bf16))
      return fmt::format("{}.{}", name, python_name(dtype));
  }
  return {};
}

OrDeclined<std::string> callable_name(Project& project, const Syntax& syntax, std::string_view name,
                                      const Span& place, const std::optional<Call>& like) {
  const File& file = *place.file;
  if (file.language == Language::python) return python_name_of(project, syntax, name, place, like);
  if (file.language == Language::cpp && like && like->qualifier())
    return fmt::format("{}::{}", like->qualifier().text(), name);
  const auto is_brought_in = [&](const Span& mention) {
    const bool is_import = source::statement_of(mention).mentions({"use", "using"});
    const Scope& scope = source::scope_of(mention);
    // A Rust module sees what its parent uses only if it says so.
    const bool is_seen = file.language == Language::cpp ||
                         scope.nearest(source::ScopeKind::module) ==
                             source::scope_of(place).nearest(source::ScopeKind::module);
    return is_import && scope.body.holds(place) && is_seen;
  };
  const auto opens_home = [&](const Span& mention) {
    return is_brought_in(mention) &&
           (mention.next().text() == ";" || mention.next().next().text() == "*");
  };
  if (syntax.edits.home.empty() ||
      std::ranges::any_of(file.outline.mentions(name, file.all()), is_brought_in) ||
      std::ranges::any_of(file.outline.mentions(after_last(syntax.edits.home, "::"), file.all()),
                          opens_home))
    return std::string(name);
  if (file.language == Language::rust) {
    const std::vector<std::string> manifests =
        project.checkout.texts_above(file.path, "Cargo.toml");
    if (manifests.empty() || !tests_can_use(manifests.front(), syntax.edits.home))
      return Declined{DeclineReason::missing_name, syntax.edits.home};
  }
  return fmt::format("{}::{}", syntax.edits.home, name);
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
    bool differs = std::erase_if(names, [&](const std::string& name) {
                     return std::ranges::count(unused, name) > 0;
                   }) > 0;
    if (module_in(statement) == kNumpyTesting) differs |= move_in_order(missing, names);
    if (differs) edits.push_back(relisting(statement, std::move(names)));
  }
  if (!missing.empty())
    edits.push_back(importing_on_a_new_line(
        after, fmt::format("from {} import {}", kNumpyTesting, join(missing, ", "))));
  return edits;
}

}  // namespace nearmiss::fix
