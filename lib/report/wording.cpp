#include "report/wording.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "report/culprits.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// Where advice is for a norm or a mean, the worst element cannot be held against it.
Observed error_to_show(const Assessment& assessment) {
  const Comparison& comparison = *assessment.facts.comparison;
  const Observed& of_elements = assessment.facts.measured.observed;
  if (comparison.aggregates.empty() || !assessment.suggestion) return of_elements;
  const auto share = [](const Pair& it) { return it.largest_gap() / std::abs(it.expected); };
  const Pair& worst = *std::ranges::max_element(comparison.aggregates, {}, share);
  // It has room for lost digits, which must not lift it above every element's.
  const double most = comparison.lists_all ? of_elements.max_rel.value_or(HUGE_VAL) : HUGE_VAL;
  return {
      .max_abs = worst.largest_gap(),
      .max_rel = worst.expected == 0 ? std::nullopt : std::optional(std::min(share(worst), most))};
}

}  // namespace

std::string spell_platforms(const std::vector<std::string>& labels) {
  std::vector<std::string> spelled;
  spelled.reserve(labels.size());
  for (const std::string& label : labels) spelled.push_back(spell_platform(label));
  return join(spelled, ", ");
}

std::string describe_runs(const Finding& finding) {
  const Repeats& repeats = finding.facts.repeats;
  if (repeats.total < 2) return {};
  return repeats.silent > 0 && repeats.failed == repeats.total
             ? fmt::format("fails in {} runs", repeats.failed)
             : fmt::format("fails in {} of {} runs", repeats.failed, repeats.total);
}

std::string spell_platform(std::string_view label) {
  const std::string rest = replace_all(label, "x86_64", "");
  const auto is_plain = [](char c) { return is_lower(c) || is_digit(c) || c == '-'; };
  return std::ranges::all_of(rest, is_plain) && !contains(rest, "gh-") ? std::string(label)
                                                                       : backticked(label);
}

std::string describe_error(const Finding& finding, bool with_ulps) {
  if (finding.assessments.empty()) return {};
  return describe_error(finding.facts, finding.assessments.front(), with_ulps);
}

std::string describe_error(const FailureFacts& test, const Assessment& assessment, bool with_ulps) {
  const Observed observed = error_to_show(assessment);
  const Suggestion* suggestion = assessment.suggestion ? &*assessment.suggestion : nullptr;
  if (std::isnan(observed.max_abs.value_or(0))) return "NaN";
  // With advice, the error is in the unit of the knob that moves.
  if (suggestion != nullptr && suggestion->tolerance.ulps && observed.ulps)
    return describe_tolerance(Tolerance{.ulps = observed.ulps});
  std::vector<std::string> parts;
  const bool shows_abs = observed.max_abs && (suggestion == nullptr || !suggestion->moves_rtol);
  const bool shows_rel =
      observed.max_rel && !std::isnan(*observed.max_rel) && (suggestion == nullptr || !shows_abs);
  if (shows_abs) parts.push_back("abs " + format_brief(observed.max_abs.value_or(0)));
  if (shows_rel) parts.push_back("rel " + format_brief(observed.max_rel.value_or(0)));
  const bool is_partial =
      suggestion != nullptr && suggestion->guarantee == Guarantee::lower_bound && !parts.empty();
  if (is_partial) return parts.front() + (with_ulps ? " or more" : "");
  // ULPs are relative. Beside an absolute error, or one from another element, they would contradict
  // it.
  const double share = observed.ulps.value_or(0) * epsilon(test.dtype.value_or(Dtype::f64)) /
                       observed.max_rel.value_or(HUGE_VAL);
  constexpr double kMostUlps = 1e5;
  if (observed.ulps && (parts.empty() || (with_ulps && shows_rel && share > 0.4 && share < 5 &&
                                          *observed.ulps < kMostUlps)))
    parts.push_back(format_brief(*observed.ulps) + (*observed.ulps == 1 ? " ULP" : " ULPs"));
  return join(parts, ", ");
}

std::string reasons_of(const Judgement& judgement) {
  return join(word_reasons(judgement), " ");
}

std::string describe_tolerance(const Tolerance& tolerance) {
  if (tolerance.digits) return fmt::format("{} digits", *tolerance.digits);
  if (tolerance.ulps) return format_brief(*tolerance.ulps) + " ULPs";
  std::vector<std::string> parts;
  if (tolerance.rtol > 0) parts.push_back("rtol " + format_brief(tolerance.rtol.value_or(0)));
  if (tolerance.atol > 0) parts.push_back("atol " + format_brief(tolerance.atol.value_or(0)));
  if (parts.empty() && tolerance.atol) return "exact";
  return join(parts, ", ");
}

std::string describe_tolerance(const Assessment& assessment) {
  const std::string text = describe_tolerance(assessment.facts.comparison->tolerance);
  // One knob is 0, and the log does not show the other.
  return text == "exact" && assessment.facts.measured.over != HUGE_VAL ? "" : text;
}

std::vector<std::string> describe_subtests(const Finding& finding) {
  std::vector<std::string> lines;
  for (const Assessment& assessment : finding.assessments) {
    const std::string& subtest = assessment.facts.comparison->subtest;
    const auto& [max_abs, max_rel, ulps, mismatched, total] = assessment.facts.measured.observed;
    const Precision& precision = assessment.facts.measured.precision;
    if (subtest.empty()) continue;
    std::vector<std::string> facts;
    if (precision.source) facts.emplace_back(name_of(precision.dtype));
    if (max_abs) facts.push_back("abs " + format_brief(*max_abs));
    if (max_rel) facts.push_back("rel " + format_brief(*max_rel));
    lines.push_back(backticked(subtest) + (facts.empty() ? "" : ": " + join(facts, ", ")));
  }
  return lines;
}

KnobChange knob_change_of(const Assessment& assessment) {
  const Tolerance& now = assessment.facts.comparison->tolerance;
  if (!assessment.suggestion) return {describe_tolerance(assessment)};
  const Suggestion& suggestion = *assessment.suggestion;
  // As they take effect, which is the error's unit, even where the source has digits or percent.
  const double multiplier = assessment.facts.comparison->tolerance_multiplier;
  const auto moving = [&](const Tolerance& whole, double unit) -> Tolerance {
    if (suggestion.tolerance.ulps) return {.ulps = whole.ulps};
    return suggestion.moves_rtol ? Tolerance{.rtol = whole.rtol.value_or(0) * unit}
                                 : Tolerance{.atol = whole.atol.value_or(0) * unit};
  };
  const Tolerance before = moving(now, 1);
  const bool was_set = before.ulps > 0 || before.rtol > 0 || before.atol > 0;
  return {was_set ? describe_tolerance(before) : describe_tolerance(assessment),
          describe_tolerance(moving(suggestion.tolerance, multiplier)),
          format_factor(suggestion.times_looser.value_or(0))};
}

std::string_view lead_for(const Suggestion& suggestion) {
  const bool may_need_more = suggestion.guarantee == Guarantee::lower_bound;
  if (suggestion.needs_review)
    return may_need_more ? "If it is rounding, use at least" : "If it is rounding, use";
  return may_need_more ? "Use at least" : "Use";
}

std::string_view short_lead_for(const Suggestion& suggestion) {
  const bool may_need_more = suggestion.guarantee == Guarantee::lower_bound;
  if (suggestion.needs_review)
    return may_need_more ? "If it is rounding, at least:" : "If it is rounding:";
  return may_need_more ? "At least:" : "Use:";
}

std::string looser_in_words(const KnobChange& step) {
  return step.looser.empty() ? "" : step.looser + " looser";
}

std::string next_step_of(const Finding& finding) {
  const std::string own = next_step_after_experiments(finding);
  return own.empty() ? next_step_of(finding.judgement()) : own;
}

std::string describe_coverage(const Report& report) {
  if (!report.patch || std::ranges::none_of(report.findings, &Finding::suggestion)) return {};
  const size_t covered = report.patch->covered;
  const auto failures =
      static_cast<size_t>(std::ranges::count(report.findings, false, &Finding::is_repeat));
  if (covered == failures)
    return covered == 1 ? "The patch covers the failure." : "The patch covers every failure.";
  if (covered == 0) return "There is no patch; `nearmiss fix` says why.";
  return fmt::format("The patch covers {} of the {}; `nearmiss fix` says why not the rest.",
                     covered, counted(failures, "failure"));
}

std::string describe_cost(const Assessment& assessment) {
  if (!assessment.suggestion) return {};
  const Suggestion& suggestion = *assessment.suggestion;
  std::vector<std::string> parts;
  if (const std::string now = describe_tolerance(assessment); !now.empty())
    parts.push_back("now " + now);
  if (const std::string looser = looser_in_words(knob_change_of(assessment)); !looser.empty())
    parts.push_back(looser);
  parts.push_back("headroom " + format_brief(suggestion.headroom) + "x");
  return join(parts, "; ");
}

std::vector<std::string> remarks_on(const AdviceGroup& advice) {
  const Suggestion& suggestion = advice.suggestion();
  const Finding& finding = *advice.findings.front();
  std::vector<std::string> remarks;
  if (finding.helper != nullptr && suggestion.code.empty()) {
    remarks.push_back(fmt::format("The test asserts through a helper, at {}.",
                                  backticked(spell_location(finding.helper))));
  }
  if (!finding.facts.fails_on().empty()) {
    remarks.push_back(fmt::format("It passes on {}, so loosen it on {} only.",
                                  spell_platforms(finding.facts.passes_on()),
                                  spell_platforms(finding.facts.fails_on())));
  }
  remarks.insert(remarks.end(), suggestion.notes.begin(), suggestion.notes.end());
  return remarks;
}

std::string describe_cell(const PlatformTable::Cell& cell) {
  std::vector<std::string> parts;
  if (cell.failed > 0) parts.push_back(fmt::format("{} failed", cell.failed));
  if (cell.passed > 0) parts.push_back(fmt::format("{} passed", cell.passed));
  if (parts.empty() && cell.passed_in_another_type > 0)
    parts.push_back(fmt::format("{} passed in another type", cell.passed_in_another_type));
  return parts.empty() ? "not seen" : join(parts, ", ");
}

std::string_view or_unknown(std::string_view label) {
  return label.empty() ? "unknown" : label;
}

std::string fate_of(const GoneFailure& gone) {
  return gone.passed ? " (passes)" : " (not seen to pass)";
}

std::string name_of_test(const Finding& finding) {
  const Failure& failure = *finding.facts.failure;
  const std::string test = failure.test.empty() ? "(unnamed test)" : failure.test;
  return failure.suite.empty() ? test : fmt::format("{} in {}", test, failure.suite);
}

std::string short_name_of(const Failure& failure) {
  constexpr size_t kLongestName = 60;
  const TestId& id = failure.id;
  if (id.function.empty()) return shorten(failure.test, kLongestName);
  const size_t start = before(failure.test, "[").rfind(id.function);
  return shorten(start == kNotFound ? id.function : failure.test.substr(start), kLongestName);
}

std::string tags_of(const Finding& finding, const Row* row) {
  std::vector<std::string> tags;
  if (row != nullptr && row->platforms_of_tests.contains(finding.facts.identity)) {
    const std::set<std::string_view>& labels = row->platforms_of_tests.at(finding.facts.identity);
    tags.push_back("on " + spell_platforms({labels.begin(), labels.end()}));
  }
  if (finding.facts.failure->flaky) tags.emplace_back("flaky");
  if (finding.facts.failure->crashed) tags.emplace_back("did not finish");
  if (finding.facts.novelty && !finding.facts.failure->experiment)
    tags.emplace_back(name_of(*finding.facts.novelty));
  if (const std::string tag = tag_of_experiment(finding, row); !tag.empty()) tags.push_back(tag);
  if (finding.facts.has_worsened) tags.emplace_back("far worse than in the baseline");
  if (finding.facts.error_growth)
    tags.push_back("error grew " + format_brief(*finding.facts.error_growth) + "x");
  if (finding.facts.repeats.total > 1 &&
      (row == nullptr || !row->shares_its_runs || row->verdict == Verdict::no_details))
    tags.push_back(describe_runs(finding));
  if (finding.facts.runs_seen > finding.facts.repeats.failed)
    tags.push_back(fmt::format("{} failed attempts", finding.facts.runs_seen));
  const Suggestion* suggestion = finding.suggestion();
  if (!finding.facts.passes_on().empty() &&
      (suggestion == nullptr || finding.facts.fails_on().empty())) {
    tags.push_back("passes on " + spell_platforms(finding.facts.passes_on()));
  }
  return join(tags, ", ");
}

std::string spell_location(const Frame* frame) {
  return frame == nullptr ? "" : fmt::format("{}:{}", frame->file, frame->line);
}

std::string place_of(const Finding& finding) {
  return std::string(file_name(spell_location(finding.location)));
}

std::string place_of(const AdviceGroup& advice) {
  const Finding& finding = *advice.findings.front();
  return finding.has_own_line() ? std::string(file_name(spell_location(advice.location)))
                                : finding.facts.failure->id.function;
}

std::string log_position(const Finding& finding) {
  const Failure& failure = *finding.facts.failure;
  if (failure.log_line == 0) return finding.facts.run->source;
  return fmt::format("{}:{}",
                     after_last(failure.log.empty() ? finding.facts.run->source : failure.log, "/"),
                     failure.log_line);
}

}  // namespace nearmiss
