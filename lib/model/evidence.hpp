#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "model/gap.hpp"
#include "model/origin.hpp"
#include "model/recording.hpp"
#include "model/test_case.hpp"
#include "support/lists.hpp"
#include "support/names.hpp"
#include "support/text.hpp"

/// What the logs say, before any judgement. A JSON report stores all of it.
namespace nearmiss {

/// One failing test in one job, however often the log mentions it.
struct Failure {
  std::string test;   ///< Empty if the log never names it.
  std::string alias;  ///< A shorter name under which the same runner reports passes.
  std::string suite;
  std::string runner;
  bool flaky = false;
  bool crashed = false;  ///< It died or timed out before giving a result.
  /// Only the first saved reports have this, in place of their baseline. A new baseline overrules
  /// it.
  bool passed_in_baseline = false;
  uint64_t attempts = 1;
  uint64_t log_line = 0;
  std::string log;  ///< The file that `log_line` counts in, where that is not the run's source.

  std::string parameters;  ///< Text that the runner prints beside the name, such as TypeParam.
  std::vector<Argument> arguments;
  std::string message;
  std::vector<Frame> frames;
  std::vector<Comparison> comparisons;
  std::string other_failure;  ///< What else went wrong beside them, such as an exception.
  std::optional<Experiment> experiment;

  // These follow from the runner and the printed id, and are not stored.
  TestId id;
  bool prints_own_digits = false;  ///< An f32 is printed with its own shortest digits, not widened.

  TestCase test_case() const { return {test, id, parameters, arguments}; }

  bool operator==(const Failure&) const = default;
};

/// What a piece of text about the machine is, most reliable first.
enum class ClueKind : uint8_t { gpu, target, image, system, labels, job_name, packager };

template <>
struct EnumNames<ClueKind> {
  static constexpr auto kAll = std::to_array<std::string_view>(
      {"gpu", "target", "image", "system", "labels", "job_name", "packager"});
};

struct PlatformClue {
  ClueKind kind = ClueKind::system;
  std::string text;

  bool operator==(const PlatformClue&) const = default;
};

/// One job, or one log that belongs to no known job.
struct Run {
  std::string source;
  std::string job;
  std::string label;                   ///< The user's name for the platform.
  std::optional<Dtype> dtype;          ///< What the user says that it computes in.
  bool only_platform_changed = false;  ///< The user says that its code has passed elsewhere.
  std::vector<PlatformClue> clues;

  bool has_tests = false;
  uint64_t passed = 0;  ///< By the runners' own count, where they give one.
  std::vector<Failure> failures;
  std::vector<uint64_t> passes;  ///< Sorted test hashes.
  /// The passing cases of parameterised tests that also have failing ones.
  std::vector<std::string> passed_siblings;
  std::vector<Gap> gaps;              ///< The most telling first.
  std::vector<std::string> warnings;  ///< For the reader alone: no decision rests on them.

  Origin origin;
  Fingerprint fingerprint;
  bool is_junit = false;
  std::vector<OtherFile> other_files;
  std::vector<TestCommand> commands;
  std::vector<Recording> recordings;
  bool has_baseline = false;  ///< The baseline applies to it.
  /// Not stored: only `fix --rerun` asks, of the output of a command that it has just run.
  bool has_skips = false;

  bool operator==(const Run&) const = default;
};

/// The earlier runs that the others are held against.
struct Baseline {
  std::vector<Run> runs;
  std::vector<std::string> warnings;  ///< Why some or all of it could not be had.
};

/// An input that could not be read whole.
struct InputError {
  std::string message;    ///< Names it, and gives the cause.
  bool is_saved = false;  ///< It happened when a saved report was made, and not now.

  auto operator<=>(const InputError&) const = default;
};

struct Evidence {
  std::vector<Run> runs;
  std::vector<InputError> errors;
  Baseline baseline;
};

inline std::vector<std::string> messages_of(const std::vector<InputError>& errors) {
  std::vector<std::string> messages;
  messages.reserve(errors.size());
  for (const InputError& error : errors) messages.push_back(error.message);
  return messages;
}

/// Whether some test failed, and did not pass on a retry.
inline bool is_red(const Run& run) {
  return !std::ranges::all_of(run.failures, &Failure::flaky);
}

inline bool was_explained(const Run& run) {
  return std::ranges::any_of(run.failures,
                             [](const Failure& it) { return it.experiment.has_value(); });
}

/// Whether its tests were seen to run to their end, whatever their results.
inline bool is_complete(const Run& run) {
  return run.has_tests && run.gaps.empty();
}

inline bool has_gap(const Run& run, GapKind kind) {
  return has_item(run.gaps, kind, &Gap::kind);
}

inline size_t failures_in(const std::vector<Run>& runs) {
  size_t count = 0;
  for (const Run& run : runs) count += run.failures.size();
  return count;
}

inline uint64_t tests_in(const Run& run) {
  return run.passed +
         static_cast<uint64_t>(std::ranges::count(run.failures, false, &Failure::flaky));
}

inline uint64_t test_hash(std::string_view suite, std::string_view test) {
  return stable_hash(test, stable_hash(suite));
}

inline bool passed_in(const Run& run, std::string_view suite, std::string_view test) {
  return !test.empty() && std::ranges::binary_search(run.passes, test_hash(suite, test));
}

inline bool passed_in(const Run& run, const Failure& failure) {
  return passed_in(run, failure.suite, failure.test) ||
         passed_in(run, failure.suite, failure.alias);
}

/// CTest and Bazel name a program that passed, and hide the tests in it.
inline bool passed_as_a_whole(const Run& run, const Failure& failure) {
  return passed_in(run, "", failure.suite);
}

}  // namespace nearmiss
