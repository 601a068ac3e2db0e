#include "report/culprits.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "report/reasons.hpp"
#include "summary/counts.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

struct BlameWords {
  std::string_view of_one;
  std::string_view of_many;
  std::string_view next_step;
};

/// In the order of `Blame`.
const BlameWords& words_for(Blame blame) {
  static constexpr auto kWords = std::to_array<BlameWords>(
      {{"fails through the change", "fail through the change", ""},
       {"fails alike on the base", "fail alike on the base", "This change is not the cause."},
       {"passes and fails by chance", "pass and fail by chance",
        "It is flaky, so no line is blamed."},
       {"passes here", "pass here", ""},
       {"did not run here", "did not run here", "Give a command that runs this test."},
       {"cannot be run on the base", "cannot be run on the base",
        "Give a --base that builds and runs."},
       {"may run code from outside the scratch copy", "may run code from outside the scratch copy",
        "Make the build a part of the command."},
       {"is not yet explained", "are not yet explained", "Raise --budget."},
       {"has no culprit that could be found", "have no culprit that could be found", ""}});
  return kWords.at(static_cast<size_t>(blame));
}

/// "`a.py:1`, `b.py:2` and 3 more"
std::string listed(std::span<const ChangedLines> places) {
  constexpr size_t kNamed = 3;
  constexpr size_t kLongestPlace = 80;
  std::vector<std::string> names;
  for (const ChangedLines& lines : places.first(std::min(places.size(), kNamed)))
    names.push_back(backticked(shorten_front(spell_lines(lines), kLongestPlace)));
  if (places.size() > kNamed) names.push_back(fmt::format("{} more", places.size() - kNamed));
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : join(names, ", ") + " and " + last;
}

std::vector<ChangedLines> places_but(const Finding& finding, const Culprit* left_out) {
  std::vector<ChangedLines> places;
  for (const Culprit& culprit : finding.facts.culprits()) {
    if (left_out == nullptr || culprit.key() != left_out->key())
      places.push_back(culprit.places.front());
  }
  return places;
}

/// The row's culprit as each of its tests has it.
std::vector<const Culprit*> as_each_test_has_it(const Row& row) {
  std::vector<const Culprit*> all;
  for (const Finding* finding : row.findings) {
    for (const Culprit& culprit : finding->facts.culprits()) {
      if (culprit.key() == row.culprit->key()) all.push_back(&culprit);
    }
  }
  return all;
}

bool is_a_new_test(const Finding* finding) {
  const std::optional<Experiment>& experiment = finding->facts.failure->experiment;
  return experiment && experiment->is_a_new_test;
}

}  // namespace

std::string spell_lines(const ChangedLines& lines) {
  return fmt::format("{}:{}{}", lines.file, lines.line,
                     lines.end_line > lines.line ? fmt::format("-{}", lines.end_line) : "");
}

std::string effect_of_culprit(const Row& row) {
  const size_t count = count_tests(row.findings);
  const std::string tests =
      counted(count, std::ranges::all_of(row.findings, is_a_new_test) ? "new test" : "test");
  const std::string_view their = count == 1 ? "its" : "their";
  if (row.culprit->places.front().is_in_a_test) return "an edit to the test itself, fails " + tests;
  const std::vector<const Culprit*> all = as_each_test_has_it(row);
  if (std::ranges::all_of(all, &Culprit::only_moves)) return "adds to the error of " + tests;
  const auto is_within_noise = [](const Finding* it) {
    return it->judgement().rule() == Rule::within_noise;
  };
  if (row.verdict == Verdict::rounding) {
    return std::ranges::all_of(row.findings, is_within_noise)
               ? fmt::format("moves {} within {} noise", tests, their)
               : fmt::format("moves {} by no more than rounding", tests);
  }
  const std::optional<double> most = std::ranges::max(all, {}, &Culprit::times_noise)->times_noise;
  // Less would read as a contradiction beside a verdict that rests on a sign of a bug.
  constexpr double kTelling = 4;
  if (!(most > kTelling)) return "breaks " + tests;
  return fmt::format("breaks {}, by {}{} times {} rounding noise", tests,
                     count == 1 ? "" : "up to ", format_brief(most.value_or(0)), their);
}

std::string explanation_of_culprit(const Row& row) {
  constexpr size_t kLongestMessage = 180;
  const Finding& worst = row.worst();
  const std::vector<ChangedLines>& places = row.culprit->places;
  std::vector<std::string> remarks;
  if (places.size() > 1)
    remarks.push_back("These lines act together with " + listed(std::span(places).subspan(1)) +
                      ".");
  if (!row.culprit->commit.empty())
    remarks.push_back("From commit " + backticked(row.culprit->commit.substr(0, 7)) + ".");
  if (worst.facts.culprits().size() > 1)
    remarks.emplace_back("The failure below has other culprits too.");
  Judgement judgement = worst.judgement();
  // Where it is a bug all the same, what the record lacks is of no interest.
  std::erase_if(judgement.reasons, [&](const Reason& it) {
    return row.verdict == Verdict::suspect &&
           (it.rule == Rule::noise_not_measured || it.rule == Rule::not_in_record);
  });
  const bool shows_the_message =
      row.verdict == Verdict::not_numeric && !worst.facts.failure->message.empty();
  remarks.push_back(
      shows_the_message
          ? backticked(shorten(before(worst.facts.failure->message, "\n\n"), kLongestMessage))
          : join(word_reasons(judgement), " "));
  if (row.verdict == Verdict::rounding && places.front().is_in_a_test)
    remarks.emplace_back("The edit asks for more than the code gives, so undoing it will do too.");
  const auto has_advice = [](const Finding* it) { return it->suggestion() != nullptr; };
  if (row.verdict == Verdict::rounding && std::ranges::all_of(row.findings, has_advice))
    remarks.emplace_back("For the patch, save this report as JSON and give it to `nearmiss fix`.");
  return join(remarks, " ");
}

std::string next_step_after_experiments(const Finding& finding) {
  const std::optional<Experiment>& experiment = finding.facts.failure->experiment;
  if (!experiment || finding.judgement().verdict == Verdict::rounding) return {};
  if (experiment->blame != Blame::change)
    return std::string(words_for(experiment->blame).next_step);
  const std::vector<ChangedLines> places = places_but(finding, nullptr);
  return places.empty() ? "" : "Look at " + listed(places) + ".";
}

std::string tag_of_experiment(const Finding& finding, const Row* row) {
  const std::optional<Experiment>& experiment = finding.facts.failure->experiment;
  if (!experiment) return {};
  if (experiment->blame != Blame::change)
    return std::string(
        row != nullptr && row->shares_its_blame ? "" : words_for(experiment->blame).of_one);
  const Culprit* shown = row == nullptr ? nullptr : row->culprit;
  const std::vector<ChangedLines> others = places_but(finding, shown);
  if (others.empty()) return {};
  return (shown == nullptr ? "through " : "also through ") + listed(others);
}

std::string tag_of_experiments(const Row& row) {
  const BlameWords& words =
      words_for(row.worst().facts.failure->experiment.value_or(Experiment{}).blame);
  return std::string(count_tests(row.findings) == 1 ? words.of_one : words.of_many);
}

std::string summary_of_experiments(const Report& report) {
  std::set<CulpritKey> culprits;
  std::map<Blame, std::vector<const Finding*>> by_blame;
  for (const Finding& finding : report.findings) {
    if (finding.facts.failure->experiment)
      by_blame[finding.facts.failure->experiment->blame].push_back(&finding);
    for (const Culprit& culprit : finding.facts.culprits()) culprits.insert(culprit.key());
  }
  std::vector<std::string> sentences;
  for (const auto& [blame, findings] : by_blame) {
    const size_t count = count_tests(findings);
    if (blame == Blame::change) {
      sentences.push_back(fmt::format(
          "{} behind {}.",
          culprits.size() == 1 ? "1 change is" : fmt::format("{} changes are", culprits.size()),
          counted(count, "failure")));
    } else {
      const BlameWords& words = words_for(blame);
      sentences.push_back(
          fmt::format("{} {}.", counted(count, "test"), count == 1 ? words.of_one : words.of_many));
    }
  }
  return join(sentences, " ");
}

}  // namespace nearmiss
