#include "input/line_splitter.hpp"

#include <algorithm>
#include <cstring>

#include "support/limits.hpp"

namespace nearmiss {
namespace {

// Small enough to stay in the processor's cache between the read and the scan.
constexpr size_t kReadBytes = size_t{128} * 1024;

}  // namespace

LineSplitter::LineSplitter(ByteSource& source) : source_(source) {}

size_t LineSplitter::find(char byte, size_t from) const {
  return std::min(std::string_view(buffer_.data(), filled_).find(byte, from), filled_);
}

void LineSplitter::refill() {
  filled_ -= start_;
  std::memmove(buffer_.data(), buffer_.data() + start_, filled_);
  start_ = 0;
  return_.known = escape_.known = caret_.known = false;
  if (buffer_.size() < filled_ + kReadBytes) buffer_.resize(filled_ + kReadBytes);
  const Result<size_t> count = source_.read({buffer_.data() + filled_, kReadBytes});
  if (!count) error_ = count.error();
  ended_ = !count || *count == 0;
  if (count) filled_ += *count;
}

inline void LineSplitter::emit(RawLine& line, size_t end, bool is_cut) {
  line.text = {buffer_.data() + start_, end - start_};
  line.number = number_;
  line.has_escapes = find(escape_) < end || find(caret_) < end;
  line.is_cut = is_cut;
}

bool LineSplitter::skip_rest_of_line() {
  while ((start_ = std::min(find('\n', start_), find(return_))) == filled_) {
    if (ended_) return false;
    refill();
  }
  inside_overlong_line_ = false;
  return true;
}

bool LineSplitter::next(RawLine& line) {
  if (inside_overlong_line_) {
    RawLine line_end;
    if (!skip_rest_of_line() || !next(line_end)) return false;
  }
  while (true) {
    const size_t stop = find(return_);
    const size_t end = std::min(std::string_view(buffer_.data(), stop).find('\n', start_), stop);
    if (end - start_ > limits::kLineBytes) {
      emit(line, start_ + limits::kLineBytes, true);
      start_ = end;
      inside_overlong_line_ = true;
      ++overlong_lines_;
      return true;
    }
    // A CR that a Windows tool doubled still belongs to the LF after it.
    size_t last = end;
    while (last < filled_ && last - end < 2 && buffer_[last] == '\r') ++last;
    if (last == filled_ && !ended_) {
      refill();
      continue;
    }
    if (start_ == filled_) return false;

    emit(line, end, end == filled_);
    const bool line_feed = last < filled_ && buffer_[last] == '\n';
    start_ = line_feed ? last + 1 : std::min(end + 1, filled_);
    // Editors and `sed` do not count the CRs of a progress bar, unless the file has nothing else.
    saw_line_feed_ = saw_line_feed_ || line_feed;
    if (line_feed || !saw_line_feed_) ++number_;
    return true;
  }
}

}  // namespace nearmiss
