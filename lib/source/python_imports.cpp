#include "source/python_imports.hpp"

#include <algorithm>
#include <utility>

#include "source/expression.hpp"

namespace nearmiss::source {

std::span<const Binding> top_level(const File& file, std::string_view name) {
  return file.outline.bindings(&file.outline.scopes().front(), name);
}

bool is_bound_anywhere(const File& file, std::string_view name) {
  return std::ranges::any_of(file.outline.scopes(), [&](const Scope& scope) {
    return scope.kind != ScopeKind::type && !file.outline.bindings(&scope, name).empty();
  });
}

std::vector<Span> imports_of(const File& file) {
  std::vector<Span> imports;
  const Span all = file.all();
  for (size_t start = 0, end = 0; end < all.size(); ++end) {
    if (!all.has(end, TokenKind::line_end)) continue;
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
  return squeezed(statement.upto(statement.find({"import"})).from(1).text());
}

}  // namespace nearmiss::source
