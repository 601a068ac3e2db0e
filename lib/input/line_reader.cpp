#include "input/line_reader.hpp"

#include <algorithm>
#include <utility>

#include "input/line_splitter.hpp"
#include "input/peeler.hpp"
#include "support/conveyor.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

/// Puts together the lines that GitLab has split, for which each waits for the one after it.
class PieceJoiner {
 public:
  explicit PieceJoiner(const LineReceiver& receive) : receive_(receive) {}

  bool pass_on(std::span<const Line> lines) {
    if (!is_holding_ && std::ranges::none_of(lines, &Line::from_gitlab)) return receive_(lines);
    return std::ranges::all_of(lines, [&](const Line& line) { return pass_on(line); });
  }

  bool release() {
    if (!std::exchange(is_holding_, false)) return true;
    held_.text = text_;
    held_.body = trim_left(text_);
    held_.job = job_;
    held_.stream = stream_;
    return receive_({&held_, 1});
  }

 private:
  bool pass_on(const Line& line) {
    if (line.continues && is_holding_ && text_.size() <= limits::kLineBytes) {
      // The space that ended the first piece was trimmed with the line's end.
      if (text_.ends_with("...") || starts_with_any(line.text, {"PASSED", "FAILED", "ERROR"}))
        text_ += ' ';
      text_ += line.text;
      return true;
    }
    if (!release()) return false;
    if (!line.from_gitlab) return receive_({&line, 1});
    held_ = line;
    text_ = line.text;
    job_ = line.job;
    stream_ = line.stream;
    return is_holding_ = true;
  }

  const LineReceiver& receive_;
  Line held_;
  std::string text_;
  std::string job_;
  std::string stream_;
  bool is_holding_ = false;
};

}  // namespace

LinesRead read_lines(ByteSource& source, const LineReceiver& receive) {
  LineSplitter splitter(source);
  Peeler peeler;
  PieceJoiner joiner(receive);
  std::vector<LineBlock> blocks(kConveyorSlots);
  LinesRead read;
  const Stage split = [&](size_t slot) { return splitter.split_next(blocks[slot]); };
  const Stage peel = [&](size_t slot) {
    peeler.peel(blocks[slot]);
    return true;
  };
  const Stage deliver = [&](size_t slot) {
    read.overlong_lines += blocks[slot].overlong_lines;
    return joiner.pass_on(blocks[slot].lines);
  };
  const std::vector<Stage> stages{split, peel, deliver};
  while (split(0) && peel(0) && deliver(0)) {
    // Other files may finish, and free a core, while this one is read.
    if (!splitter.is_done() && run_conveyor(stages)) break;
  }
  joiner.release();
  read.error = splitter.error();
  return read;
}

}  // namespace nearmiss
