#pragma once

#include <functional>

#include "input/byte_source.hpp"

namespace nearmiss {

/// Tells an observer, if there is one, how many bytes each read gave.
class ObservedSource : public ByteSource {
 public:
  ObservedSource(ByteSource& source, std::function<void(size_t)> observer)
      : source_(source), observer_(std::move(observer)) {}

  Result<size_t> read(std::span<char> buffer) override {
    Result<size_t> count = source_.read(buffer);
    if (count && observer_) observer_(*count);
    return count;
  }

 private:
  ByteSource& source_;
  std::function<void(size_t)> observer_;
};

}  // namespace nearmiss
