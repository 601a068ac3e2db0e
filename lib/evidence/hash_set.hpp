#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace nearmiss {

/// A set of hashes in one array. A job can pass millions of tests, and `std::unordered_set` takes
/// four times the memory for them and several cache misses for each.
class HashSet {
 public:
  /// False if it was there already.
  bool insert(uint64_t hash) {
    if (hash == kFree) return !std::exchange(has_zero_, true);
    if (2 * used_ >= slots_.size()) grow();
    uint64_t& slot = slots_[place_of(hash)];
    if (slot == hash) return false;
    slot = hash;
    ++used_;
    return true;
  }

  /// Makes a later `insert` quick, if other work comes between.
  void prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

  bool contains(uint64_t hash) const {
    return hash == kFree ? has_zero_ : slots_[place_of(hash)] == hash;
  }
  size_t size() const { return used_ + (has_zero_ ? 1U : 0U); }
  bool empty() const { return size() == 0; }

  std::vector<uint64_t> sorted() && {
    std::erase(slots_, kFree);
    if (has_zero_) slots_.push_back(0);
    slots_.shrink_to_fit();
    std::ranges::sort(slots_);
    return std::move(slots_);
  }

 private:
  static constexpr uint64_t kFree = 0;

  /// Where the hash is, or else where it belongs.
  size_t place_of(uint64_t hash) const {
    const size_t mask = slots_.size() - 1;
    size_t place = hash & mask;
    while (slots_[place] != hash && slots_[place] != kFree) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    for (const uint64_t hash : std::exchange(slots_, std::vector<uint64_t>(2 * slots_.size()))) {
      if (hash != kFree) slots_[place_of(hash)] = hash;
    }
  }

  std::vector<uint64_t> slots_ = std::vector<uint64_t>(16);  ///< A power of two, half of them free.
  size_t used_ = 0;
  bool has_zero_ = false;
};

}  // namespace nearmiss
