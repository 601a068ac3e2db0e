#include "verdict/judge.hpp"

#include <algorithm>
#include <cmath>

#include "support/parallel.hpp"
#include "verdict/by_record.hpp"
#include "verdict/remarks.hpp"
#include "verdict/together.hpp"
#include "verdict/verdict.hpp"

namespace nearmiss {
namespace {

Judgement judge_without_numbers(const Failure& failure) {
  if (failure.crashed) return {Verdict::not_numeric, {{Rule::crashed}}};
  // All that pytest's summary keeps of a message that starts on its second line, or has no room.
  std::string_view start = trim(failure.message);
  consume_suffix(start, "...");
  const bool is_only_a_class =
      failure.frames.empty() && std::string_view("AssertionError: ").starts_with(start);
  if (failure.message.empty() || is_only_a_class)
    return {Verdict::no_details, {{Rule::no_message}}};
  return {Verdict::not_numeric, {{Rule::not_numeric}}};
}

FailureVerdict judge_alone(const FailureFacts& failure, const Families& families) {
  if (failure.comparisons.empty()) return {&failure, {}, judge_without_numbers(*failure.failure)};
  FailureVerdict verdict{&failure};
  verdict.comparisons.reserve(failure.comparisons.size());
  for (const ComparisonFacts& comparison : failure.comparisons) {
    const VerdictInput input(failure, comparison);
    Judgement judgement = judge_by_record(input, judge(input));
    add_remarks(input, families.syntax(input.comparison.family), judgement);
    verdict.comparisons.push_back({&comparison, std::move(judgement)});
  }
  return verdict;
}

/// Of the assertions that have their verdict on their own account, the largest error decides.
void put_deciding_first(FailureVerdict& verdict) {
  std::ranges::stable_sort(verdict.comparisons, {}, [](const JudgedComparison& it) {
    const Observed& observed = it.facts->measured.observed;
    const double error = observed.max_abs.value_or(observed.max_rel.value_or(0));
    return std::pair(it.judgement.is_taken_over(), std::isnan(error) ? -HUGE_VAL : -error);
  });
}

}  // namespace

std::vector<FailureVerdict> judge_failures(const Facts& facts, const Families& families) {
  std::vector<FailureVerdict> verdicts(facts.failures.size());
  for_each_in_parallel(verdicts.size(),
                       [&](size_t i) { verdicts[i] = judge_alone(facts.failures[i], families); });
  judge_together(verdicts);
  for (FailureVerdict& verdict : verdicts) {
    put_deciding_first(verdict);
    for (JudgedComparison& comparison : verdict.comparisons)
      add_variation({*verdict.facts, *comparison.facts}, comparison.judgement);
  }
  return verdicts;
}

std::vector<LoosenedVerdict> judge_loosened(const Facts& facts, const Families& families) {
  std::vector<LoosenedVerdict> verdicts;
  for (const Loosened& loosened : facts.loosened) {
    LoosenedVerdict& verdict = verdicts.emplace_back(LoosenedVerdict{&loosened});
    if (loosened.failure)
      verdict.under_old =
          judge_alone(loosened.failure_facts, families).comparisons.front().judgement;
    const bool is_called_for = verdict.under_old ? verdict.under_old->verdict == Verdict::rounding
                                                 : loosened.noise_could_fail_it;
    verdict.goes_too_far = is_called_for && !(loosened.times_its_need <= kMostRoom);
    verdict.is_justified = is_called_for && !verdict.goes_too_far;
  }
  std::ranges::stable_sort(verdicts, {}, [](const LoosenedVerdict& it) {
    return std::tuple(it.is_justified, it.under_old ? it.under_old->verdict : Verdict::no_details,
                      -it.facts->times);
  });
  return verdicts;
}

}  // namespace nearmiss
