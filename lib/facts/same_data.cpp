#include "facts/same_data.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace nearmiss {
namespace {

enum class DataLikeness : uint8_t { other, similar_data, same_data, same_tolerance_too };

DataLikeness likeness_of(const RecordedAssertion& assertion, const Margin& now,
                         const RecordedAssertion& earlier, const Margin& before) {
  const double gap = std::abs(now.size - before.size);
  if (now.total != before.total || now.band != before.band) return DataLikeness::other;
  // A bug in code that both sides go through changes the size too.
  if (!before.is_unseeded && !(gap <= now.error + before.error + kSizeSlack * now.size))
    return gap <= now.size / 100 ? DataLikeness::similar_data : DataLikeness::other;
  return tolerance_of(assertion, now) == tolerance_of(earlier, before)
             ? DataLikeness::same_tolerance_too
             : DataLikeness::same_data;
}

DataLikeness likeness_of(const RecordedTest& now, const RecordedTest& before) {
  if (now.assertions.empty() || before.assertions.empty()) return DataLikeness::other;
  DataLikeness least = DataLikeness::same_tolerance_too;
  for (size_t i = 0; i < std::min(now.assertions.size(), before.assertions.size()); ++i) {
    const RecordedAssertion& one = now.assertions[i];
    const RecordedAssertion& other = before.assertions[i];
    if (one.margins.empty() || other.margins.empty() || one.dtype != other.dtype)
      return DataLikeness::other;
    least = std::min(least, likeness_of(one, one.margins.front(), other, other.margins.front()));
  }
  return least;
}

/// Where all data has changed, each item would otherwise be tried with every other.
constexpr size_t kFurthestMove = 1000;

/// The most alike are paired first, and of those the ones that are `in_place`.
template <class Item>
std::vector<const Item*> pair_by_likeness(std::span<const Item* const> in_place,
                                          std::vector<const Item*> left, const auto& likeness) {
  std::vector<const Item*> pairs(in_place.size());
  std::unordered_set<const Item*> taken;
  for (const DataLikeness least : {DataLikeness::same_tolerance_too, DataLikeness::same_data,
                                   DataLikeness::similar_data, DataLikeness::other}) {
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (pairs[i] == nullptr && in_place[i] != nullptr && !taken.contains(in_place[i]) &&
          likeness(i, *in_place[i]) >= least)
        taken.insert(pairs[i] = in_place[i]);
    }
    std::erase_if(left, [&](const Item* it) { return taken.contains(it); });
    for (size_t i = 0; i < pairs.size() && least != DataLikeness::other; ++i) {
      if (pairs[i] != nullptr) continue;
      const auto near = std::span(left).first(std::min(left.size(), kFurthestMove));
      const auto found =
          std::ranges::find_if(near, [&](const Item* it) { return likeness(i, *it) >= least; });
      if (found == near.end()) continue;
      taken.insert(pairs[i] = *found);
      left.erase(left.begin() + (found - near.begin()));
    }
  }
  return pairs;
}

}  // namespace

std::vector<const RecordedTest*> same_cases(std::span<const RecordedTest* const> now,
                                            std::span<const RecordedTest* const> named,
                                            std::vector<const RecordedTest*> before) {
  return pair_by_likeness(named, std::move(before), [&](size_t i, const RecordedTest& old) {
    return likeness_of(*now[i], old);
  });
}

std::vector<const Margin*> same_rounds(const RecordedAssertion& now,
                                       const RecordedAssertion& before) {
  std::vector<const Margin*> in_place;
  in_place.reserve(now.margins.size());
  for (size_t i = 0; i < now.margins.size(); ++i)
    in_place.push_back(same_iteration(before, now.margins[i], i));
  std::vector<const Margin*> all;
  all.reserve(before.margins.size());
  for (const Margin& margin : before.margins) all.push_back(&margin);
  // A test with larger arrays is still held to its tolerance.
  if (!in_place.empty() && in_place.front() == nullptr && !all.empty())
    in_place.front() = all.front();
  return pair_by_likeness<Margin>(in_place, std::move(all), [&](size_t i, const Margin& old) {
    return likeness_of(now, now.margins[i], before, old);
  });
}

}  // namespace nearmiss
