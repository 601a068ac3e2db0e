#include "fix_description.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "fix/messages.hpp"
#include "report/gfm.hpp"
#include "report/reasons.hpp"
#include "report/safe_text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

std::string why_unadvised(const Finding& finding) {
  constexpr size_t kLongestMessage = 120;
  if (finding.assessments.empty() && !finding.facts.failure->message.empty())
    return backticked(shorten(finding.facts.failure->message, kLongestMessage));
  // The reason for a verdict comes first, and that for giving no advice last.
  const std::vector<std::string> reasons = word_reasons(finding.judgement());
  return finding.judgement().verdict == Verdict::suspect ? reasons.front() : reasons.back();
}

/// In the order of the report.
std::vector<RedFunction> by_function(const std::vector<const Finding*>& findings) {
  std::vector<std::vector<const Finding*>> all_cases;
  std::map<uint64_t, size_t> places;
  for (const Finding* finding : findings) {
    const auto [place, is_new] = places.try_emplace(finding->facts.function, all_cases.size());
    if (is_new) all_cases.emplace_back();
    all_cases[place->second].push_back(finding);
  }
  std::vector<RedFunction> functions;
  functions.reserve(all_cases.size());
  for (const std::vector<const Finding*>& cases : all_cases) {
    const Finding& telling = **std::ranges::min_element(
        cases, {}, [](const Finding* it) { return it->judgement().is_taken_over(); });
    functions.push_back({telling.facts.failure->test, cases.size(), why_unadvised(telling)});
  }
  return functions;
}

/// GitHub takes 65,536 characters for a description, and an item seldom has 400.
constexpr size_t kMostEditsListed = 100;
constexpr size_t kMostRedListed = 15;

std::string edit_item(const fix::Edit& edit) {
  const std::string factor = fix::factor_of(edit);
  std::string item = fmt::format(
      "{}: {} ({}{})", gfm::code_span(fmt::format("{}:{}", edit.statement.path, edit.line)),
      gfm::code_span(edit.description), factor.empty() ? "" : "**" + factor + "**, ",
      counted(edit.tests, "test"));
  item += "<br>" + gfm::sentence(edit.evidence);
  if (!edit.remarks.empty()) item += " Note: " + gfm::mixed(join(edit.remarks, "; ")) + ".";
  return item;
}

/// One line may have a piece of advice for each dtype.
std::vector<fix::DeclinedEdit> one_for_each_place(
    const std::vector<fix::DeclinedEdit>& declined_edits) {
  std::vector<fix::DeclinedEdit> places;
  std::map<std::pair<fix::DeclineReason, std::string_view>, size_t> known;
  for (const fix::DeclinedEdit& declined : declined_edits) {
    const auto [place, is_new] =
        known.try_emplace({declined.why.reason, declined.place}, places.size());
    if (is_new) places.push_back(declined);
    if (!is_new) places[place->second].tests += declined.tests;
  }
  return places;
}

std::string leftover_item(const fix::DeclinedEdit& declined) {
  return fmt::format("{} ({}): {}.", gfm::code_span(declined.place),
                     counted(declined.tests, "test"),
                     gfm::sentence(fix::words_for(declined.why.reason).reason));
}

std::string red_item(const RedFunction& function) {
  return fmt::format("{}{}: {}",
                     function.test.empty() ? "An unnamed test" : gfm::code_span(function.test),
                     function.cases > 1 ? " and " + counted(function.cases - 1, "other case") : "",
                     gfm::sentence(function.reason));
}

}  // namespace

std::vector<RedGroup> what_stays_red(const Report& report) {
  std::map<std::string_view, std::vector<const Finding*>> by_reason;
  for (const Finding& finding : report.findings) {
    const Verdict verdict = finding.judgement().verdict;
    if (finding.suggestion() != nullptr || finding.facts.failure->flaky || finding.is_repeat)
      continue;
    const bool is_numeric = verdict <= Verdict::rounding;
    by_reason[verdict == Verdict::suspect ? "left red as a likely bug"
              : is_numeric                ? "with no tolerance to give"
                                          : "with no numeric failure in the log"]
        .push_back(&finding);
  }
  std::vector<RedGroup> groups;
  groups.reserve(by_reason.size());
  for (const auto& [why, findings] : by_reason)
    groups.push_back({why, findings.size(), by_function(findings)});
  return groups;
}

std::string describe_pull_request(const Report& report, const std::vector<fix::Edit>& edits,
                                  const std::vector<fix::DeclinedEdit>& declined_edits) {
  std::string text = "No tolerance is changed.\n";
  if (!edits.empty()) {
    std::vector<fix::Edit> loosest_first = edits;
    std::ranges::stable_sort(loosest_first, std::greater{}, &fix::Edit::shown_factor);
    text = fmt::format("### Loosen {}\n\n{}", counted(edits.size(), "tolerance"),
                       gfm::bullet_list(loosest_first, kMostEditsListed, edit_item));
  }
  std::string red;
  for (const RedGroup& group : what_stays_red(report)) {
    red += fmt::format("\n{} {}:\n\n{}", counted(group.tests, "test"), group.why,
                       gfm::bullet_list(group.functions, kMostRedListed, red_item));
  }
  if (const std::vector<fix::DeclinedEdit> places = one_for_each_place(declined_edits);
      !places.empty()) {
    red += fmt::format("\n{} not edited:\n\n{}", counted(places.size(), "assertion"),
                       gfm::bullet_list(places, kMostRedListed, leftover_item));
  }
  if (!red.empty()) text += "\n### What stays red\n" + red;
  for (const std::string& warning : report.warnings)
    text += "\nWarning: " + gfm::mixed(warning) + "\n";
  if (!edits.empty() && !report.caveats.empty())
    text += "\n<sub>" + gfm::sentence(join(report.caveats, " ")) + "</sub>\n";
  return without_commands(text);
}

}  // namespace nearmiss
