#include "evidence/tally.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/limits.hpp"

namespace nearmiss {
namespace {

Error more_than(std::string_view what, size_t limit, std::string_view unit = "") {
  return {fmt::format("more {} than the limit of {}{} for one log; the rest was not read", what,
                      limit, unit)};
}

}  // namespace

MaybeError Tally::refusal() const {
  using namespace limits;
  constexpr size_t kMentionsPerFailure = 5;
  if (jobs > kJobsPerLog) return more_than("jobs", kJobsPerLog);
  if (std::max(full_names, short_names) > kFailuresPerLog ||
      mentions > kFailuresPerLog * kMentionsPerFailure)
    return more_than("failures", kFailuresPerLog);
  if (assertions > kAssertionsPerLog) return more_than("failed assertions", kAssertionsPerLog);
  if (passes > kPassesPerLog) return more_than("passing tests", kPassesPerLog);
  if (text_bytes > kTextBytesPerLog)
    return more_than("failure text", kTextBytesPerLog / kMiB, " MiB");
  if (open_text_bytes > kOpenTextBytes)
    return more_than("output of unfinished tests", kOpenTextBytes / kMiB, " MiB");
  return std::nullopt;
}

}  // namespace nearmiss
