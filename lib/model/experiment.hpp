#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "model/judgement.hpp"
#include "support/names.hpp"

/// What `nearmiss explain` has found by running a test with and without parts of a change.
namespace nearmiss {

/// Lines count in the new version. Those that were only removed stand between their neighbours.
struct ChangedLines {
  std::string file;  ///< From the checkout's root.
  uint64_t line = 1;
  uint64_t end_line = 1;
  std::string diff;  ///< The first few of them, each after its `-` or `+`.
  bool is_in_a_test = false;

  bool operator==(const ChangedLines&) const = default;
};

using CulpritKey = std::tuple<std::string_view, uint64_t, uint64_t>;

/// The least of a change that breaks a test.
struct Culprit {
  std::vector<ChangedLines> places;  ///< Several only work together. The likeliest is first.
  std::string commit;                ///< Empty unless the commits were searched.
  /// How far it moves the result without the test's other culprits; empty if that is not measured.
  std::optional<double> times_noise;
  /// On the failure that it causes alone, where that is another than the one in the report.
  std::optional<Verdict> own_verdict;
  bool only_moves = false;  ///< It changes the error, and would not fail the test alone.

  /// The same for each test that it breaks. It must have a place.
  CulpritKey key() const {
    return {places.front().file, places.front().line, places.front().end_line};
  }
  bool operator==(const Culprit&) const = default;
};

/// Where a failure comes from. Those from `not_run_here` on are the reasons for not knowing.
enum class Blame : uint8_t {
  change,
  base,  ///< The test fails alike without the change.
  chance,
  elsewhere,  ///< It fails in a log, and passes here.
  not_run_here,
  base_does_not_run,
  copy_not_used,  ///< Some of the changed code is not what the command runs.
  out_of_time,
  not_found,
};

template <>
struct EnumNames<Blame> {
  static constexpr auto kAll = std::to_array<std::string_view>(
      {"change", "base", "chance", "elsewhere", "not_run_here", "base_does_not_run",
       "copy_not_used", "out_of_time", "not_found"});
};

struct Experiment {
  Blame blame = Blame::not_found;
  std::vector<Culprit> culprits;
  bool is_a_new_test = false;

  bool operator==(const Experiment&) const = default;
};

}  // namespace nearmiss
