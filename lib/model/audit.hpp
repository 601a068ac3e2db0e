#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"
#include "support/names.hpp"

/// What `lib/audit/` returns: each recorded assertion's tolerance beside what it needs.
namespace nearmiss {

/// In the order in which they are shown.
enum class Flaw : uint8_t { cannot_fail, loose, fragile };

/// Why an assertion cannot fail.
enum class Blindness : uint8_t { zeros_pass, itself, empty, nan };

/// Why no tighter tolerance is known for an assertion.
enum class WhyNotTightened : uint8_t { not_measured, unseeded, misses, other_cases, far_off };

template <>
struct EnumNames<Flaw> {
  static constexpr auto kAll = std::to_array<std::string_view>({"cannot_fail", "loose", "fragile"});
};

struct RecordedCase {
  const Recording* recording = nullptr;
  const RecordedTest* test = nullptr;
  const RecordedAssertion* assertion = nullptr;
};

/// One assertion of a test's body, in all the cases and records where it has one dtype and
/// tolerance.
struct AuditedAssertion {
  std::vector<RecordedCase> cases;
  std::string file;        ///< From the checkout's root, if it was found there.
  bool is_stated = false;  ///< Else its tolerance is a framework's or a helper's default.
  bool is_silenced = false;
  bool has_other_dtypes = false;  ///< On its line.
  std::optional<Flaw> flaw;
  Blindness blindness = Blindness::zeros_pass;
  std::optional<WhyNotTightened> why_not_tightened;

  // Of the round that comes nearest to failing. They are shares of its largest value, if
  // `is_relative`.
  RecordedCase worst;
  const Margin* worst_iteration = nullptr;
  bool is_relative = false;
  double allows = 0;
  double needs = 0;  ///< Its error and its noise.

  double safe_share = 1;  ///< Of today's tolerance, which would leave wide room.
  Tolerance tightened;    ///< Today's, if it cannot be tightened.

  const RecordedAssertion& first() const { return *cases.front().assertion; }
  const Frame& location() const { return first().frames.front(); }
  bool is_a_finding() const { return flaw && !is_silenced; }
};

struct Audit {
  std::shared_ptr<const Evidence> evidence;  ///< Owns what the assertions point to.
  std::vector<AuditedAssertion> assertions;
  /// One for each line and flaw, by the worst assertion there; the most important first.
  std::vector<size_t> findings;
  std::vector<std::string> warnings;
};

}  // namespace nearmiss
