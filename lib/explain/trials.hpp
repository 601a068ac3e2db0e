#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "change/hunks.hpp"
#include "explain/experiments.hpp"

namespace nearmiss::explain {

using change::Edits;

/// A state is `broken` for a test if it says nothing of it, as when it does not build.
enum class Health : uint8_t { good, bad, broken };

Health health_of(const SoughtTest& test, const Outcome& outcome);

Edits operator+(Edits one, const Edits& other);
Edits operator-(Edits one, const Edits& other);
Edits all_of(std::span<const Edits> parts);

/// Runs each set of edits once, and remembers what came of it.
class Trials {
 public:
  Trials(std::span<const SoughtTest> tests, const Edits& all, Experiments<Edits> experiments);

  Outcome outcome(const SoughtTest& test, const Edits& applied);
  Health health(const SoughtTest& test, const Edits& applied) {
    return health_of(test, outcome(test, applied));
  }
  /// Whether some test has this health.
  bool has(Health health, const Edits& applied);
  /// Runs it afresh. A test that comes out the other way is flaky.
  void repeat(const Edits& applied);
  bool is_flaky(const SoughtTest& test) const { return flaky_.contains(test.number); }

  bool is_time_up() const { return experiments_.is_time_up(); }
  bool has_a_run_to_spare() const { return experiments_.has_a_run_to_spare(); }

 private:
  std::span<const SoughtTest> tests_;
  Experiments<Edits> experiments_;
  std::map<Edits, Outcomes> known_;
  std::set<size_t> flaky_;
};

/// A few of the parts that are enough for `holds`, and none of which it can do without. It must
/// hold for all of them, and not for none.
std::vector<Edits> least_of(const std::vector<Edits>& parts,
                            const std::function<bool(const Edits&)>& holds);

}  // namespace nearmiss::explain
