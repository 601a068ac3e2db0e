#include "support/conveyor.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "support/helper_thread.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

constexpr size_t kThreads = 2;
constexpr size_t kOwnSlots = kConveyorSlots / kThreads;

size_t owner_of(size_t slot) {
  return slot / kOwnSlots;
}

class Conveyor {
 public:
  explicit Conveyor(const std::vector<Stage>& stages) : stages_(stages), states_(stages.size()) {
    for (size_t slot = 0; slot < kConveyorSlots; ++slot) free_[owner_of(slot)].push_back(slot);
  }

  void work(size_t thread) {
    std::unique_lock lock(mutex_);
    while (!is_finished()) {
      const std::optional<size_t> stage = next_for(thread);
      if (stage) {
        step(*stage, thread, lock);
      } else {
        wait(lock);
      }
    }
    has_work_.notify_all();
  }

 private:
  struct State {
    size_t done = 0;
    bool is_busy = false;
  };

  bool is_finished() const {
    return first_open_ == stages_.size() ||
           (first_open_ > 0 && states_.back().done == states_[first_open_ - 1].done);
  }

  size_t& slot_at(size_t stage) { return slots_[states_[stage].done % kConveyorSlots]; }

  /// The thread's own items go first, and early stages before late ones, since the other thread's
  /// items queue behind them. Where the last stage is the slow one, whoever is free takes it.
  std::optional<size_t> next_for(size_t thread) {
    constexpr size_t kLongQueue = kOwnSlots * 3 / 4;
    for (size_t stage = std::max<size_t>(first_open_, 1); stage < stages_.size(); ++stage) {
      const size_t queue = states_[stage - 1].done - states_[stage].done;
      const bool is_own = queue > 0 && owner_of(slot_at(stage)) == thread;
      const bool is_behind = stage + 1 == stages_.size() && queue > kLongQueue;
      if (!states_[stage].is_busy && (is_own || is_behind)) return stage;
    }
    if (first_open_ > 0 || states_.front().is_busy || free_[thread].empty()) return std::nullopt;
    return 0;
  }

  void step(size_t stage, size_t thread, std::unique_lock<std::mutex>& lock) {
    if (stage == 0) {
      slot_at(0) = free_[thread].back();
      free_[thread].pop_back();
    }
    const size_t slot = slot_at(stage);
    states_[stage].is_busy = true;
    if (next_for(1 - thread)) has_work_.notify_one();
    lock.unlock();
    const bool goes_on = run(stage, slot);
    lock.lock();
    states_[stage].is_busy = false;
    if (goes_on) ++states_[stage].done;
    if (!goes_on) first_open_ = std::max(first_open_, stage + 1);
    if (stage + 1 == stages_.size()) free_[owner_of(slot)].push_back(slot);
    ++steps_;
  }

  /// Waking a thread can cost as much as a step does, so it stays up for about that long.
  void wait(std::unique_lock<std::mutex>& lock) {
    has_work_.notify_one();
    const size_t seen = steps_;
    lock.unlock();
    const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(60);
    while (steps_ == seen && std::chrono::steady_clock::now() < until) std::this_thread::yield();
    lock.lock();
    if (steps_ != seen || is_finished()) return;
    give_up_core();
    has_work_.wait(lock);
    take_core_back();
  }

  bool run(size_t stage, size_t slot) {
    try {
      return stages_[stage](slot);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      first_open_ = stages_.size();
      has_work_.notify_all();
      throw;
    }
  }

  const std::vector<Stage>& stages_;
  std::vector<State> states_;
  size_t first_open_ = 0;  ///< The stages before this one have had their last item.
  std::array<size_t, kConveyorSlots> slots_{};  ///< Of the items on the way, in their order.
  /// The slot that was freed last is still in its thread's cache, and is taken first.
  std::array<std::vector<size_t>, kThreads> free_;
  std::atomic<size_t> steps_ = 0;
  std::mutex mutex_;
  std::condition_variable has_work_;
};

}  // namespace

bool run_conveyor(const std::vector<Stage>& stages) {
  if (!take_idle_core()) return false;
  Conveyor conveyor(stages);
  HelperThread helper([&] { conveyor.work(1); });
  conveyor.work(0);
  helper.finish();
  give_up_core();
  return true;
}

}  // namespace nearmiss
