#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "change/hunks.hpp"
#include "explain/state_runner.hpp"

namespace nearmiss::explain {

using change::Pieces;

/// A state is `broken` for a test if it says nothing of it, as when it does not build.
enum class Health : uint8_t { good, bad, broken };

Health health_of(const SoughtTest& test, const Outcome& outcome);

Pieces operator+(Pieces one, const Pieces& other);
Pieces operator-(Pieces one, const Pieces& other);
Pieces all_of(std::span<const Pieces> parts);

/// Runs each set of pieces once, and remembers what came of it.
class OutcomeCache {
 public:
  OutcomeCache(std::span<const SoughtTest> tests, const Pieces& all,
               StateRunner<Pieces> experiments);

  Outcome outcome(const SoughtTest& test, const Pieces& applied);
  Health health(const SoughtTest& test, const Pieces& applied) {
    return health_of(test, outcome(test, applied));
  }
  /// Whether some test has this health.
  bool has(Health health, const Pieces& applied);
  /// Runs it afresh. A test that comes out the other way is flaky.
  void repeat(const Pieces& applied);
  bool is_flaky(const SoughtTest& test) const { return flaky_.contains(test.number); }

  bool is_time_up() const { return experiments_.is_time_up(); }
  bool has_a_run_to_spare() const { return experiments_.has_a_run_to_spare(); }

 private:
  std::span<const SoughtTest> tests_;
  StateRunner<Pieces> experiments_;
  std::map<Pieces, Outcomes> known_;
  std::set<size_t> flaky_;
};

/// A few of the parts that are enough for `holds`, and none of which it can do without. It must
/// hold for all of them, and not for none.
std::vector<Pieces> minimal_subset(const std::vector<Pieces>& parts,
                                   const std::function<bool(const Pieces&)>& holds);

}  // namespace nearmiss::explain
