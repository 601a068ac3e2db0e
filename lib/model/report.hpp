#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/advice.hpp"
#include "model/facts.hpp"
#include "model/judgement.hpp"
#include "support/names.hpp"

/// What `lib/summary/` returns, and every output format is written from. In its sentences, text
/// between backticks is code or comes from a log.
namespace nearmiss {

enum class GroupKey : uint8_t { dtype, op, platform, verdict };

inline constexpr std::array kDefaultGroupKeys{GroupKey::dtype, GroupKey::op, GroupKey::platform};

template <>
struct EnumNames<GroupKey> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"dtype", "op", "platform", "verdict"});
};

/// What the stages have returned. The verdicts and the advice are in the order of the failures.
struct Conclusions {
  std::shared_ptr<const Facts> facts;
  std::vector<FailureVerdict> verdicts;
  std::vector<FailureAdvice> advice;
  std::vector<LoosenedVerdict> loosened;
};

/// All that is said of one failed assertion.
struct Assessment {
  const ComparisonFacts& facts;
  Judgement judgement;  ///< Its last reason says why, if there is no suggestion.
  const std::optional<Suggestion>& suggestion;
};

/// All that is said of one failure. Its place and its counts are those of the deciding assertion.
struct Finding {
  const FailureFacts& facts;
  const FailureVerdict& judged;
  std::vector<Assessment> assessments;  ///< The deciding one first.
  Observed observed;
  const Frame* location = nullptr;  ///< The test's frame at the deciding assertion.
  const Frame* helper = nullptr;    ///< The project's helper that made the assertion.
  bool location_is_shared = false;  ///< It is a helper's line or a macro's call site.
  bool is_repeat = false;  ///< A worse run of the same failure stands for it where people read.

  const Judgement& judgement() const {
    return assessments.empty() ? judged.without_numbers : assessments.front().judgement;
  }

  const Suggestion* suggestion() const {
    if (assessments.empty()) return nullptr;
    const std::optional<Suggestion>& first = assessments.front().suggestion;
    return first ? &*first : nullptr;
  }

  bool has_own_line() const { return location != nullptr && !location_is_shared; }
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
  /// The tests' lines in the checkout, where the log has only a helper's or a macro's call site.
  std::map<const FailureFacts*, Frame> own_lines;
};

/// What an incomplete run printed last.
struct RunEnding {
  std::string run;
  std::string lines;
};

struct Report {
  std::shared_ptr<const Evidence> evidence;
  std::shared_ptr<const Conclusions> conclusions;  ///< Owns what the findings point to.
  std::shared_ptr<const Patch> patch;              ///< Set when there is a checkout.
  std::vector<Finding> findings;
  std::vector<Cluster> clusters;
  PlatformMatrix matrix;              ///< Empty with fewer than two platforms.
  std::vector<std::string> patterns;  ///< What several failures have in common.
  std::vector<std::string> caveats;   ///< What the advice cannot know.
  std::vector<std::string> warnings;
  std::vector<RunEnding> endings;
  bool is_grouped_on_request = false;  ///< The rows that people read are then the clusters too.
  bool has_tests = false;
  uint64_t passed = 0;

  const Facts& facts() const { return *conclusions->facts; }
  /// Some assertion checks less than it did, and rounding does not justify that.
  bool checks_less() const {
    return !facts().dropped.empty() ||
           !std::ranges::all_of(conclusions->loosened, &LoosenedVerdict::is_justified);
  }
};

}  // namespace nearmiss
