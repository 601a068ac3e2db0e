#include "input/read_ahead.hpp"

#include <array>
#include <condition_variable>
#include <future>
#include <mutex>

namespace nearmiss {
namespace {

/// Blocks that go round between the thread that fills them and the one that takes them. Waking a
/// thread costs about as much as a block does, so one that sleeps is left until half are ready.
class Ring {
 public:
  /// Null once the ring is closed.
  LineBlock* next_to_fill() {
    std::unique_lock lock(mutex_);
    if (waiting() == kBlocks) changed_.wait(lock, [&] { return closed_ || waiting() <= kHalf; });
    return closed_ ? nullptr : &blocks_.at(filled_ % kBlocks);
  }

  /// Null once the ring is closed and empty.
  const LineBlock* next_to_take() {
    std::unique_lock lock(mutex_);
    if (waiting() == 0) changed_.wait(lock, [&] { return closed_ || waiting() >= kHalf; });
    return waiting() == 0 ? nullptr : &blocks_.at(taken_ % kBlocks);
  }

  void count_filled() { advance(filled_); }
  void count_taken() { advance(taken_); }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  static constexpr size_t kBlocks = 16;
  static constexpr size_t kHalf = kBlocks / 2;

  size_t waiting() const { return filled_ - taken_; }

  void advance(size_t& count) {
    const std::scoped_lock lock(mutex_);
    ++count;
    if (waiting() == kHalf) changed_.notify_all();
  }

  std::array<LineBlock, kBlocks> blocks_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t filled_ = 0;
  size_t taken_ = 0;
  bool closed_ = false;
};

/// However one side ends, the other must not wait for it.
struct Closer {
  Ring& ring;
  ~Closer() { ring.close(); }
};

}  // namespace

void read_ahead(const std::function<bool(LineBlock&)>& fill,
                const std::function<bool(const LineBlock&)>& take) {
  Ring ring;
  std::future<void> filler = std::async(std::launch::async, [&] {
    const Closer closer{ring};
    for (LineBlock* block = ring.next_to_fill(); block != nullptr && fill(*block);
         block = ring.next_to_fill()) {
      ring.count_filled();
    }
  });
  {
    const Closer closer{ring};
    for (const LineBlock* block = ring.next_to_take(); block != nullptr && take(*block);
         block = ring.next_to_take()) {
      ring.count_taken();
    }
  }
  filler.get();
}

}  // namespace nearmiss
