#include "fix/choose/edit_records.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "fix/choose/siblings.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

void remark_on_reach(const ChosenEdit& chosen, std::vector<std::string>& remarks) {
  std::vector<std::string> tests;
  tests.reserve(chosen.other_tests.size());
  for (const Scope* test : chosen.other_tests) tests.push_back(title_of(*test));
  sort_and_drop_repeats(tests);
  if (!tests.empty()) remarks.push_back("also loosens " + join(tests, ", "));
  if (chosen.loosens_other_cases)
    remarks.emplace_back("loosens every dtype and class that uses it");
  if (chosen.other_uses.may_have_unseen_uses)
    remarks.emplace_back("other files or names may use it too");
  if (const size_t count = chosen.other_uses.in_same_helper.size(); count > 0)
    remarks.push_back("the helper checks " + counted(count, "other value") + " against it");
  std::vector<std::string> lines;
  lines.reserve(chosen.other_uses.later.size());
  for (const Span& use : chosen.other_uses.later) lines.push_back(std::to_string(use.line()));
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  if (!lines.empty())
    remarks.push_back(fmt::format("also used on line{} {}, which did not run",
                                  lines.size() > 1 ? "s" : "", join(lines, ", ")));
}

void remark_on(const ChosenEdit& chosen, const EditCandidate& candidate,
               std::vector<std::string>& remarks) {
  const auto add = [&](std::string remark) {
    if (!has_item(remarks, remark)) remarks.push_back(std::move(remark));
  };
  if (candidate.step().is_in_id) add("changes the test's id");
  for (const std::string& remark : candidate.traced->wanted->remarks) add(remark);
  const std::vector<std::string>& needing = candidate.traced->request->other_cases.needing_jobs;
  if (!chosen.loosens_other_jobs || !candidate.traced->passes_in_another_job()) return;
  add(needing.empty() ? "also loosens another job, which passes"
                      : "loosens every platform, and only " + join(needing, ", ") + " needs it");
}

/// The cases of one assertion ask for the same figure, so their own errors break the tie.
using Need = std::tuple<double, double, double>;

Need need_of(const TracedRequest& traced) {
  const Measurement& measured = traced.request->seen.measured;
  return {traced.target / traced.wanted->headroom, measured.over.value_or(0),
          measured.absolute.value_or(0)};
}

EditEffect effect_of(const TracedRequest& traced, const ChosenEdit& chosen, double factor) {
  EditEffect effect{.function = traced.request->function,
                    .knob = traced.knob,
                    .before = traced.comparison().tolerance,
                    .factor = factor,
                    .is_constant = traced.is_verified || traced.way.trail.is_left_out()};
  if (!traced.cases().selector.name.empty() || traced.method == EditKind::setter)
    effect.only_for = traced.dtype();
  for (const StatementId& id : statements_of(traced.assertion->sites)) effect.assertions.insert(id);
  for (const Span& use : chosen.other_uses.later) effect.assertions.insert(id_of(use));
  for (const Span& use : chosen.other_uses.others) effect.assertions.insert(id_of(use));
  return effect;
}

}  // namespace

std::vector<Edit> edits_in_statement(const Span& statement,
                                     const std::vector<const ChosenEdit*>& all_chosen) {
  std::vector<Edit> edits;
  for (const ChosenEdit* chosen : all_chosen) {
    Edit edit{.statement = id_of(statement),
              .line = chosen->change.place.line(),
              .old_statement = std::string(statement.text()),
              .description = chosen->change.description};
    edit.sibling_key = sibling_key_of(*chosen);
    if (!edit.sibling_key.empty()) edit.new_text = chosen->change.edits.front().replacement;
    std::set<uint64_t> tests;
    Need greatest_need;
    std::set<std::tuple<const Assertion*, double, double>> recorded;
    for (size_t i = 0; i < chosen->branches.size(); ++i) {
      const double factor = chosen->change.factors[i];
      for (const EditCandidate& candidate : chosen->branches[i].candidates) {
        const TracedRequest& traced = *candidate.traced;
        if (!traced.asks_for_an_edit()) continue;
        edit.factor = tests.empty() ? factor : std::max(edit.factor, factor);
        edit.stand_in_factor = std::max(edit.stand_in_factor, traced.wanted->times_looser);
        if (const Need need = need_of(traced); need > greatest_need) {
          greatest_need = need;
          edit.evidence = traced.request->evidence;
        }
        tests.insert(traced.request->identity);
        edit.changes_id = edit.changes_id || candidate.step().is_in_id;
        remark_on(*chosen, candidate, edit.remarks);
        if (recorded.emplace(traced.assertion.get(), traced.current, factor).second)
          edit.effects.push_back(effect_of(traced, *chosen, factor));
      }
    }
    edit.tests = tests.size();
    // All that a tighter figure reaches has asked for it, or allows it.
    if (edit.factor >= 1) remark_on_reach(*chosen, edit.remarks);
    if (edit.tests > 0) edits.push_back(std::move(edit));
  }
  return edits;
}

}  // namespace nearmiss::fix
