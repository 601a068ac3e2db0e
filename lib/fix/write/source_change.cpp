#include "fix/write/source_change.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "fix/choose/condition.hpp"
#include "fix/choose/small_values.hpp"
#include "fix/write/figures.hpp"
#include "fix/write/local_names.hpp"
#include "fix/write/operands.hpp"
#include "fix/write/replacement.hpp"

namespace nearmiss::fix {
namespace {

/// Where a step of ten overshoots, the advice is an atol. That is followed only where the count of
/// digits stands in the call as a literal, and serves a single comparison.
bool may_drop_digits(const std::vector<Branch>& branches) {
  return branches.size() == 1 &&
         std::ranges::all_of(branches.front().candidates, [](const EditCandidate& candidate) {
           const TracedRequest& traced = *candidate.traced;
           const bool is_literal =
               !candidate.step().omitted.empty() || source::as_number(candidate.step().value);
           const bool repeats = traced.cases().has_several || is_in_a_loop(traced.site);
           return traced.knob == KnobKind::digits && !traced.tightens() &&
                  !traced.wanted->tolerance.digits && candidate.index == 0 && is_literal &&
                  !traced.is_by_name && !traced.site.level->caller && !repeats;
         });
}

/// Whether a conditional can stand in the expression's place without brackets.
bool stands_alone(const Span& value) {
  const std::string_view before = value.file->all()[value.begin - 1];
  const Span after = value.next();
  return is_one_of(before, {"=", "(", ",", ":", "else", "return"}) &&
         (!after || after.is(source::TokenKind::line_end) || after.text() == ",");
}

std::string joined_branches(const std::vector<Branch>& branches,
                            const std::vector<std::string>& values, const source::Step& step) {
  // Needs that differ can round to one figure.
  size_t last = values.size() - 1;
  while (last > 0 && values[last - 1] == values.back()) --last;
  if (last == 0) return values.back();
  const Language language = step.value.language();
  std::string text = values.back();
  for (size_t i = last; i-- > 0;)
    text = conditional(branches[i].condition, values[i], text, language);
  // A macro would take the comma of `is_same<T, float>` for its own.
  const bool is_bare = !step.omitted.empty() || stands_alone(step.value);
  return language != Language::cpp && is_bare ? text : "(" + text + ")";
}

OrDeclined<std::string> table_entries(Project& project, const std::vector<Branch>& branches,
                                      const std::vector<std::string>& values) {
  std::vector<std::string> entries;
  for (size_t i = 0; i < branches.size(); ++i) {
    const EditCandidate& candidate = branches[i].candidates.front();
    const std::optional<Dtype>& dtype = candidate.traced->dtype();
    const std::string key =
        dtype ? python_type(project, candidate.step().value, *dtype, {"numpy", "jax.numpy"}) : "";
    if (key.empty()) return Declined{DeclineReason::missing_name, "jax.numpy"};
    entries.push_back(key + ": " + values[i]);
  }
  return join(entries, ", ");
}

/// JAX's table by dtype, or the entry that one lacks.
OrDeclined<std::string> as_a_table(Project& project, const std::vector<Branch>& branches,
                                   const std::vector<std::string>& values,
                                   const std::string& condition) {
  OrDeclined<std::string> entries = table_entries(project, branches, values);
  const bool is_an_entry = branches.front().candidates.front().traced->way.trail.lacks_entry;
  if (is_an_entry && !condition.empty()) return Declined{DeclineReason::takes_no_condition};
  if (!entries || is_an_entry) return entries;
  const std::string table = "{" + *entries + "}";
  return condition.empty() ? table : conditional(condition, table, "None", Language::python);
}

bool stays(const Branch& branch) {
  return std::ranges::all_of(branch.candidates, [](const EditCandidate& it) {
    return it.traced->tightens() && !it.traced->asks_for_an_edit() && !it.traced->is_companion;
  });
}

OrDeclined<SourceChange> with_figures(Project& project, std::vector<Branch> branches,
                                      const std::string& condition) {
  const EditCandidate first = branches.front().candidates.front();
  const source::Step& step = first.step();
  const bool is_a_table = !step.omitted.empty() &&
                          (takes_a_table(*first.traced->to) || first.traced->way.trail.lacks_entry);
  if (!condition.empty() && !is_a_table) {
    for (Branch& branch : branches)
      branch.condition = both_of(condition, branch.condition, step.value.language());
    if (!branches.back().candidates.empty()) branches.emplace_back();
  }
  SourceChange change{.place = step.value, .is_relative = true};
  std::vector<std::string> values;
  for (const Branch& branch : branches) {
    const OrDeclined<NewFigure> figure =
        stays(branch) ? NewFigure{unchanged_figure(first)} : figure_for(project, branch);
    if (!figure) return figure.error();
    if (figure->text.empty()) return Declined{DeclineReason::several_types};
    values.push_back(figure->text);
    change.factors.push_back(figure->factor);
    change.is_relative = change.is_relative && (branch.candidates.empty() || figure->is_relative);
  }
  std::string text = joined_branches(branches, values, step);
  if (step.omitted.empty()) {
    change.description = one_line(fmt::format("{} → {}", step.value.text(), text));
    change.edits = {replacing(step.value, std::move(text))};
    return change;
  }
  if (is_a_table) {
    const OrDeclined<std::string> table = as_a_table(project, branches, values, condition);
    if (!table) return table.error();
    text = *table;
  }
  text = replace_all(step.omitted, "$value", text);
  change.description = "adds " + text;
  if (text.starts_with('.')) {
    change.edits = {chaining(step.value, text)};
  } else {
    change.appended = {std::move(text)};
  }
  return change;
}

}  // namespace

OrDeclined<SourceChange> change_for(Project& project, std::vector<Branch> branches,
                                    const std::string& condition) {
  const EditCandidates& candidates = branches.front().candidates;
  const TracedRequest& traced = *candidates.front().traced;
  if (traced.method == EditKind::setter && !condition.empty())
    return Declined{DeclineReason::takes_no_condition};
  if (traced.method == EditKind::setter) return with_setters(candidates);
  if (traced.method == EditKind::replacement)
    return with_replacement(project, candidates, condition);
  if (condition.empty() && may_drop_digits(branches)) {
    if (OrDeclined<SourceChange> change = with_replacement(project, candidates, "")) return change;
  }
  return with_figures(project, std::move(branches), condition);
}

}  // namespace nearmiss::fix
