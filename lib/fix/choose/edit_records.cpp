#include "fix/choose/edit_records.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "fix/choose/siblings.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

void remark_on_reach(const ChosenEdit& choice, std::vector<std::string>& remarks) {
  std::vector<std::string> tests;
  tests.reserve(choice.other_tests.size());
  for (const Scope* test : choice.other_tests) tests.push_back(title_of(*test));
  sort_and_drop_repeats(tests);
  if (!tests.empty()) remarks.push_back("also loosens " + join(tests, ", "));
  if (choice.loosens_other_cases)
    remarks.emplace_back("loosens every dtype and class that uses it");
  if (choice.other_uses.is_open) remarks.emplace_back("other files or names may use it too");
  if (const size_t count = choice.other_uses.beside.size(); count > 0)
    remarks.push_back("the helper checks " + counted(count, "other value") + " against it");
  std::vector<std::string> lines;
  lines.reserve(choice.other_uses.later.size());
  for (const Span& use : choice.other_uses.later) lines.push_back(std::to_string(use.line()));
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  if (!lines.empty())
    remarks.push_back(fmt::format("also used on line{} {}, which did not run",
                                  lines.size() > 1 ? "s" : "", join(lines, ", ")));
}

void remark_on(const ChosenEdit& choice, const EditCandidate& candidate,
               std::vector<std::string>& remarks) {
  const auto add = [&](std::string remark) {
    if (std::ranges::count(remarks, remark) == 0) remarks.push_back(std::move(remark));
  };
  if (candidate.step().is_in_id) add("changes the test's id");
  for (const std::string& remark : candidate.traced->wanted->remarks) add(remark);
  const std::vector<std::string>& needing = candidate.traced->request->other_cases.needing_jobs;
  if (!choice.loosens_other_jobs || !candidate.traced->passes_in_another_job()) return;
  add(needing.empty() ? "also loosens another job, which passes"
                      : "loosens every platform, and only " + join(needing, ", ") + " needs it");
}

Loosening loosening_of(const TracedRequest& traced, const ChosenEdit& choice, double factor) {
  Loosening loosening{.function = traced.request->function,
                      .knob = traced.knob,
                      .before = traced.comparison().tolerance,
                      .factor = factor,
                      .is_constant = traced.is_verified || traced.way.trail.is_left_out()};
  if (!traced.cases().selector.empty() || traced.method == Method::setter)
    loosening.only_for = traced.dtype();
  for (const StatementId& id : statements_of(traced.assertion->sites))
    loosening.assertions.insert(id);
  for (const Span& use : choice.other_uses.later) loosening.assertions.insert(id_of(use));
  for (const Span& use : choice.other_uses.others) loosening.assertions.insert(id_of(use));
  return loosening;
}

}  // namespace

std::vector<Edit> record_of(const Span& statement, const std::vector<const ChosenEdit*>& choices) {
  std::vector<Edit> edits;
  for (const ChosenEdit* choice : choices) {
    Edit edit{.statement = id_of(statement),
              .line = choice->change.place.line(),
              .old_statement = std::string(statement.text()),
              .description = choice->change.description};
    edit.sibling_key = sibling_key_of(*choice);
    if (!edit.sibling_key.empty()) edit.new_text = choice->change.edits.front().replacement;
    std::set<uint64_t> tests;
    std::set<std::tuple<const Assertion*, double, double>> recorded;
    for (size_t i = 0; i < choice->branches.size(); ++i) {
      const double factor = choice->change.factors[i];
      for (const EditCandidate& candidate : choice->branches[i].candidates) {
        const TracedRequest& traced = *candidate.traced;
        if (traced.is_companion) continue;
        edit.factor = tests.empty() ? factor : std::max(edit.factor, factor);
        tests.insert(traced.request->identity);
        edit.changes_id = edit.changes_id || candidate.step().is_in_id;
        remark_on(*choice, candidate, edit.remarks);
        if (recorded.emplace(traced.assertion.get(), traced.current, factor).second)
          edit.loosenings.push_back(loosening_of(traced, *choice, factor));
      }
    }
    edit.tests = tests.size();
    remark_on_reach(*choice, edit.remarks);
    if (edit.tests > 0) edits.push_back(std::move(edit));
  }
  return edits;
}

}  // namespace nearmiss::fix
