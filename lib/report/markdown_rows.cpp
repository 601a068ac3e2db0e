#include "report/markdown_rows.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "report/gfm.hpp"
#include "report/row_wording.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr size_t kMostTests = 20;
constexpr size_t kMostAdvice = 10;

std::string test_item(const Finding* finding, const Row& row) {
  const Failure& failure = *finding->facts.failure;
  const std::string tags = tags_of(*finding, &row);
  std::string item = (failure.test.empty() ? "An unnamed test" : gfm::code_span(failure.test)) +
                     (failure.suite.empty() ? "" : " in " + gfm::code_span(failure.suite)) +
                     (tags.empty() ? "" : " (" + gfm::sentence(tags) + ")");
  const std::vector<std::string> subtests = describe_subtests(*finding);
  for (const std::string& subtest :
       std::span(subtests).first(std::min(subtests.size(), kMostAdvice)))
    item += "<br>" + gfm::sentence(subtest);
  if (subtests.size() > kMostAdvice)
    item += fmt::format("<br>and {} more subtests", subtests.size() - kMostAdvice);
  return item;
}

std::string linked(std::string_view text, const Frame* frame, const Linker& link) {
  const std::string url = frame == nullptr || !link ? "" : link(*frame);
  return url.empty() ? gfm::code_span(text) : fmt::format("[{}]({})", gfm::code_span(text), url);
}

std::string function_of(const Finding& finding) {
  return std::string(before(short_name_of(*finding.facts.failure), "["));
}

/// The test's function, and its line if that is its own. The fold has the names in full.
std::string test_and_place(const Finding& finding, const Frame* location, std::string_view joint,
                           const Linker& link) {
  std::string name = gfm::code_span(function_of(finding));
  if (!finding.has_own_line() || location == nullptr) return name;
  const std::string place = linked(file_name(spell_location(location)), location, link);
  return name.empty() ? place : fmt::format("{}{}{}", name, joint, place);
}

std::string suggested_for(const Finding& finding, const Assessment& assessment) {
  const std::optional<Suggestion>& suggestion = assessment.suggestion;
  if (!suggestion) return "none. " + gfm::sentence(word_reasons(assessment.judgement).back());
  std::string text = suggestion->change_is_code ? gfm::code_span(suggestion->change)
                                                : gfm::figure(knob_change_of(assessment).suggested);
  if (suggestion->guarantee == Guarantee::lower_bound) text = "at least " + text;
  if (!finding.facts.fails_on().empty())
    text += " on " + gfm::code_span(join(finding.facts.fails_on(), ", ")) + " only";
  return text;
}

std::string linked_culprit(const Row& row, const Linker& link) {
  const ChangedLines& lines = row.culprit->places.front();
  const Frame place{lines.file, lines.line};
  return linked(title_of(row), &place, link);
}

std::string fenced_diff_of(const Culprit& culprit) {
  const std::string& diff = culprit.places.front().diff;
  return diff.empty() ? "" : gfm::fenced(diff, "diff");
}

std::string culprit_in_a_list(const Row& row, Detail detail, const Linker& link) {
  std::string text =
      fmt::format("- {}: {}", linked_culprit(row, link), gfm::sentence(describe_row(row)));
  if (detail != Detail::brief) text += "<br>" + gfm::sentence(explanation_of(row));
  const std::string diff = fenced_diff_of(*row.culprit);
  return text + (diff.empty() ? "" : "\n  " + replace_all(trim(diff), "\n", "\n  ")) + "\n";
}

std::string edit_in_a_table(const Row& row, const Linker& link) {
  const AdviceGroup& loosest = row.loosest();
  const Finding& worst = *loosest.findings.front();
  const Assessment& assessment = loosest.assessment_to_show();
  const KnobChange step = knob_change_of(assessment);
  std::string where = test_and_place(worst, loosest.location, "<br>", link);
  if (row.culprit != nullptr) {
    where += (row.culprit->places.front().is_in_a_test ? "<br>after the test's edit at "
                                                       : "<br>moved by ") +
             linked_culprit(row, link);
  }
  std::string tests = std::to_string(count_tests(row.findings));
  if (worst.facts.novelty == Novelty::added) tests += " (new)";
  if (const std::string edits = count_of_edits(row); !edits.empty())
    tests += " (" + gfm::figure(edits) + ")";
  if (const std::string platforms = platforms_of(row); !platforms.empty())
    tests += " on " + gfm::sentence(platforms);
  if (const std::string runs = runs_of(row); !runs.empty()) tests += "<br>" + runs;
  const std::optional<Tf32>& tf32 = worst.judgement().tf32;
  return gfm::table_row({where, types_of(row), tests,
                         gfm::figure(describe_error(worst.facts, assessment, false)) +
                             (tf32 ? ", TF32 " + std::string(name_of(*tf32)) : ""),
                         gfm::figure(step.now), suggested_for(worst, assessment), step.looser});
}

}  // namespace

std::string head_for(const Row& row) {
  const std::string heading = fmt::format("\n#### {}\n", heading_for(row));
  if (row.verdict == Verdict::rounding)
    return heading +
           gfm::table_head({"Loosest at", "Type", "Tests", "Error", "Now", "Suggested", "Looser"});
  return heading + "\n";
}

std::string summary_of(const Row& row, Detail detail, const Linker& link) {
  if (row.verdict == Verdict::rounding) return edit_in_a_table(row, link);
  if (row.culprit != nullptr) return culprit_in_a_list(row, detail, link);
  const Finding& worst = row.worst();
  const std::string about = gfm::sentence(describe_row(row));
  if (row.verdict == Verdict::no_details)
    return "- " + (count_tests(row.findings) == 1 ? test_item(&worst, row) : about) + "\n";
  const std::string test = test_and_place(worst, worst.location, " at ", link);
  const std::string title = title_of(row);
  // The test's name or its place may say all that the title would.
  const bool is_one = count_tests(row.findings) == 1;
  const bool needs_title =
      test.empty() || !(title.starts_with(function_of(worst)) ||
                        (worst.has_own_line() && place_of(worst).starts_with(title)));
  const std::string_view lead = is_one ? "" : row.verdict < Verdict::rounding ? "worst " : "first ";
  std::string text =
      needs_title ? fmt::format("- {} ({}){}{}{}", gfm::sentence(title_in_a_sentence(row)), about,
                                test.empty() ? "" : ", ", test.empty() ? "" : lead, test)
                  : fmt::format("- {}{} ({})", test, is_one ? "" : " and others", about);
  if (const std::string error = describe_error(worst); !error.empty())
    text += ": " + gfm::figure(error);
  if (detail == Detail::brief || row.verdict == Verdict::not_numeric) return text + "\n";
  text += "<br>" + gfm::sentence(explanation_of(row));
  const AdviceGroup& loosest = row.loosest();
  if (loosest.assessment == nullptr) return text + "\n";
  const std::string looser = looser_in_words(knob_change_of(*loosest.assessment));
  const std::string rank = rank_of_loosest(row);
  return fmt::format("{} If it is rounding, {} {}{}.\n", text, rank.empty() ? "use" : rank + " is",
                     suggested_for(*loosest.findings.front(), *loosest.assessment),
                     looser.empty() ? "" : ", which is " + looser);
}

std::string details_of(const Row& row, const Linker& link) {
  const std::vector<AdviceGroup>& groups = row.advice;
  constexpr size_t kLongestExcerpt = 700;
  const Finding& worst = row.worst();
  std::string text = fmt::format(
      "**{}** ({})",
      row.verdict == Verdict::no_details ? "No message" : gfm::sentence(title_in_a_sentence(row)),
      gfm::sentence(describe_row(row)));
  if (row.verdict <= Verdict::rounding) text += ": " + gfm::sentence(explanation_of(row));
  text += "\n\n";
  if (row.culprit != nullptr) text += fenced_diff_of(*row.culprit) + "\n";
  for (const AdviceGroup& advice : std::span(groups).first(std::min(kMostAdvice, groups.size()))) {
    if (advice.assessment != nullptr) {
      const Suggestion& suggestion = advice.suggestion();
      const bool has_own_line =
          advice.location != nullptr && !advice.findings.front()->location_is_shared;
      const std::string place =
          has_own_line ? " at " + linked(spell_location(advice.location), advice.location, link)
                       : "";
      text += trim(fmt::format(
          "{}{}{} ({}). {}", lead_for(suggestion),
          suggestion.has_code() ? " this" : " " + gfm::sentence(suggestion.change), place,
          describe_cost(*advice.assessment), gfm::sentence(join(remarks_on(advice), " "))));
      text += "\n\n" + (suggestion.has_code() ? gfm::fenced(suggestion.code) + "\n" : "");
    }
    text += gfm::bullet_list(advice.to_list, kMostTests,
                             [&](const Finding* it) { return test_item(it, row); }) +
            "\n";
  }
  if (groups.size() > kMostAdvice)
    text += fmt::format("And {} more assertions.\n\n", groups.size() - kMostAdvice);
  if (worst.facts.failure->message.empty()) return text;
  const std::string place = worst.location == nullptr || worst.suggestion() != nullptr
                                ? ""
                                : (worst.location_is_shared ? ", via " : ", at ") +
                                      linked(spell_location(worst.location), worst.location, link);
  return text + fmt::format("From {}{}:\n\n{}\n", gfm::code_span(log_position(worst)), place,
                            gfm::fenced(shorten(worst.facts.failure->message, kLongestExcerpt)));
}

}  // namespace nearmiss
