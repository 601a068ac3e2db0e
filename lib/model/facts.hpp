#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"
#include "model/measurement.hpp"
#include "support/names.hpp"

/// What `lib/facts/` returns: all that is known of each failure, with no opinion on it.
namespace nearmiss {

enum class OpSource : uint8_t { message, test, file };
enum class Novelty : uint8_t { added, known };
/// A pass is inferred from a green job that ran the same command and names no passes.
enum class BaselinePass : uint8_t { named, inferred };
enum class Variation : uint8_t { deterministic, varies, heavy_tail };

template <>
struct EnumNames<OpSource> {
  static constexpr auto kAll = std::to_array<std::string_view>({"message", "test", "file"});
};
template <>
struct EnumNames<Novelty> {
  static constexpr auto kAll = std::to_array<std::string_view>({"new", "known"});
};
template <>
struct EnumNames<BaselinePass> {
  static constexpr auto kAll = std::to_array<std::string_view>({"named", "inferred"});
};
template <>
struct EnumNames<Variation> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"deterministic", "varies", "heavy_tail"});
};

/// One failed assertion of a test.
struct ComparisonFacts {
  const Comparison* comparison = nullptr;
  Measurement measured;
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

struct FailureFacts {
  const Run* run = nullptr;
  const Failure* failure = nullptr;

  // From its own log
  std::optional<Dtype> dtype;
  std::optional<DtypeSource> dtype_source;
  std::optional<InferredDtype> overruled_dtype;  ///< The user gave it, and the log says otherwise.
  std::string op;
  std::optional<OpSource> op_source;
  OpKind op_kind = OpKind::unknown;
  bool op_is_a_sum = false;  ///< Its results grow with the number of its terms.
  std::optional<uint64_t> terms;
  Platform platform;
  std::string job_platform;         ///< The label of the whole job, without the test's own device.
  uint64_t identity = 0;            ///< The same for this test in every run.
  uint64_t function = 0;            ///< A hash, the same for all cases of one test body and op.
  const Frame* location = nullptr;  ///< The test's own frame.
  bool location_is_shared = false;  ///< It is a helper's line or a macro's call site.
  Observed observed;                ///< The worst of each error.
  std::vector<ComparisonFacts> comparisons;  ///< In the order of the log.
  bool has_f64_twin = false;                 ///< Its run has the same test in f64.

  // From other runs
  uint64_t runs_seen = 1;  ///< Failed attempts on this platform, over all inputs.
  Repeats repeats;
  std::shared_ptr<const Split> split;  ///< One for all of the test's failures; may be null.
  /// By the same amount on several platforms, and it passes on none.
  bool fails_alike_everywhere = false;
  std::optional<SameCode> same_code;

  // From the baseline
  std::optional<Novelty> novelty;             ///< Set when there is a baseline.
  std::optional<BaselinePass> baseline_pass;  ///< It passed there, on this platform.
  std::optional<double> error_growth;  ///< This error over the baseline's, if clearly larger.
  bool has_worsened = false;  ///< It failed there too, and is new because it is far worse now.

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
};

/// A failure of the baseline that is not among today's.
struct GoneFailure {
  std::string test;
  std::string suite;
  std::string platform;
  bool passed = false;  ///< Else it may not have run at all.
};

/// A test that passes, though a result has moved far beyond its noise.
struct Drift {
  std::string test;
  const Frame* location = nullptr;
  Movement movement;
};

/// An assertion that allows more than it did in the baseline's record, by its worst case.
struct Loosened {
  std::string test;
  size_t tests = 1;
  const Frame* location = nullptr;
  Tolerance before;
  Tolerance now;
  std::string_view knob;  ///< "atol" or "rtol", if one of them grew from above 0; else empty.
  double times = 1;  ///< Of that knob, or else of all that it allows; infinite if it was exact.
  Movement movement;
  bool noise_could_fail_it = false;  ///< Under the old tolerance.
  double times_its_need = 1;         ///< The new tolerance over what the error and its noise need.

  /// What it would have been under the old tolerance. Null if it would have passed.
  std::shared_ptr<const Failure> failure;
  FailureFacts failure_facts;
  bool is_sure_to_fail = false;  ///< Else the record has too little of the array to tell.
};

/// An assertion of the baseline's record that no test has run now.
struct DroppedAssertion {
  std::string test;
  const Frame* location = nullptr;  ///< In the baseline.
  bool test_has_run = false;
};

/// What can make two runs of a test differ. The rounding direction is not among them, since runs
/// under another one are folded into a record's noise.
struct RunConditions {
  std::string platform;        ///< Its label; empty if that is unknown.
  std::string commit;          ///< The first digits; empty if the log shows none.
  std::optional<Dtype> dtype;  ///< What the user says that it computes in.
};

struct Facts {
  std::shared_ptr<const Evidence> evidence;  ///< Owns what the failures point to.
  std::vector<FailureFacts> failures;
  std::vector<std::string> platforms;  ///< Of the jobs with tests, unless there are too many.
  std::map<const Run*, RunConditions> conditions;  ///< Of each run, and the baseline's too.
  std::optional<std::vector<GoneFailure>> gone;    ///< Set when there is a baseline.
  std::vector<Drift> drifted;                      ///< The worst first.
  std::vector<Loosened> loosened;
  std::vector<DroppedAssertion> dropped;
  std::vector<std::string> warnings;
};

}  // namespace nearmiss
