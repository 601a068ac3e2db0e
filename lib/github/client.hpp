#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "github/api_error.hpp"
#include "github/environment.hpp"
#include "github/http.hpp"
#include "support/lists.hpp"
#include "support/tell.hpp"

namespace nearmiss::github {

struct ClientOptions {
  unsigned timeout_seconds = 0;
  unsigned retries = 0;
  /// Told of each wait and of whatever is passed over, from any thread.
  Tell on_note;
};

/// Empty when the request succeeded.
using MaybeApiError = std::optional<ApiError>;

/// GitHub's REST API. The token is sent to addresses below the configured one and nowhere else.
/// Paths start with a slash. Safe to use from several threads.
class Client {
 public:
  /// Takes a successful reply's body. An error is final, unless the connection caused it.
  using BodyReader = std::function<MaybeError(ByteSource& body)>;
  using TextReader = std::function<MaybeError(std::string_view body)>;

  static Result<Client> create(const Environment& environment, ClientOptions options);

  /// One try, for the caller who must think before repeating it.
  MaybeApiError send_once(std::string_view method, const std::string& path, const std::string& json,
                          const TextReader& read) const;
  /// One try at a body of any size, which may be served by another host.
  MaybeApiError download_once(const std::string& path, const BodyReader& read) const;
  /// Repeats `attempt` while it fails for a reason that passes.
  MaybeApiError with_retries(const std::function<MaybeApiError()>& attempt) const;

  MaybeApiError get(const std::string& path, const TextReader& read) const;

  /// Reads page after page, to the last or until the caller has enough.
  MaybeApiError get_pages(const std::string& path, const TextReader& read,
                          const std::function<bool()>& has_enough = {}) const;

  /// Appends the items of every page.
  template <class T>
  MaybeApiError list(const std::string& path, Result<std::vector<T>> (*parse)(std::string_view),
                     std::vector<T>& items) const {
    return get_pages(path, [&](std::string_view page) -> MaybeError {
      Result<std::vector<T>> more = parse(page);
      if (!more) return more.error();
      move_to_end(items, *more);
      return std::nullopt;
    });
  }

  void note(std::string_view message) const;

 private:
  using ReplyReader = std::function<MaybeError(http::Exchange& reply)>;

  Client(http::Url api, std::string token, ClientOptions options);

  bool is_api(const http::Url& url) const;
  std::string url_of(const std::string& path) const;
  std::vector<std::string> headers(bool for_api, bool has_body) const;
  MaybeApiError exchange(http::Request request, const ReplyReader& read) const;
  MaybeApiError conclude(http::Exchange& reply, bool from_api, const ReplyReader& read) const;

  http::Url api_;
  std::string token_;
  ClientOptions options_;
};

}  // namespace nearmiss::github
