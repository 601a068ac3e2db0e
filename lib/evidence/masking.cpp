#include "evidence/masking.hpp"

#include <mutex>

#include "runners/dialect.hpp"
#include "secrets/masker.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

using secrets::Masker;
using secrets::Strength;

/// A test's file and function are the project's own words. Its parameters can be anything.
void mask_name(const Masker& masker, std::string& name) {
  const size_t end = std::min(name.find_first_of("[( "), name.size());
  std::string parameters = name.substr(end);
  name.resize(end);
  masker.mask(name, Strength::random);
  masker.mask(parameters, Strength::mixed);
  name += parameters;
}

void mask_failure(const Masker& masker, Failure& failure) {
  const std::string test = failure.test;
  mask_name(masker, failure.test);
  if (failure.test != test) apply_dialect(failure);
  mask_name(masker, failure.alias);
  mask_name(masker, failure.suite);
  masker.mask(failure.parameters, Strength::mixed);
  for (Argument& argument : failure.arguments) masker.mask(argument.value, Strength::mixed);
  masker.mask(failure.message);
  masker.mask(failure.other_failure);
  for (Comparison& comparison : failure.comparisons) {
    masker.mask(comparison.op, Strength::mixed);
    masker.mask(comparison.subtest, Strength::mixed);
    masker.mask_code(comparison.call);
    masker.mask_code(comparison.tolerance_expression);
    for (Frame& frame : comparison.frames) masker.mask_code(frame.source);
  }
  if (!failure.experiment) return;
  for (Culprit& culprit : failure.experiment->culprits) {
    for (ChangedLines& lines : culprit.places) masker.mask_code(lines.diff);
  }
}

void mask_run(const Masker& masker, Run& run) {
  for_each_in_parallel(run.failures.size(),
                       [&](size_t i) { mask_failure(masker, run.failures[i]); });
  masker.mask(run.job, Strength::mixed);
  for (std::string& name : run.passed_siblings) mask_name(masker, name);
  for (PlatformClue& clue : run.clues) masker.mask(clue.text, Strength::mixed);
  for (Recording& recording : run.recordings) {
    for (RecordedTest& test : recording.tests) {
      mask_name(masker, test.test);
      for (RecordedAssertion& assertion : test.assertions) {
        for (Frame& frame : assertion.frames) masker.mask_code(frame.source);
      }
    }
  }
  for (TestCommand& command : run.commands) masker.mask(command.text);
  for (Gap& gap : run.gaps) {
    masker.mask(gap.cause);
    masker.mask(gap.last_lines);
  }
}

/// One message may name a secret that another shows bare.
void learn_from(const Run& run, std::vector<std::string>& values) {
  std::mutex mutex;
  const auto learn = [&](std::string_view text) {
    std::vector<std::string> shown = secrets::values_in(text);
    if (shown.empty()) return;
    const std::scoped_lock lock(mutex);
    move_to_end(values, shown);
  };
  for_each_in_parallel(run.failures.size(), [&](size_t i) {
    learn(run.failures[i].message);
    // Earlier releases saved every argument.
    for (const Argument& argument : run.failures[i].arguments) {
      if (secrets::may_hold_a_name(argument.name)) learn(argument.name + " = " + argument.value);
    }
  });
  for (const TestCommand& command : run.commands) learn(command.text);
  for (const Gap& gap : run.gaps) learn(gap.last_lines);
}

}  // namespace

void mask_secrets(Evidence& evidence, std::vector<std::string> seen) {
  std::vector<std::string> own = secrets::values_in_environment();
  move_to_end(seen, own);
  for (const std::vector<Run>* runs : {&evidence.runs, &evidence.baseline.runs}) {
    for (const Run& run : *runs) learn_from(run, seen);
  }
  const Masker masker(seen);
  for (std::vector<Run>* runs : {&evidence.runs, &evidence.baseline.runs}) {
    for (Run& run : *runs) mask_run(masker, run);
  }
  for (InputError& error : evidence.errors) masker.mask(error.message, Strength::mixed);
}

}  // namespace nearmiss
