#include "input/fingerprint.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/limits.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

uint64_t fit_for_a_double(uint64_t hash) {
  return hash >> 12U | 1U;
}

}  // namespace

std::string time_in(std::string_view text) {
  static const Pattern kTime(
      R"((\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,]\d+)?(Z|[+-]\d\d:\d\d)?)");
  const Match time = contains(text, "-") ? kTime.find(text) : Match{};
  return time ? fmt::format("{}T{}{}", time[1], time[2], time[3]) : "";
}

Fingerprint fingerprint_of(std::string_view document) {
  consume(document, kByteOrderMark);
  uint64_t hash = 0;
  for (; !document.empty(); document = after(document, "\n")) {
    if (const std::string_view line = trim(before(document, "\n")); !line.empty())
      hash = stable_hash(line, hash);
  }
  return {fit_for_a_double(hash)};
}

void Fingerprinter::add(const Line& line, std::string_view prefix) {
  if (!line.job.empty()) {
    job_ = line.job;
    has_start_ = starts_.contains(job_) || starts_.size() > limits::kJobsPerLog;
  }
  if (const std::string time = has_start_ ? "" : time_in(prefix); !time.empty())
    has_start_ = starts_.emplace(job_, time).second;
  if (line.body.empty() || lines_ == kMostLines) return;
  ++lines_;
  text_ = stable_hash(line.body, text_);
  constexpr uint64_t kPrime = 1'099'511'628'211;
  for (const char c : prefix) {
    if (is_digit(c)) times_ = times_ * kPrime + static_cast<uint64_t>(c);
  }
}

void Fingerprinter::end_block(std::span<const Line> lines) {
  const auto last = std::find_if(lines.rbegin(), lines.rend(),
                                 [](const Line& line) { return !line.body.empty(); });
  if (last != lines.rend()) last_line_ = stable_hash(last->body);
}

Fingerprint Fingerprinter::fingerprint() const {
  return {fit_for_a_double(stable_hash("", text_ + last_line_)),
          times_ == 0 ? 0 : fit_for_a_double(stable_hash("", times_))};
}

}  // namespace nearmiss
