#include "explain/outcome_cache.hpp"

#include <algorithm>
#include <cmath>

#include "support/lists.hpp"

namespace nearmiss::explain {
namespace {

using Holds = std::function<bool(const Pieces&)>;

std::vector<Pieces> halve(const Pieces& kept, std::span<const Pieces> parts, const Holds& holds) {
  if (parts.size() <= 1) return {parts.begin(), parts.end()};
  const std::span<const Pieces> front = parts.first(parts.size() / 2);
  const std::span<const Pieces> back = parts.subspan(front.size());
  if (holds(kept + all_of(front))) return halve(kept, front, holds);
  if (holds(kept + all_of(back))) return halve(kept, back, holds);
  // It takes some of each half.
  std::vector<Pieces> least = halve(kept + all_of(back), front, holds);
  if (holds(kept + all_of(least))) return least;
  std::vector<Pieces> more = halve(kept + all_of(least), back, holds);
  move_to_end(least, more);
  return least;
}

/// Halving keeps two parts that have no bearing if neither builds without the other.
bool drop_a_pair(std::vector<Pieces>& parts, const Holds& holds) {
  constexpr size_t kMostParts = 8;
  if (parts.size() < 3 || parts.size() > kMostParts) return false;
  for (size_t one = 0; one < parts.size(); ++one) {
    for (size_t other = one + 1; other < parts.size(); ++other) {
      if (!holds(all_of(parts) - parts[one] - parts[other])) continue;
      parts.erase(parts.begin() + static_cast<ptrdiff_t>(other));
      parts.erase(parts.begin() + static_cast<ptrdiff_t>(one));
      return true;
    }
  }
  return false;
}

}  // namespace

Health health_of(const SoughtTest& test, const Outcome& outcome) {
  if (outcome.is_green() || are_alike(outcome, test.before, test.has_steady_figures))
    return Health::good;
  if (says_nothing(outcome, test.after)) return Health::broken;
  // With random input, a test may miss by a hair in any state.
  const bool is_another_matter =
      !test.has_steady_figures && !outcome.misses.empty() && std::isfinite(test.after.error()) &&
      kSpreadOfChance * kSpreadOfChance * outcome.error() < test.after.error();
  return is_another_matter ? Health::good : Health::bad;
}

Pieces operator+(Pieces one, const Pieces& other) {
  one.insert(other.begin(), other.end());
  return one;
}

Pieces operator-(Pieces one, const Pieces& other) {
  for (const size_t piece : other) one.erase(piece);
  return one;
}

Pieces all_of(std::span<const Pieces> parts) {
  Pieces all;
  for (const Pieces& part : parts) all.insert(part.begin(), part.end());
  return all;
}

OutcomeCache::OutcomeCache(std::span<const SoughtTest> tests, const Pieces& all,
                           StateRunner<Pieces> experiments)
    : tests_(tests), experiments_(std::move(experiments)) {
  for (const SoughtTest& test : tests) {
    for (const bool is_applied : {false, true}) {
      Outcomes& outcomes = known_[is_applied ? all : Pieces{}];
      outcomes.resize(std::max(outcomes.size(), test.number + 1));
      outcomes[test.number] = is_applied ? test.after : test.before;
    }
  }
}

Outcome OutcomeCache::outcome(const SoughtTest& test, const Pieces& applied) {
  auto known = known_.find(applied);
  if (known == known_.end() && is_time_up()) return {};
  if (known == known_.end()) known = known_.emplace(applied, experiments_.run(applied)).first;
  return known->second.at(test.number);
}

bool OutcomeCache::has(Health health, const Pieces& applied) {
  return std::ranges::any_of(
      tests_, [&](const SoughtTest& test) { return this->health(test, applied) == health; });
}

void OutcomeCache::repeat(const Pieces& applied) {
  if (is_time_up()) return;
  const Outcomes again = experiments_.run(applied);
  const Outcomes& first = known_.try_emplace(applied, again).first->second;
  for (const SoughtTest& test : tests_) {
    const Health then = health_of(test, first.at(test.number));
    const Health now = health_of(test, again.at(test.number));
    if (then != now && then != Health::broken && now != Health::broken) flaky_.insert(test.number);
  }
}

std::vector<Pieces> minimal_subset(const std::vector<Pieces>& parts, const Holds& holds) {
  std::vector<Pieces> least = halve({}, parts, holds);
  while (drop_a_pair(least, holds)) {
  }
  return least;
}

}  // namespace nearmiss::explain
