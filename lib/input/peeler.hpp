#pragma once

#include <string>
#include <string_view>

#include "input/learned_prefix.hpp"
#include "input/line.hpp"

namespace nearmiss {

/// Takes colour and CI prefixes off the lines of one log, and drops those that no test printed.
class Peeler {
 public:
  /// Makes the block's lines from its raw ones, whose bytes it overwrites.
  void peel(LineBlock& block);

 private:
  std::string_view clean(const RawLine& raw);
  void peel_prefixes(Line& line);
  void peel_job_columns(Line& line);
  bool peel_known(Line& line);
  bool peel_stamp(Line& line);
  bool peel_workflow_tag(Line& line);
  bool peel_stream_tag(Line& line);
  bool peel_quote(Line& line);
  bool peel_learned(Line& line);
  std::string_view compose(std::string text);

  LineBlock* block_ = nullptr;
  std::string columns_;
  LearnedPrefix learned_;
  int quotes_ = 0;
  int quotes_before_ = 0;
  bool in_step_header_ = false;
};

}  // namespace nearmiss
