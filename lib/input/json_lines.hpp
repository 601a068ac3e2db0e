#pragma once

#include <cstdint>
#include <string>

#include "input/line.hpp"

namespace nearmiss {

/// Reads a log that has one JSON record a line, as docker, `go test -json` and log collectors
/// write it. Lines that are no record stay as they are.
class JsonLines {
 public:
  /// Replaces each record with the lines of its text, if at least half of the first lines are
  /// records.
  void unpack(LineBlock& block);

  uint64_t damaged_records() const { return damaged_records_; }

 private:
  void unpack(const RawLine& raw, LineBlock& block);
  void release(LineBlock& block, bool is_cut = false);

  enum class Form : uint8_t { unseen, plain, records };
  Form form_ = Form::unseen;
  std::string held_;  ///< The start of a line that goes on in the next record.
  uint64_t held_number_ = 0;
  bool keeps_line_ends_ = false;
  uint64_t damaged_records_ = 0;
};

}  // namespace nearmiss
