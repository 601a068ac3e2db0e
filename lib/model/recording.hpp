#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/comparison.hpp"

/// What a recorder has seen of a run's comparisons, the passing ones too.
namespace nearmiss {

/// How a run of the tests differs from the one whose outcome counts. All of these go on past a
/// miss.
enum class Probe : uint8_t { none, past_misses, again, up, down, zero };

/// `messages` is no recorder: the failures' own figures were read under each rounding direction.
/// `cargo` has only the assertions that `nearmiss explain` has made print their values.
enum class Recorder : uint8_t { pytest, gtest, catch2, messages, cargo };

/// What the two sides of a comparison hold.
enum class Content : uint8_t { numbers, empty, nan };

/// The runs that measure noise. The plain one is last, for the sake of the files that tests write.
inline constexpr std::array kNoiseProbes{Probe::up, Probe::down, Probe::zero, Probe::again};

template <>
struct EnumNames<Content> {
  static constexpr auto kAll = std::to_array<std::string_view>({"numbers", "empty", "nan"});
};
template <>
struct EnumNames<Probe> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"none", "past_misses", "again", "up", "down", "zero"});
};
template <>
struct EnumNames<Recorder> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"pytest", "gtest", "catch2", "messages", "cargo"});
};

/// A margin's size may be stored with only seven digits, and so be off by this share.
inline constexpr double kSizeSlack = 1e-6;

/// One comparison or, in a long loop, the worst of those whose values are of one magnitude.
struct Margin {
  double size = 0;      ///< The largest value; 0 where the test computes the error itself.
  double error = 0;     ///< The largest difference.
  double relative = 0;  ///< Of several elements: the largest against its own expected value.
  double over = 0;      ///< The error over what the assertion allows.
  uint64_t total = 1;
  Content content = Content::numbers;
  Tolerance tolerance;      ///< Empty if it is that of the assertion's first round.
  std::optional<int> band;  ///< That magnitude.
  double checksum = 0;  ///< Shows whether a probe has reached the values. Gone once they are read.
  /// How far rounding moves `error`, `relative` and `over`. Empty if that was not measured.
  std::optional<double> noise;
  double relative_noise = 0;
  double over_noise = 0;
  double largest_move = 0;    ///< Of `error`, if one run moved it far more than its noise.
  bool is_all_noise = false;  ///< Rounding moves the values by a good part of themselves.
  bool is_unseeded = false;   ///< It differs between two plain runs.

  bool operator==(const Margin&) const = default;
};

/// All that one test compares at one place.
struct RecordedAssertion {
  std::string family;
  std::vector<Frame> frames;  ///< Outermost first.
  std::optional<Dtype> dtype;
  PassRule rule;
  Tolerance tolerance;           ///< In its first round.
  bool is_out_of_reach = false;  ///< Its values come from where no probe has an effect.
  std::vector<Margin> margins;
  std::vector<Comparison> misses;  ///< Those that fail the test.

  bool operator==(const RecordedAssertion&) const = default;
};

inline const Tolerance& tolerance_of(const RecordedAssertion& assertion, const Margin& margin) {
  return margin.tolerance == Tolerance{} ? assertion.tolerance : margin.tolerance;
}

/// The margin of the same round of a loop as this one, which is the `index`th; null if there is
/// none.
inline const Margin* same_iteration(const RecordedAssertion& in, const Margin& margin,
                                    size_t index) {
  const auto found =
      margin.band ? std::ranges::find(in.margins, margin.band, &Margin::band)
                  : in.margins.begin() + static_cast<ptrdiff_t>(std::min(index, in.margins.size()));
  if (found == in.margins.end() || found->band != margin.band) return nullptr;
  return margin.band || found->total == margin.total ? &*found : nullptr;
}

struct RecordedTest {
  std::string test;
  std::string error;  ///< The kind of its failure; empty if it passed.
  /// The coarsest type whose results were moved by a ULP, as no rounding direction reaches them.
  std::optional<Dtype> shaken;
  std::vector<RecordedAssertion> assertions;
  std::vector<Frame> unmeasured;  ///< Where it held values that are no floats to a tolerance.

  bool operator==(const RecordedTest&) const = default;
};

/// One process's tests.
struct Recording {
  Recorder recorder = Recorder::pytest;
  Probe probe = Probe::none;
  std::string program;  ///< A probe has that of the recording which it repeats.
  bool is_whole = false;
  bool has_noise = false;
  bool goes_past_misses = false;  ///< It has the failing tests' later assertions too.
  bool has_no_log = false;        ///< The recorder wrote the file itself.
  uint64_t faults = 0;            ///< The recorder's own.
  std::string first_fault;
  std::vector<RecordedTest> tests;
  std::vector<std::string> skipped_cases;  ///< Of parametrised tests.
  uint64_t deselected = 0;

  bool operator==(const Recording&) const = default;
};

}  // namespace nearmiss
