#include "advice/advise.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "advice/suggest.hpp"
#include "facts/location.hpp"
#include "verdict/limits.hpp"

namespace nearmiss {
namespace {

/// Over twelve runs of a cumulative sum, 1.25 times the worst error passed 91% of later runs, and
/// twice the worst over 99%.
constexpr double kStretchIfItVaries = 2;

/// One failure of an assertion, and where its advice goes.
struct AssertionFailure {
  const FailureFacts* test;
  const ComparisonFacts* facts;
  Verdict verdict;
  Advice* advice;
};

/// Parameters can set the tolerance, and then each setting needs its own suggestion.
std::string tolerance_key(const Comparison& comparison) {
  if (!comparison.tolerance_expression.empty()) return comparison.tolerance_expression;
  const Tolerance written = as_written(comparison.tolerance, comparison);
  return fmt::format("{:.4g}|{:.4g}|{}", written.atol.value_or(-1), written.rtol.value_or(-1),
                     name_of(comparison.rule.scale));
}

/// Against an exact or unknown tolerance, the factor is counted from one epsilon.
double loosening_of(const Suggestion& suggestion, const Measurement& measured) {
  const double over = measured.over.value_or(HUGE_VAL);
  const double needed =
      std::isfinite(over) ? over : measured.error->strict / epsilon(measured.precision.dtype);
  return suggestion.times_looser.value_or(needed * suggestion.headroom);
}

/// Why the project's policy forbids the suggestion.
std::optional<Reason> objection_of(const Policy& policy, const Suggestion& suggestion,
                                   const ComparisonFacts& facts) {
  const std::optional<Dtype>& dtype = facts.dtype;
  const auto ceiling = dtype ? policy.ceilings.find(*dtype) : policy.ceilings.end();
  const double value =
      (suggestion.moves_rtol ? suggestion.tolerance.rtol : suggestion.tolerance.atol).value_or(0);
  if (ceiling != policy.ceilings.end() && value > ceiling->second)
    return Reason{Rule::above_ceiling, value, ceiling->second, dtype};
  const double factor = loosening_of(suggestion, facts.measured);
  if (policy.max_loosening && factor > *policy.max_loosening * (1 + 1e-9))
    return Reason{Rule::above_max_loosening, factor, policy.max_loosening};
  return std::nullopt;
}

/// Whether the relative error is large only because some values are near zero.
bool is_near_zero(const Measurement& measured) {
  constexpr double kInflated = 4;
  if (!measured.relative) return measured.absolute.has_value();
  return *measured.relative > wide_budget(measured.precision.dtype) &&
         (measured.error->strict < *measured.relative / kInflated || *measured.relative >= 1);
}

/// Noise in half precision can be as large as a bug, and the tolerance must not be.
double stretch_for_noise(const Measurement& measured) {
  if (!measured.movement || !measured.error) return 1;
  const Movement& movement = *measured.movement;
  const double most = most_that_noise_excuses(movement.dtype, budget(movement.dtype));
  return std::max(1.0, std::min(movement.room_for_noise, most / measured.error->strict));
}

/// The failures of one assertion share the widest tolerance that any of them needs.
void advise_alike(const std::vector<AssertionFailure>& group, const Families& families,
                  const Policy& policy, std::optional<Move> only = {}) {
  std::vector<Demand> demands;
  demands.reserve(group.size());
  for (const auto& [test, facts, verdict, advice] : group)
    demands.push_back({facts->comparison, &facts->measured, is_near_zero(facts->measured),
                       std::max(test->repeats.varies() ? kStretchIfItVaries : 1,
                                stretch_for_noise(facts->measured))});
  const FailureFacts& first = *group.front().test;
  const Comparison& comparison = *demands.front().comparison;
  const std::optional<Dtype>& dtype = group.front().facts->dtype;
  const bool through_helper =
      asserts_through_helper(first, comparison, families.syntax(comparison.family));
  const std::variant<Plan, Rule> plan =
      plan_change(demands, families,
                  {dtype, dtype && first.dtype_source != DtypeSource::values, through_helper,
                   policy.margin, only});

  const auto* planned = std::get_if<Plan>(&plan);
  const std::optional<double> looser = planned ? times_looser(*planned, demands) : std::nullopt;

  for (size_t i = 0; i < group.size(); ++i) {
    const auto& [test, facts, verdict, advice] = group[i];
    if (const Rule* obstacle = std::get_if<Rule>(&plan)) {
      advice->obstacle = {*obstacle};
      continue;
    }
    Suggestion suggestion = suggest(*planned, demands[i], facts->dtype, through_helper);
    suggestion.times_looser = looser;
    suggestion.needs_review = verdict != Verdict::rounding;
    advice->obstacle = objection_of(policy, suggestion, *facts);
    if (!advice->obstacle) advice->suggestion = std::move(suggestion);
  }
}

}  // namespace

std::vector<FailureAdvice> advise(const std::vector<FailureVerdict>& verdicts,
                                  const Families& families, const Policy& policy) {
  // The ops of one driver can have different verdicts, and must not widen each other's advice.
  using Key = std::tuple<std::string, Verdict, std::string>;
  std::map<Key, std::vector<AssertionFailure>> groups;
  // Random values can show another dtype or tolerance in each run, of what is one assertion.
  std::map<
      std::tuple<uint64_t, std::string_view, std::string, std::string_view, std::optional<Dtype>>,
      Key>
      of_first_run;
  std::vector<FailureAdvice> all;
  all.reserve(verdicts.size());
  for (const FailureVerdict& verdict : verdicts) {
    const FailureFacts& test = *verdict.facts;
    FailureAdvice& advice = all.emplace_back(verdict.comparisons.size());
    for (size_t i = 0; i < advice.size(); ++i) {
      const auto& [facts, judgement] = verdict.comparisons[i];
      if (!judgement.may_get_advice() || !facts->measured.error ||
          !facts->measured.explains_failure)
        continue;
      const Comparison& comparison = *facts->comparison;
      Key key{assertion_key(test, comparison), judgement.verdict, tolerance_key(comparison)};
      if (facts->dtype) std::get<0>(key) += name_of(*facts->dtype);
      const bool is_stated = test.dtype_source == DtypeSource::operands;
      if (test.repeats.failed > 1 && advice.size() == 1) {
        key = of_first_run
                  .try_emplace({test.identity, test.job_platform, assertion_site(test, comparison),
                                comparison.family, is_stated ? test.dtype : std::nullopt},
                               key)
                  .first->second;
      }
      groups[std::move(key)].push_back({&test, facts, judgement.verdict, &advice[i]});
    }
  }
  for (const auto& [key, group] : groups) advise_alike(group, families, policy);
  return all;
}

std::optional<Suggestion> advise_within(const SourceLimits& limits, const FailureFacts& failure,
                                        const JudgedComparison& judged, const Families& families,
                                        const Policy& policy) {
  ComparisonFacts facts = *judged.facts;
  if (limits.only == Move::rtol && is_near_zero(facts.measured)) return std::nullopt;
  Comparison comparison = *facts.comparison;
  comparison.tolerance = limits.tolerance.value_or(comparison.tolerance);
  facts.comparison = &comparison;
  Advice advice;
  advise_alike({{&failure, &facts, judged.judgement.verdict, &advice}}, families, policy,
               limits.only);
  return advice.suggestion;
}

}  // namespace nearmiss
