#include "github/client.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "github/payloads.hpp"
#include "support/limits.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss::github {
namespace {

/// A page of 100 comments, each of the greatest length, fits.
constexpr size_t kMostReplyBytes = 64 * limits::kMiB;
constexpr int kMostRedirects = 5;
constexpr int kMostPages = 300;

MaybeError read_text(ByteSource& body, const Client::TextReader& read) {
  const Result<std::string> text = read_all(body, kMostReplyBytes, "a reply");
  return text ? read(*text) : text.error();
}

std::string next_page_of(const http::Head& head) {
  static const Pattern kNext(R"(<([^>]*)>\s*;\s*rel="?next\b)");
  return std::string(kNext.find(head.field("link"))[1]);
}

bool is_redirect(long status, std::string_view method) {
  // The others would turn a write into a read.
  return status == 307 || status == 308 || (method == "GET" && status >= 301 && status <= 303);
}

}  // namespace

Result<Client> Client::create(const Environment& environment, ClientOptions options) {
  std::optional<http::Url> api = http::parse_url(environment.api_url + "/");
  if (!api) return Error{"GITHUB_API_URL is not an http or https address"};
  if (!std::ranges::all_of(environment.token, [](char c) { return c > ' ' && c <= '~'; }))
    return Error{"the token in GH_TOKEN or GITHUB_TOKEN holds a space or a control character"};
  return Client(std::move(*api), environment.token, std::move(options));
}

Client::Client(http::Url api, std::string token, ClientOptions options)
    : api_(std::move(api)), token_(std::move(token)), options_(std::move(options)) {}

bool Client::is_api(const http::Url& url) const {
  return url.scheme == api_.scheme && url.host == api_.host && url.port == api_.port &&
         url.path.starts_with(api_.path);
}

std::string Client::url_of(const std::string& path) const {
  return api_.text + path.substr(1);
}

std::vector<std::string> Client::headers(bool for_api, bool has_body) const {
  std::vector<std::string> lines{"User-Agent: nearmiss"};
  if (!for_api) return lines;
  // No API version is named: a retired one is refused, and the fields used here are in all.
  lines.emplace_back("Accept: application/vnd.github+json");
  if (has_body) lines.emplace_back("Content-Type: application/json");
  if (!token_.empty()) lines.push_back("Authorization: Bearer " + token_);
  return lines;
}

MaybeApiError Client::exchange(http::Request request, const ReplyReader& read) const {
  request.timeout = std::chrono::seconds(options_.timeout_seconds);
  bool for_api = true;
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    request.headers = headers(for_api, !request.body.empty());
    http::Exchange reply(request);
    const long status = reply.head().status;
    if (!is_redirect(status, request.method)) return conclude(reply, for_api, read);
    const auto target = http::parse_url(std::string(reply.head().field("location")), request.url);
    if (!target || (api_.scheme == "https" && target->scheme != "https"))
      return ApiError{ApiErrorKind::other,
                      "the server redirects to an unusable or unencrypted address"};
    // A renamed repository moves within the API. A 302 leads to storage, even on the same host.
    for_api = for_api && status != 302 && status != 303 && is_api(*target);
    if (!for_api && request.method != "GET")
      return ApiError{ApiErrorKind::other, "the server redirects a write away from the API"};
    request.url = target->text;
  }
  return ApiError{ApiErrorKind::other, "the server redirects in a loop"};
}

MaybeApiError Client::conclude(http::Exchange& reply, bool from_api,
                               const ReplyReader& read) const {
  const long status = reply.head().status;
  const bool is_success = status >= 200 && status < 300;
  const MaybeError error = is_success ? read(reply) : std::nullopt;
  if (reply.failure() && status < 300) {
    return ApiError{reply.failure_is_lasting() ? ApiErrorKind::other : ApiErrorKind::interrupted,
                    reply.failure()->message};
  }
  if (error) return ApiError{ApiErrorKind::other, error->message};
  if (is_success) return std::nullopt;
  if (!from_api && (status == 401 || status == 403)) {
    // The signed address lives for a minute, and the next try asks for a fresh one.
    return ApiError{ApiErrorKind::interrupted,
                    fmt::format("storage refused the download (HTTP {})", status)};
  }
  // What storage says is left unread, since it can quote the signed address.
  const Result<std::string> body =
      from_api ? read_all(reply, limits::kMiB, "a reply") : std::string();
  return refusal_of(reply.head(), body ? without_token(message_in(*body), token_) : "",
                    !token_.empty(), std::chrono::system_clock::now());
}

MaybeApiError Client::send_once(std::string_view method, const std::string& path,
                                const std::string& json, const TextReader& read) const {
  return exchange({.method = std::string(method), .url = url_of(path), .body = json},
                  [&](http::Exchange& reply) { return read_text(reply, read); });
}

MaybeApiError Client::download_once(const std::string& path, const BodyReader& read) const {
  return exchange({.url = url_of(path)}, read);
}

MaybeApiError Client::with_retries(const std::function<MaybeApiError()>& attempt) const {
  RetryBudget retries(options_.retries);
  while (true) {
    MaybeApiError refusal = attempt();
    const auto wait = refusal ? retries.next_wait(*refusal) : std::nullopt;
    if (!wait) return refusal;
    note(fmt::format("{}; trying again in {} s", refusal->message,
                     std::chrono::duration<double>(*wait).count()));
    std::this_thread::sleep_for(*wait);
  }
}

MaybeApiError Client::get(const std::string& path, const TextReader& read) const {
  return with_retries([&] { return send_once("GET", path, "", read); });
}

MaybeApiError Client::get_pages(const std::string& path, const TextReader& read,
                                const std::function<bool()>& has_enough) const {
  std::string url = url_of(path) + (contains(path, "?") ? "&" : "?") + "per_page=100";
  for (int page = 0; page < kMostPages; ++page) {
    std::string next;
    const auto read_page = [&](http::Exchange& reply) {
      next = next_page_of(reply.head());
      return read_text(reply, read);
    };
    if (MaybeApiError refusal = with_retries([&] { return exchange({.url = url}, read_page); }))
      return refusal;
    if (next.empty() || (has_enough && has_enough())) return std::nullopt;
    const std::optional<http::Url> target = http::parse_url(next, url);
    if (!target || !is_api(*target))
      return ApiError{ApiErrorKind::other, "the list's next page lies outside GITHUB_API_URL"};
    url = target->text;
  }
  return ApiError{ApiErrorKind::other, fmt::format("the list has more than {} pages", kMostPages)};
}

void Client::note(std::string_view message) const {
  if (options_.on_note) options_.on_note(message);
}

}  // namespace nearmiss::github
