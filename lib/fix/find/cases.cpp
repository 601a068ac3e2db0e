#include "fix/find/cases.hpp"

#include <algorithm>

#include "fix/find/logged_case.hpp"
#include "source/fixtures.hpp"
#include "source/rows.hpp"
#include "source/type_names.hpp"

namespace nearmiss::fix {
namespace {

using source::ScopeKind;
using source::type_named;

/// The one float type that a class names, in its own name or in a binding of its body.
std::string type_of_class(const Scope& type) {
  std::set<std::string> types;
  for (size_t i = 0; i < type.body.size(); ++i) {
    const Span token = type.body.tree(i);
    const bool is_attribute =
        source::scope_of(token).owner() == &type || source::statement_of(token)[1] == ".";
    if (token.text() == "=" && is_attribute && !token.group())
      types.insert(type_named(
          source::statement_of(token).from(token.end - source::statement_of(token).begin)));
  }
  types = source::float_types_among(std::move(types));
  return types.size() == 1 ? *types.begin() : "";
}

/// The classes that a runner collects, and that have this very method.
std::vector<const Scope*> running_classes(Project& project, const Sites& sites) {
  const Scope& test = *sites.test;
  const Scope* own = test.nearest(ScopeKind::type);
  if (sites.type_of_self == nullptr || own == nullptr) return {nullptr};
  std::vector<const Scope*> classes;
  for (const Scope* heir : project.names.with_subclasses(*own)) {
    const Scope* method =
        defined_by(project.names.member(*heir, test.name.text()), ScopeKind::function);
    const bool inherits =
        method == &test || (method != nullptr && method->body.mentions({test.name.text()}));
    const bool is_collected =
        heir->name.text().starts_with("Test") ||
        std::ranges::any_of(project.names.lineage(*heir),
                            [](const Scope* it) { return contains(it->head.text(), "TestCase"); });
    if (heir == sites.type_of_self || (inherits && is_collected)) classes.push_back(heir);
  }
  return classes;
}

/// Adds the lists that give a test or a fixture its parameters.
void add_lists(Project& project, const Sites& sites, const Scope& user,
               std::set<const Scope*>& seen, std::set<Span>& lists) {
  if (!seen.insert(&user).second) return;
  if (const Span params = source::params_of(user)) lists.insert(params);
  for (const source::Binding& parameter : user.name.file->outline.parameters(&user)) {
    const std::string_view name = parameter.name.text();
    if (const std::optional<source::Column> column = source::column_of(*sites.test, name)) {
      lists.insert(column->rows);
    } else if (const Scope* fixture = fixture_for(project.names, user, name, sites.type_of_self)) {
      add_lists(project, sites, *fixture, seen, lists);
    }
  }
}

size_t count_lists(Project& project, const Sites& sites) {
  std::set<const Scope*> seen;
  std::set<Span> lists;
  if (sites.test->name.language() == Language::python)
    add_lists(project, sites, *sites.test, seen, lists);
  return lists.size();
}

bool has_parameters(const Scope& test, const TestCase& logged) {
  if (!logged.id.parameters.empty() || !logged.parameters.empty()) return true;
  if (test.name.language() == Language::python)
    return !logged.id.function.empty() && logged.id.function != test.name.text();
  if (test.name.language() == Language::rust)
    return !test.name.file->outline.parameters(&test).empty();
  const std::string_view macro = test.head[0];
  return macro.ends_with("_P") || contains_any(macro, {"TYPED_", "TEMPLATE"}) ||
         test.body.mentions({"GENERATE"});
}

}  // namespace

Cases cases_of(Project& project, const Sites& sites, const Site& site, const EditRequest& request) {
  Cases cases{selector_of(project, sites, site, request)};
  const Selector& selector = cases.selector;
  std::vector<std::string> types;
  types.reserve(selector.spellings.size());
  for (const auto& [type, spelling] : selector.spellings) types.push_back(type);
  if (types.empty() || selector.has_unknown_types) types.emplace_back();
  const std::vector<const Scope*> classes = running_classes(project, sites);
  for (const Scope* type_of_self : classes) {
    const bool has_own_type = classes.size() > 1 && selector.name.empty();
    for (const std::string& type : types)
      cases.variants.push_back({type_of_self, has_own_type ? type_of_class(*type_of_self) : type});
  }
  cases.lists = count_lists(project, sites);
  const bool is_generic = sites.test->name.language() == Language::rust && selector.may_hide_types;
  cases.has_several = classes.size() > 1 || is_generic || has_parameters(*sites.test, request.test);
  return cases;
}

source::Variant variant_of(const Cases& cases, const Sites& sites, const EditRequest& request) {
  if (cases.selector.name.empty())
    return *std::ranges::find(cases.variants, sites.type_of_self, &source::Variant::type_of_self);
  if (!cases.selector.type_in_helper.empty())
    return {sites.type_of_self, cases.selector.type_in_helper};
  const TestCase& logged = request.test;
  const bool is_python = sites.test->name.language() == Language::python;
  std::string type =
      is_python ? type_named(logged_argument(logged, cases.selector.name), Language::python)
                : type_named(logged_type(logged), Language::cpp);
  const std::set<std::string> in_id = types_in_id(logged.id.parameters);
  if (type.empty() && cases.selector.is_a_parameter && in_id.size() == 1) type = *in_id.begin();
  if (type.empty() && request.seen.dtype) type = name_of(*request.seen.dtype);
  return {sites.type_of_self, type};
}

bool may_have_passing_cases(const Cases& cases, const EditRequest& request) {
  if (!cases.has_several) return false;
  // Only pytest's verbose log names the cases that passed.
  const bool lists_cases =
      contains(request.test.test, "[") &&
      cases.variants.front().type_of_self == cases.variants.back().type_of_self &&
      request.other_cases.are_all_named;
  return !lists_cases || !passed_cases(request).empty();
}

}  // namespace nearmiss::fix
