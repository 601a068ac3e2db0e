#include "facts/facts.hpp"

#include <unordered_map>
#include <utility>

#include "facts/baseline.hpp"
#include "facts/dtype.hpp"
#include "facts/function.hpp"
#include "facts/location.hpp"
#include "facts/loosened.hpp"
#include "facts/measure.hpp"
#include "facts/op.hpp"
#include "facts/other_runs.hpp"
#include "facts/platform.hpp"
#include "facts/recorded_facts.hpp"
#include "facts/run_conditions.hpp"
#include "facts/same_code.hpp"
#include "facts/twins.hpp"
#include "numeric/maximum.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

/// An unnamed failure is known only by where it is, or else by what it says.
uint64_t identity_of(const Failure& failure, const Frame* location) {
  if (!failure.test.empty()) return test_hash(failure.suite, failure.test);
  return test_hash(failure.suite, location == nullptr
                                      ? failure.message
                                      : location->file + ":" + std::to_string(location->line));
}

/// Failures of one run are different tests, even where the log calls them the same.
void tell_namesakes_apart(std::vector<FailureFacts>& tests) {
  std::unordered_map<uint64_t, std::pair<const Run*, uint64_t>> seen(tests.size());
  for (FailureFacts& test : tests) {
    auto& [run, earlier] = seen[test.identity];
    earlier = std::exchange(run, test.run) == test.run ? earlier + 1 : 0;
    test.identity += earlier;
  }
}

void label(FailureFacts& test, const Policy& policy) {
  const Failure& failure = *test.failure;
  InferredOp op = infer_op(failure, policy);
  if (!op.name.empty()) test.op_source = op.source;
  test.op_is_a_sum = is_a_sum(op);
  test.terms = terms_of(failure, op.kind);
  test.op = std::move(op.name);
  test.op_kind = op.kind;
  test.platform = platform_of_test(test.platform, *test.run, failure);
  test.location = own_frame(failure.frames);
  test.identity = identity_of(failure, test.location);
  test.function = function_of(test);
}

/// Measures again with the dtype and the data's size that a record has and the log lacks.
void add_recorded_facts(FailureFacts& test, ComparisonFacts& compared, const Syntax& syntax,
                        const RecordedRuns& records, std::optional<InferredDtype> dtype) {
  Comparison comparison = *compared.comparison;
  const RecordedFacts facts = records.facts_on(test, comparison, compared.measured);
  // Results are often widened to be compared, so a narrower name stays.
  const bool is_known = dtype && !dtype->is_a_guess &&
                        (dtype->source != DtypeSource::values || !facts.is_of_the_baseline);
  if (facts.dtype && !is_known) {
    dtype = {*facts.dtype, DtypeSource::record};
    compared.dtype = facts.dtype;
    if (!test.dtype || &compared == test.comparisons.data()) {
      test.dtype = facts.dtype;
      test.dtype_source = DtypeSource::record;
    }
  }
  const std::optional<ScaledError>& error = compared.measured.error;
  if (facts.size > 0 && error && error->scale_basis != ScaleBasis::shown &&
      !compared.measured.is_scalar)
    comparison.magnitudes.push_back(facts.size);
  Measurement& measured = compared.measured;
  if (facts.dtype) measured = measure(comparison, syntax, dtype, test.op_kind, test.op_is_a_sum);
  measured.movement = facts.movement;
  measured.lacks_counterpart = facts.lacks_counterpart;
  measured.own_noise = facts.own_noise;
}

void measure_comparisons(FailureFacts& test, const Families& families, const Policy& policy,
                         const RecordedRuns& records) {
  const std::vector<Comparison>& comparisons = test.failure->comparisons;
  const Dtypes dtypes = infer_dtypes(*test.failure, *test.run, policy);
  test.overruled_dtype = dtypes.overruled;
  if (dtypes.of_test) {
    test.dtype = dtypes.of_test->dtype;
    test.dtype_source = dtypes.of_test->source;
  }
  test.comparisons.reserve(comparisons.size());
  for (size_t i = 0; i < comparisons.size(); ++i) {
    const Comparison& comparison = comparisons[i];
    test.comparisons.push_back(
        {&comparison, measure(comparison, families.syntax(comparison.family),
                              dtypes.of_comparisons[i], test.op_kind, test.op_is_a_sum)});
    const std::optional<InferredDtype>& own = dtypes.of_comparisons[i];
    test.comparisons.back().dtype =
        !comparison.subtest.empty() && own && !own->is_a_guess ? own->dtype : test.dtype;
    if (!records.empty())
      add_recorded_facts(test, test.comparisons.back(), families.syntax(comparison.family), records,
                         own);
    const Observed& observed = test.comparisons.back().measured.observed;
    update_max(test.observed.max_abs, observed.max_abs);
    update_max(test.observed.max_rel, observed.max_rel);
    update_max(test.observed.ulps, observed.ulps);
  }
}

std::vector<FailureFacts> facts_of(const std::vector<Run>& runs, const Families& families,
                                   const Policy& policy, const RecordedRuns& records) {
  std::vector<FailureFacts> tests;
  tests.reserve(failures_in(runs));
  for (const Run& run : runs) {
    const Platform platform = platform_of_run(run, policy);
    for (const Failure& failure : run.failures) {
      tests.push_back(
          {.run = &run, .failure = &failure, .platform = platform, .job_platform = platform.label});
      if (failure.passed_in_baseline) tests.back().baseline_pass = BaselinePass::named;
    }
  }
  for_each_in_parallel(tests.size(), [&](size_t i) {
    label(tests[i], policy);
    measure_comparisons(tests[i], families, policy, records);
  });
  tell_namesakes_apart(tests);
  mark_shared_locations(tests);
  return tests;
}

}  // namespace

Facts gather_facts(std::shared_ptr<const Evidence> evidence, const Families& families,
                   const Policy& policy) {
  Facts all{.evidence = std::move(evidence)};
  for (const std::vector<Run>* runs : {&all.evidence->runs, &all.evidence->baseline.runs}) {
    for (const Run& run : *runs) all.conditions[&run] = conditions_of(run, policy);
  }
  const RecordedRuns records(*all.evidence);
  all.failures = facts_of(all.evidence->runs, families, policy, records);
  all.drifted = records.drift();
  find_loosened(all, families);
  all.warnings = records.warnings(all.failures);
  compare_runs(all);
  compare_with_baseline(all, facts_of(all.evidence->baseline.runs, families, policy, records),
                        policy);
  find_same_code(all);
  find_f64_twins(all.failures);
  return all;
}

}  // namespace nearmiss
