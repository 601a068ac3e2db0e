#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "input/line.hpp"
#include "model/origin.hpp"

namespace nearmiss {

/// The first date and time in the text, to the second; empty if there is none.
std::string time_in(std::string_view text);

Fingerprint fingerprint_of(std::string_view document);

/// Takes a log's fingerprint from its first lines and its last, which tell two runs apart as well
/// as all of them would, and notes when each job starts.
class Fingerprinter {
 public:
  bool wants(const Line& line) const { return lines_ < kMostLines || !line.job.empty(); }
  /// `prefix` is what has been peeled off the line.
  void add(const Line& line, std::string_view prefix);
  void end_block(std::span<const Line> lines);

  Fingerprint fingerprint() const;
  const std::map<std::string, std::string>& starts_of_jobs() const { return starts_; }

 private:
  static constexpr uint64_t kMostLines = 20'000;

  uint64_t lines_ = 0;
  uint64_t text_ = 0;
  uint64_t last_line_ = 0;
  uint64_t times_ = 0;
  std::string job_;
  bool has_start_ = false;
  std::map<std::string, std::string> starts_;
};

}  // namespace nearmiss
