#pragma once

#include <functional>
#include <future>
#include <system_error>
#include <thread>

namespace nearmiss {

/// Does `work` on a thread of its own or, where the system has none to give, in `finish`.
/// `std::async` promises the same, but libc++'s hangs in that case.
class HelperThread {
 public:
  explicit HelperThread(const std::function<void()>& work) {
    std::packaged_task<void()> task(work);
    done_ = task.get_future();
    try {
      thread_ = std::thread(std::move(task));
    } catch (const std::system_error&) {
      done_ = std::async(std::launch::deferred, work);
    }
  }
  HelperThread(const HelperThread&) = delete;
  HelperThread& operator=(const HelperThread&) = delete;
  ~HelperThread() {
    if (thread_.joinable()) thread_.join();
  }

  /// Waits for the work, and throws what it threw.
  void finish() { done_.get(); }

 private:
  std::future<void> done_;
  std::thread thread_;
};

}  // namespace nearmiss
