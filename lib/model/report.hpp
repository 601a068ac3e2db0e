#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"
#include "model/facts.hpp"
#include "model/judgement.hpp"
#include "support/names.hpp"

/// The judged evidence, from which every output format is written. In its sentences, text between
/// backticks is code or comes from a log.
namespace nearmiss {

enum class Guarantee : uint8_t { sufficient, lower_bound };
enum class OpSource : uint8_t { message, test, file };
enum class Novelty : uint8_t { added, known };
/// A pass is inferred from a green job that ran the same command and names no passes.
enum class BaselinePass : uint8_t { named, inferred };
enum class Variation : uint8_t { deterministic, varies, heavy_tail };
enum class GroupKey : uint8_t { dtype, op, platform, verdict };

inline constexpr std::array kDefaultGroupKeys{GroupKey::dtype, GroupKey::op, GroupKey::platform};

template <>
struct Names<Guarantee> {
  static constexpr auto kAll = std::to_array<std::string_view>({"sufficient", "lower_bound"});
};
template <>
struct Names<OpSource> {
  static constexpr auto kAll = std::to_array<std::string_view>({"message", "test", "file"});
};
template <>
struct Names<Novelty> {
  static constexpr auto kAll = std::to_array<std::string_view>({"new", "known"});
};
template <>
struct Names<BaselinePass> {
  static constexpr auto kAll = std::to_array<std::string_view>({"named", "inferred"});
};
template <>
struct Names<Variation> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"deterministic", "varies", "heavy_tail"});
};
template <>
struct Names<GroupKey> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"dtype", "op", "platform", "verdict"});
};

struct Suggestion {
  std::string family;   ///< The assertion to write; another one if the failed one has no knob.
  Tolerance tolerance;  ///< All of it, unchanged parts included.
  bool moves_rtol = false;
  Guarantee guarantee = Guarantee::sufficient;
  bool needs_review = false;     ///< The verdict is unclear: it passes, but may cover a bug.
  std::optional<double> factor;  ///< For a tolerance that is an expression: multiply it by this.
  std::optional<double> addend;  ///< The same, where it shrinks to nothing near zero: add this.
  double room = 1;               ///< The part of the headroom that only makes the figure tidy.
  double headroom = 0;           ///< The new allowance over the one that was needed.
  std::optional<double> times_looser;

  std::string change;  ///< The tolerance alone, in few words.
  std::string code;    ///< What to paste; empty if the test asserts through a helper.
  std::vector<std::string> notes;
  std::string caveat;  ///< For the whole report.

  const std::string& code_or_change() const { return code.empty() ? change : code; }
};

/// One failed assertion of a test: its facts, its verdict and its advice, filled in in that order.
struct Assessment {
  const Comparison* comparison = nullptr;
  Measurement measured;
  Judgement judgement;
  std::optional<Suggestion> suggestion;
  std::optional<Dtype> dtype;  ///< Its test's, unless it is of a subtest that has its own.
};

/// How a test fared over the runs of one platform.
struct Repeats {
  uint64_t failed = 1;
  uint64_t total = 1;                  ///< The runs that name it, as failed or as passed.
  uint64_t silent = 0;                 ///< The others, if they do not name all of their passes.
  std::optional<double> spread;        ///< The largest failing error over the smallest.
  std::optional<Variation> variation;  ///< Empty where the runs do not show it.

  bool varies() const { return variation >= Variation::varies; }
};

/// The platforms of a test that passes on some and fails on others.
struct Split {
  std::vector<std::string> passes_on;
  std::vector<std::string> fails_on;  ///< Empty unless all of them have a label.
};

/// A failure, and all that the stages make of it.
struct Finding {
  const Run* run = nullptr;
  const Failure* failure = nullptr;

  std::optional<Dtype> dtype;
  std::optional<DtypeSource> dtype_source;
  std::optional<InferredDtype> overruled_dtype;  ///< The user gave it, and the log says otherwise.
  std::string op;
  std::optional<OpSource> op_source;
  OpKind op_kind = OpKind::unknown;
  bool op_is_a_sum = false;  ///< Its results grow with the number of its terms.
  std::optional<uint64_t> terms;
  Platform platform;
  std::string job_platform;  ///< The label of the whole job, without the test's own device.
  uint64_t identity = 0;     ///< The same for this test in every run.
  uint64_t function = 0;     ///< The same for all cases of one test body and op.

  const Frame* location = nullptr;  ///< The test's own frame.
  const Frame* helper = nullptr;    ///< The project's helper that made the assertion.
  bool location_is_shared = false;  ///< It is a helper's line or a macro's call site.

  Observed observed;                    ///< The worst of each figure.
  std::vector<Assessment> assessments;  ///< The deciding one first.
  Judgement without_numbers;            ///< Where there is no assessment.

  uint64_t runs_seen = 1;  ///< Failed attempts on this platform, over all inputs.
  Repeats repeats;
  bool is_repeat = false;  ///< A worse run of the same failure stands for it where people read.
  std::shared_ptr<const Split> split;  ///< One for all of the test's findings; may be null.
  bool fails_alike_everywhere =
      false;  ///< By the same amount on several platforms, and passes on none.

  std::optional<Novelty> novelty;             ///< Set when there is a baseline.
  std::optional<BaselinePass> baseline_pass;  ///< It passed there, on this platform.
  std::optional<double> error_growth;  ///< This error over the baseline's, if clearly larger.
  bool has_worsened = false;  ///< It failed there too, and is new because it is far worse now.

  std::optional<SameCode> same_code;
  bool has_f64_twin = false;  ///< Its run has the same test in f64.

  const Judgement& judgement() const {
    return assessments.empty() ? without_numbers : assessments.front().judgement;
  }

  const std::vector<std::string>& passes_on() const { return split_or_none().passes_on; }
  /// The platforms that its advice is for, if it passes on others.
  const std::vector<std::string>& fails_on() const { return split_or_none().fails_on; }
  const Split& split_or_none() const {
    static const Split kNone;
    return split ? *split : kNone;
  }

  bool is_blamed_on(Blame blame) const {
    return failure->experiment && failure->experiment->blame == blame;
  }
  std::span<const Culprit> culprits() const {
    return failure->experiment ? failure->experiment->culprits : std::span<const Culprit>{};
  }

  bool has_own_line() const { return location != nullptr && !location_is_shared; }

  const Suggestion* suggestion() const {
    if (assessments.empty()) return nullptr;
    const std::optional<Suggestion>& first = assessments.front().suggestion;
    return first ? &*first : nullptr;
  }
};

/// Findings that agree on the grouping keys. Parts that are not grouped by, or unknown, are empty.
struct Cluster {
  std::optional<Dtype> dtype;
  std::string op;
  std::string platform;
  std::optional<Verdict> verdict;
  std::string message;  ///< For failures that are not numeric: their message, numbers masked.
  std::string example;  ///< The same with the numbers of the first of them.
  bool numbers_vary = false;
  std::vector<size_t> findings;
};

/// A failure of the baseline that is not among today's.
struct GoneFailure {
  std::string test;
  std::string suite;
  std::string platform;
  bool passed = false;  ///< Else it may not have run at all.
};

/// How the failing tests of each op fare on each platform.
struct PlatformMatrix {
  struct Cell {
    uint64_t failed = 0;
    uint64_t passed = 0;
  };
  std::vector<std::string> platforms;
  std::map<std::string, std::vector<Cell>> ops;
};

/// The edits that the advice comes to in a checkout.
struct Patch {
  std::string diff;
  size_t covered = 0;  ///< The failures that get all of their advice from it.
};

/// A test that passes, though a result has moved far beyond its noise.
struct Drift {
  std::string test;
  const Frame* location = nullptr;
  Movement movement;
};

/// What an incomplete run printed last.
struct RunEnding {
  std::string run;
  std::string lines;
};

struct Report {
  std::shared_ptr<const Evidence> evidence;  ///< Owns what the findings point to.
  std::vector<Finding> findings;
  std::vector<std::string> platforms;  ///< Of the jobs with tests, unless there are too many.
  std::vector<Cluster> clusters;
  PlatformMatrix matrix;                         ///< Empty with fewer than two platforms.
  std::optional<std::vector<GoneFailure>> gone;  ///< Set when there is a baseline.
  std::vector<Drift> drifted;                    ///< The worst first.
  std::vector<std::string> patterns;             ///< What several failures have in common.
  std::vector<std::string> caveats;              ///< What the advice cannot know.
  std::vector<std::string> warnings;
  std::vector<RunEnding> endings;
  std::optional<Patch> patch;          ///< Set when there is a checkout.
  bool is_grouped_on_request = false;  ///< The rows that people read are then the clusters too.
  bool has_tests = false;
  uint64_t passed = 0;
};

}  // namespace nearmiss
