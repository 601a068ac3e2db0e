#include "support/conveyor.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "support/helper_thread.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

class Conveyor {
 public:
  explicit Conveyor(const std::vector<Stage>& stages) : stages_(stages), states_(stages.size()) {}

  void work() {
    std::unique_lock lock(mutex_);
    while (!is_finished()) {
      if (const std::optional<size_t> stage = furthest_behind()) {
        step(*stage, lock);
      } else {
        give_up_core();
        has_work_.wait(lock);
        take_core_back();
      }
    }
    has_work_.notify_all();
  }

 private:
  struct State {
    size_t done = 0;
    bool is_busy = false;
  };

  /// The first stage's backlog is the free slots.
  size_t backlog(size_t stage) const {
    if (stage < first_open_) return 0;
    const size_t ahead =
        stage == 0 ? states_.back().done + kConveyorSlots : states_[stage - 1].done;
    return ahead - states_[stage].done;
  }

  bool is_finished() const {
    return first_open_ == stages_.size() ||
           (first_open_ > 0 && states_.back().done == states_[first_open_ - 1].done);
  }

  std::optional<size_t> furthest_behind() const {
    std::optional<size_t> chosen;
    for (size_t stage = 0; stage < stages_.size(); ++stage) {
      if (!states_[stage].is_busy && backlog(stage) > (chosen ? backlog(*chosen) : 0))
        chosen = stage;
    }
    return chosen;
  }

  void step(size_t stage, std::unique_lock<std::mutex>& lock) {
    State& state = states_[stage];
    state.is_busy = true;
    const size_t slot = state.done % kConveyorSlots;
    lock.unlock();
    const bool goes_on = run(stage, slot);
    lock.lock();
    state.is_busy = false;
    if (goes_on) ++state.done;
    if (!goes_on) first_open_ = std::max(first_open_, stage + 1);
    // Waking a thread can cost as much as a step does, so it is left until there is much to do.
    if (++steps_ % (kConveyorSlots / 4) == 0) has_work_.notify_one();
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
  size_t steps_ = 0;
  std::mutex mutex_;
  std::condition_variable has_work_;
};

}  // namespace

bool run_conveyor(const std::vector<Stage>& stages) {
  if (!take_idle_core()) return false;
  Conveyor conveyor(stages);
  HelperThread helper([&] { conveyor.work(); });
  conveyor.work();
  helper.finish();
  give_up_core();
  return true;
}

}  // namespace nearmiss
