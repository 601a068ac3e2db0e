#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "input/fingerprint.hpp"
#include "input/learned_prefix.hpp"
#include "input/line.hpp"
#include "input/lost_colour.hpp"

namespace nearmiss {

/// Takes colour and CI prefixes off the lines of one log.
class Peeler {
 public:
  /// Makes the block's lines from its raw ones, whose bytes it overwrites.
  void peel(LineBlock& block);

  const Fingerprinter& fingerprinter() const { return fingerprinter_; }

 private:
  static constexpr uint64_t kLongestPaste = 1000;

  std::string_view clean(const RawLine& raw);
  void peel_prefixes(Line& line);
  void peel_job_columns(Line& line);
  bool peel_known(Line& line);
  bool peel_stamp(Line& line);
  bool peel_workflow_tag(Line& line);
  bool peel_stream_tag(Line& line);
  bool peel_mpi_tag(Line& line);
  bool peel_lost_colour(Line& line);
  bool peel_quote(Line& line);
  bool peel_learned(Line& line);
  bool enter_rank(Line& line);
  void enter_stream(Line& line, std::string_view name);
  void look_for_lost_colour(uint64_t first_line);
  bool hold_annotation(Line& line, std::optional<std::string> text);
  void add_annotation();
  std::string_view compose(std::string text);

  LineBlock* block_ = nullptr;
  /// Up to this line, text is searched for what copying or cutting does to it.
  uint64_t searched_lines_ = kLongestPaste;
  std::optional<LostColour> lost_colour_;
  int colour_surveys_ = 0;
  std::optional<std::string> annotation_;  ///< The lines that the current one stands for.
  std::string columns_;
  LearnedPrefix learned_;
  Fingerprinter fingerprinter_;
  int quotes_ = 0;
  int quotes_before_ = 0;
  bool in_step_header_ = false;
  bool mpi_adds_space_ = true;
};

}  // namespace nearmiss
