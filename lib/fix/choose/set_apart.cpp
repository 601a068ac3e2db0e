#include "fix/choose/set_apart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fix/choose/condition.hpp"
#include "source/type_names.hpp"
#include "verdict/limits.hpp"

namespace nearmiss::fix {
namespace {

using source::ScopeKind;
using source::Step;

/// The scopes of this kind around a statement, within its function.
std::vector<const Scope*> scopes_around(const Span& statement, ScopeKind kind) {
  std::vector<const Scope*> found;
  for (const Scope* scope = statement ? &source::scope_of(statement) : nullptr;
       scope != nullptr && scope != scope->owner(); scope = scope->parent) {
    if (scope->kind == kind) found.push_back(scope);
  }
  return found;
}

/// The steps from the assertion to the candidate's, without that.
std::span<const Step> steps_before(const EditCandidate& candidate) {
  return std::span(candidate.traced->way.trail.steps).first(candidate.index);
}

/// The branches of `if`s that hold the test's statement, or an assignment on the way.
std::vector<const Scope*> branches_on_the_way(const EditCandidate& candidate) {
  std::vector<const Scope*> all = scopes_around(candidate.traced->site.in_test, ScopeKind::branch);
  for (const Step& step : std::span(candidate.traced->way.trail.steps).first(candidate.index + 1)) {
    if (step.binding == nullptr || step.binding->scope->kind != ScopeKind::branch) continue;
    const std::vector<const Scope*> own = scopes_around(step.binding->name, ScopeKind::branch);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

bool holds_several(const Span& value) {
  return source::as_table(value) || value.is_group("[") || value.is_group("(") ||
         source::as_sequence(value);
}

bool is_about_a_type(const Span& code) {
  return asks_for_a_type(code.text()) || asks_for_a_type(source::local_value_of(code).text());
}

/// Whether a finer type than the failing one is known to go the same way.
template <class GoesThere>
bool lets_a_finer_type_in(const TracedRequest& traced, const GoesThere& goes_there) {
  return std::ranges::any_of(std::array{Dtype::f64, Dtype::f32}, [&](Dtype finer) {
    return epsilon(finer) < traced.epsilon() &&
           goes_there(source::Variant{traced.variant.type_of_self, std::string(name_of(finer))});
  });
}

bool is_set_apart_by_a_condition(const EditCandidate& candidate) {
  const TracedRequest& traced = *candidate.traced;
  for (const Scope* own : branches_on_the_way(candidate)) {
    bool asks = false;
    for (const Scope* branch = own; branch != nullptr; branch = branch->alternative)
      asks = asks || is_about_a_type(branch->condition);
    const auto goes_there = [&](const source::Variant& it) { return holds_for(*own, it) == true; };
    if (asks && !lets_a_finer_type_in(traced, goes_there)) return true;
  }
  for (size_t i = 0; i < candidate.index; ++i) {
    const auto choice = source::as_conditional(traced.way.trail.steps[i].value);
    if (!choice || !is_about_a_type(choice->condition)) continue;
    const bool is_then = choice->then.holds(traced.way.trail.steps[i + 1].value);
    const auto goes_there = [&](const source::Variant& it) {
      return holds_for(choice->condition, it) == is_then;
    };
    if (!lets_a_finer_type_in(traced, goes_there)) return true;
  }
  return false;
}

/// Around the assertion, and around each call on the way to it.
size_t loops_around(const Site& site) {
  size_t loops = site.level->caller ? scopes_around(site.anchor(), ScopeKind::loop).size() : 0;
  for (const source::Level* level = site.level.get(); level->caller; level = level->caller.get()) {
    if (level->call && level->caller->caller)
      loops += scopes_around(level->call->name, ScopeKind::loop).size();
  }
  return loops + scopes_around(site.in_test, ScopeKind::loop).size();
}

/// Whether the cases come from one list, so that no two of them share a row of it.
bool has_one_list_of_cases(const TracedRequest& traced) {
  // In C++ and Rust, a template or a macro has made the cases, and counts as a list.
  const bool is_python = traced.test().name.language() == Language::python;
  return traced.cases().lists + loops_around(traced.site) + (is_python ? 0 : 1) <= 1;
}

/// `LIMITS[x.dtype]`, `LIMITS.get(dtype)`.
bool is_a_lookup_by_type(const Span& value) {
  const Span key = value.last_tree();
  return (key.is_group("[") || key.is_group("(")) &&
         (is_about_a_type(key.inside()) || key.mentions({"itemsize"}));
}

/// Whether the case looks a table up by an argument that no other row of its list has.
bool has_a_key_of_its_own(const TracedRequest& traced) {
  const Span& key = traced.way.trail.key_of_the_case;
  const Span list = key ? source::statement_of(key) : Span{};
  size_t count = 0;
  for (size_t i = 0; i < list.size(); ++i) count += list[i] == key.text() ? 1 : 0;
  return count == 1;
}

/// Whether the place is in a row or an entry that is for one dtype, or for one case alone.
bool is_set_apart_by_a_row(const EditCandidate& candidate) {
  bool is_by_type = false;
  // Rows come through a test's parameter or its loop. A tuple that is assigned is none.
  bool is_by_case = false;
  for (const Step& step : steps_before(candidate)) {
    const source::Binding* name = step.binding;
    is_by_case = is_by_case || (name != nullptr && name->how != source::BindingKind::value &&
                                name->scope->owner() == &candidate.traced->test());
    if (!holds_several(step.value)) {
      is_by_type = is_by_type || is_a_lookup_by_type(step.value);
      continue;
    }
    const std::set<std::string> types = source::types_in(step.value);
    const bool is_a_table = source::as_table(step.value).has_value();
    // Outside it are a name that other rows may use, and the default of `get`.
    if (!step.value.holds(candidate.step().value)) {
      if (is_a_table && types.contains("f64")) return true;
    } else if (is_by_type || !types.empty() ||
               ((is_a_table ? has_a_key_of_its_own(*candidate.traced) : is_by_case) &&
                has_one_list_of_cases(*candidate.traced))) {
      return true;
    }
  }
  return false;
}

/// Whether the case's error is that of a coarser type than its selector has, so that another
/// parameter is the one that decides.
bool has_the_wrong_selector(const TracedRequest& traced) {
  const std::optional<Dtype> selected = from_name<Dtype>(traced.variant.element_type);
  return traced.cases().selector.has_a_rival && traced.is_a_large_step() &&
         epsilon(selected.value_or(Dtype::f64)) < traced.epsilon();
}

}  // namespace

bool is_in_a_branch(const Span& statement) {
  return !scopes_around(statement, ScopeKind::branch).empty();
}

bool is_for_some_cases(const EditCandidate& candidate) {
  return !branches_on_the_way(candidate).empty() ||
         std::ranges::any_of(steps_before(candidate), [](const Step& step) {
           return source::as_conditional(step.value) || holds_several(step.value);
         });
}

bool may_serve_other_types(const EditCandidate& candidate) {
  const TracedRequest& traced = *candidate.traced;
  const Cases& cases = traced.cases();
  if (takes_a_table(*traced.from) || is_set_apart_by_a_condition(candidate) ||
      is_set_apart_by_a_row(candidate))
    return false;
  if (!cases.selector.name.empty())
    return has_the_wrong_selector(traced) && may_have_passing_cases(cases, *traced.request);
  const bool is_python = traced.test().name.language() == Language::python;
  // A tolerance that rounding in this type misses by so much was written for a finer one.
  const double over = traced.measured().over.value_or(0);
  const bool is_for_finer =
      is_python && traced.epsilon() > epsilon(Dtype::f64) && std::isfinite(over) && over > kFarOver;
  const bool has_own_class =
      cases.variants.size() > 1 && traced.request->test.id.parameters.empty();
  return (cases.selector.may_hide_types || is_for_finer) &&
         ((is_python && loops_around(traced.site) > 0) ||
          (!has_own_class && may_have_passing_cases(cases, *traced.request)));
}

}  // namespace nearmiss::fix
