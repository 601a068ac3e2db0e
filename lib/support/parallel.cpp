#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include "support/helper_thread.hpp"

namespace nearmiss {
namespace {

size_t usable_cores = 1;
std::atomic<ptrdiff_t> idle_cores = 0;

}  // namespace

void set_core_limit(size_t cores) {
  usable_cores = cores;
  idle_cores = static_cast<ptrdiff_t>(cores) - 1;
}

size_t core_limit() {
  return usable_cores;
}

bool take_idle_core() {
  for (ptrdiff_t idle = idle_cores; idle > 0;) {
    if (idle_cores.compare_exchange_weak(idle, idle - 1)) return true;
  }
  return false;
}

void give_up_core() {
  ++idle_cores;
}

void take_core_back() {
  --idle_cores;
}

void for_each_in_parallel(size_t count, const std::function<void(size_t)>& work) {
  // Neighbours of a long list share cache lines, so they go to one thread.
  const size_t share = std::max<size_t>(1, count / (64 * usable_cores));
  std::atomic<size_t> next = 0;
  const auto take_turn = [&] {
    const size_t first = next.fetch_add(share);
    for (size_t index = first; index < std::min(first + share, count); ++index) work(index);
    return first < count;
  };
  const auto help = [&] {
    for (bool goes_on = true; goes_on;) goes_on = take_turn();
    give_up_core();
  };
  std::deque<HelperThread> helpers;
  for (bool goes_on = true; goes_on; goes_on = take_turn()) {
    // A core may fall idle at any time. Where the system has no thread to give, a helper is
    // deferred and finds nothing left to do.
    while (helpers.size() + 1 < count && next < count && take_idle_core())
      helpers.emplace_back(help);
  }
  give_up_core();
  for (HelperThread& helper : helpers) helper.finish();
  take_core_back();
}

}  // namespace nearmiss
