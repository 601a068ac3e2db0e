#include "input/read_ahead.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace nearmiss {
namespace {

/// Lines that own their text.
class alignas(64) Batch {
 public:
  /// False if the line does not fit; an empty batch grows to fit any line.
  bool add(const Line& line) {
    const size_t size = line.text.size() + line.job.size() + line.stream.size() + line.tag.size();
    if (used_ + size > text_.size() || lines_.size() == kMostLines) {
      if (!lines_.empty()) return false;
      text_.resize(std::max(size, kBytes));
    }
    const std::string_view text = keep(line.text);
    lines_.push_back({text, text.substr(text.size() - line.body.size()), line.number,
                      keep(line.job), keep(line.stream), keep(line.tag), line.is_boundary});
    return true;
  }

  void clear() {
    lines_.clear();
    used_ = 0;
  }

  const std::vector<Line>& lines() const { return lines_; }

 private:
  static constexpr size_t kBytes = size_t{256} * 1024;
  static constexpr size_t kMostLines = 4096;

  std::string_view keep(std::string_view part) {
    if (part.empty()) return {};
    char* kept = text_.data() + used_;
    std::memcpy(kept, part.data(), part.size());
    used_ += part.size();
    return {kept, part.size()};
  }

  std::vector<char> text_;
  size_t used_ = 0;
  std::vector<Line> lines_;
};

/// libstdc++'s own semaphore spins, and in some releases can miss a wake-up.
class Semaphore {
 public:
  explicit Semaphore(size_t count) : count_(count) {}

  void release() {
    const std::scoped_lock lock(mutex_);
    ++count_;
    changed_.notify_one();
  }

  void acquire() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return count_ > 0; });
    --count_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t count_;
};

/// A ring of batches between the thread that fills them and the one that empties them. An empty
/// batch marks the end.
class Ring {
 public:
  bool add(const Line& line) {
    if (batches_[filling_].add(line)) return true;
    hand_over();
    return batches_[filling_].add(line) && !abandoned_;
  }

  void close() {
    if (!batches_[filling_].lines().empty()) hand_over();
    filled_.release();
  }

  /// Takes every batch, also after `receive` has had enough, so that the filler is never stuck.
  void drain(const std::function<bool(const Line&)>& receive) {
    for (size_t at = 0;; at = (at + 1) % kBatches) {
      filled_.acquire();
      if (batches_[at].lines().empty()) break;
      try {
        for (const Line& line : batches_[at].lines()) {
          if (abandoned_.load(std::memory_order_relaxed) || !receive(line)) {
            abandoned_ = true;
            break;
          }
        }
      } catch (...) {
        failure_ = std::current_exception();
        abandoned_ = true;
      }
      free_.release();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr size_t kBatches = 8;

  void hand_over() {
    filled_.release();
    free_.acquire();
    filling_ = (filling_ + 1) % kBatches;
    batches_[filling_].clear();
  }

  std::array<Batch, kBatches> batches_;
  size_t filling_ = 0;
  Semaphore filled_{0};
  Semaphore free_{kBatches - 1};
  alignas(64) std::atomic<bool> abandoned_ = false;
  std::exception_ptr failure_;
};

}  // namespace

LinesRead read_lines_ahead(ByteSource& source, const std::function<bool(const Line&)>& receive) {
  Ring ring;
  LinesRead read;
  {
    const std::jthread filler([&] {
      read = read_lines(source, [&](const Line& line) { return ring.add(line); });
      ring.close();
    });
    ring.drain(receive);
  }
  return read;
}

}  // namespace nearmiss
