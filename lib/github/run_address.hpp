#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "github/environment.hpp"

namespace nearmiss::github {

/// A workflow run, or one job of it. It holds no host: only the configured API is ever asked.
struct RunAddress {
  std::string repository;
  uint64_t run = 0;
  uint64_t attempt = 0;  ///< 0 is the latest.
  uint64_t job = 0;      ///< 0 is all of them.

  bool operator==(const RunAddress&) const = default;
};

/// Whether an input is a URL and not a path.
bool is_url(std::string_view input);

/// The run or job whose page this is. An error gives the cause alone.
Result<RunAddress> parse_run_url(const std::string& url, const Environment& environment);

std::string url_of_run(const std::string& repository, uint64_t run, const Environment& environment);

/// The URL without the parts that can hold a secret: the user, the query and the fragment.
std::string public_part_of(std::string_view url);

}  // namespace nearmiss::github
