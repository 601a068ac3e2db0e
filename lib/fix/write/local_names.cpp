#include "fix/write/local_names.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "fix/write/imports.hpp"
#include "fix/write/manifest.hpp"
#include "numeric/dtype_names.hpp"
#include "source/python_imports.hpp"

namespace nearmiss::fix {
namespace {

using source::BindingKind;
using source::File;

/// What a Python file calls a module that it imports: `np` for "numpy". Empty if it has no name.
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
  if (!qualifier && is_imported_on_use(*place.file, name)) return std::string(name);
  if (const std::string module = name_of_module(project, place, syntax.edits.home); !module.empty())
    return fmt::format("{}.{}", module, name);
  if (syntax.edits.home == "pytest" && !is_bound_anywhere(*place.file, "pytest"))
    return fmt::format("pytest.{}", name);
  return Declined{DeclineReason::missing_name, std::string(name)};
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

}  // namespace nearmiss::fix
