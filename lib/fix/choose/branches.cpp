#include "fix/choose/branches.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "fix/choose/condition.hpp"
#include "fix/choose/set_apart.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

using source::Variant;

/// Candidates share a value unless a selector parts their types, or one would get far more than it
/// needs because another is of a coarser type.
std::vector<EditCandidates> grouped(const EditCandidates& candidates) {
  constexpr double kTolerableExcess = 10;
  const auto [least, most] = std::ranges::minmax(
      candidates, {}, [](const EditCandidate& it) { return it.traced->target; });
  const bool are_alike =
      most.traced->tightens() || most.traced->target <= kTolerableExcess * least.traced->target;
  // Coarse types first, as authors write them.
  std::map<std::pair<double, std::string>, EditCandidates> groups;
  for (const EditCandidate& candidate : candidates) {
    const TracedRequest& traced = *candidate.traced;
    // When tightening, if the dtype's variable is not in scope here, all dtypes share the loosest
    // value that any needs.
    const bool is_in_reach =
        !traced.tightens() || traced.cases().selector.scope.holds(candidate.step().value);
    const bool has_selector =
        (!traced.cases().selector.name.empty() && is_in_reach) || takes_a_table(*traced.from);
    const std::string& type = traced.variant.element_type;
    const double step = has_selector && !type.empty()
                            ? epsilon(from_name<Dtype>(type).value_or(Dtype::f64))
                            : traced.epsilon();
    groups[{has_selector || !are_alike ? -step : 0, has_selector ? type : ""}].push_back(candidate);
  }
  std::vector<EditCandidates> all;
  for (auto& [key, group] : groups) {
    const auto widest = [](const EditCandidates& some) {
      return std::ranges::max(some, {}, [](const EditCandidate& it) { return it.traced->target; })
          .traced->target;
    };
    if (all.empty() || widest(all.back()) != widest(group) ||
        takes_a_table(*group.front().traced->from))
      all.emplace_back();
    move_to_end(all.back(), group);
  }
  return all;
}

std::string membership(std::string_view subject, std::string_view sign,
                       const std::vector<std::string>& names) {
  if (names.size() == 1) return fmt::format("{} {} {}", subject, sign, names.front());
  return fmt::format("{} in ({})", subject, join(names, ", "));
}

// Each of the next two is empty if one of the types or classes cannot be named in the file.

std::string test_for_types(const Cases& cases, const std::vector<std::string>& types,
                           Language language) {
  std::vector<std::string> names;
  for (const std::string& type : types) {
    const auto spelling = cases.selector.spellings.find(type);
    if (spelling == cases.selector.spellings.end() || spelling->second.empty()) return {};
    names.push_back(
        language == Language::python
            ? spelling->second
            : fmt::format("std::is_same<{}, {}>::value", cases.selector.name, spelling->second));
  }
  return language == Language::python ? membership(cases.selector.name, "==", names)
                                      : join(names, " || ");
}

std::string test_for_classes(const std::vector<const Scope*>& classes, const source::File& file) {
  if (has_item(classes, nullptr)) return {};
  const bool can_name_them = std::ranges::all_of(classes, [&](const Scope* type) {
    return type->name.file == &file && type->parent->parent == nullptr;
  });
  std::vector<std::string> names;
  names.reserve(classes.size());
  for (const Scope* type : classes)
    names.push_back(fmt::format("{0}{1}{0}", can_name_them ? "" : "\"", type->name.text()));
  return can_name_them ? membership("type(self)", "is", names)
                       : membership("type(self).__name__", "==", names);
}

/// The test that holds for these variants and for none of the others; empty if there is none.
std::string test_for(const std::set<Variant>& own, const std::set<Variant>& others,
                     const EditCandidate& candidate) {
  const Cases& cases = candidate.traced->cases();
  std::vector<std::string> types;
  std::vector<const Scope*> classes;
  for (const Variant& variant : own) {
    types.push_back(variant.element_type);
    classes.push_back(variant.type_of_self);
  }
  sort_and_drop_repeats(types);
  sort_and_drop_repeats(classes);
  std::ranges::sort(classes, {},
                    [](const Scope* type) { return type == nullptr ? 0 : type->head.begin; });
  bool by_type = false;
  bool by_class = false;
  for (const Variant& other : others) {
    const bool has_other_type =
        !cases.selector.name.empty() && !std::ranges::binary_search(types, other.element_type);
    if (!has_other_type && has_item(classes, other.type_of_self)) return {};
    (has_other_type ? by_type : by_class) = true;
  }
  const Span& place = candidate.step().value;
  std::vector<std::string> tests;
  if (by_class) tests.push_back(test_for_classes(classes, *place.file));
  if (by_type)
    tests.push_back(
        cases.selector.scope.holds(place) ? test_for_types(cases, types, place.language()) : "");
  const bool knows_self = !by_class || candidate.traced->test().body.holds(place);
  return knows_self && !has_item(tests, "") ? join(tests, " and ") : "";
}

std::set<Variant> variants_of(const EditCandidates& candidates) {
  std::set<Variant> variants;
  for (const EditCandidate& candidate : candidates) variants.insert(candidate.traced->variant);
  return variants;
}

}  // namespace

std::set<Variant> CaseSplitter::unasking_variants_of(const EditCandidates& candidates) {
  std::map<std::pair<Span, Span>, EditCandidates> by_site;
  for (const EditCandidate& candidate : candidates)
    by_site[{candidate.traced->site.anchor(), candidate.traced->site.in_test}].push_back(candidate);
  std::set<Variant> unasking;
  for (const auto& [site, alike] : by_site) {
    const std::set<Variant> asking = variants_of(alike);
    const TracedRequest& traced = *alike.front().traced;
    for (const Variant& variant : traced.cases().variants) {
      // A type that another test gives the helper gets to nothing outside the helper.
      const bool is_kept_out = !traced.cases().selector.type_in_helper.empty() &&
                               variant.element_type != traced.variant.element_type &&
                               !alike.front().step().level->caller;
      if (asking.contains(variant) || is_kept_out) continue;
      const auto [known, is_new] =
          reached_.try_emplace({site.first, site.second, traced.knob, variant});
      for (const source::EvaluatedTrail& way :
           is_new ? ways_for(project_, traced, variant) : std::vector<source::EvaluatedTrail>{}) {
        for (const source::Step& step : way.trail.steps)
          known->second.emplace(step.value, step.omitted);
      }
      if (known->second.contains({alike.front().step().value, alike.front().step().omitted}))
        unasking.insert(variant);
    }
  }
  return unasking;
}

OrDeclined<std::vector<Branch>> CaseSplitter::branches_for(const EditCandidates& candidates) {
  const TracedRequest& first = *candidates.front().traced;
  if (first.method == EditKind::setter) return std::vector<Branch>{{"", candidates}};
  const bool is_by_type_already =
      takes_a_table(*first.to) && !candidates.front().step().omitted.empty();
  std::vector<EditCandidates> groups = grouped(candidates);
  std::vector<Branch> branches;
  if (is_by_type_already) {
    for (EditCandidates& group : groups) branches.push_back({"", std::move(group)});
    return branches;
  }
  const auto is_of_that_type = [&](const EditCandidate& candidate) {
    return candidate.traced->dtype() == first.dtype();
  };
  const bool is_told_apart = is_one_type_ && std::ranges::all_of(candidates, is_of_that_type);
  std::set<Variant> unasking = unasking_variants_of(candidates);
  // The test has no variable for the dtype, but `--when` already selects it.
  if (is_told_apart && first.cases().selector.name.empty()) {
    std::erase_if(unasking, [&](const Variant& other) {
      return other.type_of_self == first.variant.type_of_self;
    });
  }
  if (first.method == EditKind::replacement) {
    const auto has_passing_cases = [](const EditCandidate& candidate) {
      return may_have_passing_cases(candidate.traced->cases(), *candidate.traced->request) &&
             !is_in_a_branch(candidate.traced->site.in_test);
    };
    if (!unasking.empty() || (!is_told_apart && std::ranges::any_of(candidates, has_passing_cases)))
      return Declined{DeclineReason::exact_cases};
    if (groups.size() > 1) return Declined{DeclineReason::several_types};
  }
  if (!is_told_apart && !first.tightens() && std::ranges::any_of(candidates, may_serve_other_types))
    return Declined{DeclineReason::several_types};

  const auto is_another_test = [&](const EditCandidate& candidate) {
    const Span& scope = candidate.traced->cases().selector.scope;
    return &candidate.traced->test() != &first.test() &&
           !(scope && scope == first.cases().selector.scope);
  };
  const bool has_one_test = std::ranges::none_of(candidates, is_another_test);
  for (size_t i = 0; i < groups.size(); ++i) {
    std::set<Variant> others = unasking;
    for (size_t later = i + 1; later < groups.size(); ++later)
      others.merge(variants_of(groups[later]));
    const std::string condition = others.empty() || !has_one_test
                                      ? ""
                                      : test_for(variants_of(groups[i]), others, groups[i].front());
    if (!others.empty() && condition.empty()) return Declined{DeclineReason::several_types};
    branches.push_back({condition, std::move(groups[i])});
  }
  if (!unasking.empty()) branches.emplace_back();
  return branches;
}

}  // namespace nearmiss::fix
