#include "github/api_error.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss::github {
namespace {

using namespace std::chrono_literals;

/// A job that waits longer than this costs more than running it again does.
constexpr std::chrono::seconds kLongestTotalWait = 120s;

std::optional<std::chrono::seconds> seconds_in(std::string_view field) {
  constexpr uint64_t kFarFuture = uint64_t{1} << 33U;
  const std::optional<uint64_t> count = parse_count(field);
  if (!count) return std::nullopt;
  return std::chrono::seconds(std::min(*count, kFarFuture));
}

std::optional<std::chrono::seconds> wait_asked_for(const http::Head& head,
                                                   std::chrono::system_clock::time_point now) {
  if (const auto wait = seconds_in(head.field("retry-after"))) return wait;
  const auto reset = seconds_in(head.field("x-ratelimit-reset"));
  if (!reset || head.field("x-ratelimit-remaining") != "0") return std::nullopt;
  return std::max(1s, *reset - std::chrono::floor<std::chrono::seconds>(now.time_since_epoch()));
}

/// A rate limit and a missing permission can both be a 403.
bool is_rate_limit(const http::Head& head, std::string_view said) {
  if (head.status != 403) return head.status == 429;
  return !head.field("retry-after").empty() || head.field("x-ratelimit-remaining") == "0" ||
         contains(lower(said), "rate limit");
}

}  // namespace

ApiError refusal_of(const http::Head& head, std::string_view said, bool has_token,
                    std::chrono::system_clock::time_point now) {
  constexpr size_t kLongestQuote = 300;
  const long status = head.status;
  const std::string reply = fmt::format("(HTTP {}{}{})", status, said.empty() ? "" : ": ",
                                        shorten(one_line(said), kLongestQuote));
  const auto wait = wait_asked_for(head, now);
  if (is_rate_limit(head, said)) {
    return {ApiErrorKind::rate_limited,
            fmt::format("GitHub's rate limit is reached {}{}{}", reply,
                        wait ? fmt::format("; it ends in {} s", wait->count()) : "",
                        has_token ? "" : "; set GH_TOKEN or GITHUB_TOKEN for a higher one"),
            wait};
  }
  if (status >= 500 || status == 408)
    return {ApiErrorKind::interrupted, "the server failed " + reply, wait};
  if (!has_token && (status == 401 || status == 403))
    return {ApiErrorKind::bad_token, "no token: set GH_TOKEN or GITHUB_TOKEN " + reply};
  if (status == 401)
    return {ApiErrorKind::bad_token, "the token is wrong or no longer valid " + reply};
  if (status == 403)
    return {ApiErrorKind::forbidden, "the token has no permission for this " + reply};
  if (status == 404) {
    return {ApiErrorKind::not_found,
            fmt::format("not found {}; a private repository looks the same {}", reply,
                        has_token ? "to a token that cannot see it"
                                  : "with no token: set GH_TOKEN or GITHUB_TOKEN")};
  }
  if (status == 410) return {ApiErrorKind::gone, "it is gone " + reply};
  return {ApiErrorKind::other, "the request was refused " + reply};
}

std::optional<std::chrono::milliseconds> RetryBudget::next_wait(const ApiError& refusal) {
  const bool is_limited = refusal.cause == ApiErrorKind::rate_limited;
  if (used_ >= retries_ || (!is_limited && refusal.cause != ApiErrorKind::interrupted))
    return std::nullopt;
  // GitHub asks for a minute when its limit names no time.
  const std::chrono::milliseconds backoff = (is_limited ? 60'000ms : 500ms) * (1U << used_);
  const std::chrono::milliseconds wait = refusal.wait ? *refusal.wait : backoff;
  if (waited_ + wait > kLongestTotalWait) return std::nullopt;
  ++used_;
  waited_ += wait;
  return wait;
}

}  // namespace nearmiss::github
