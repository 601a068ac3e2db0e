#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "github/http.hpp"

/// What a failed request means, and whether to try it again.
namespace nearmiss::github {

enum class ApiErrorKind : uint8_t {
  interrupted,  ///< The connection or the server failed, so a write may have happened or not.
  rate_limited,
  bad_token,  ///< Or none.
  forbidden,
  not_found,
  gone,
  other,
};

struct ApiError {
  ApiErrorKind cause = ApiErrorKind::other;
  std::string message;
  std::optional<std::chrono::seconds> wait;  ///< How long the server asks to be left alone.

  /// A private repository answers 404 to those who may not see it.
  bool is_denial() const {
    return cause == ApiErrorKind::bad_token || cause == ApiErrorKind::forbidden ||
           cause == ApiErrorKind::not_found;
  }
};

/// For a reply of the API that is no success. `said` is the message in its body.
ApiError refusal_of(const http::Head& head, std::string_view said, bool has_token,
                    std::chrono::system_clock::time_point now);

/// Counts one request's tries and the time spent waiting between them.
class RetryBudget {
 public:
  explicit RetryBudget(unsigned retries) : retries_(retries) {}

  /// How long to wait before the next try; nothing if there should be none.
  std::optional<std::chrono::milliseconds> next_wait(const ApiError& refusal);

 private:
  unsigned retries_;
  unsigned used_ = 0;
  std::chrono::milliseconds waited_{};
};

}  // namespace nearmiss::github
