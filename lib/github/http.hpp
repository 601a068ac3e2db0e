#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/byte_source.hpp"

/// HTTP and URLs through libcurl. Nothing here knows of GitHub, follows a redirect or retries.
namespace nearmiss::http {

struct Url {
  std::string text;  ///< All of it, normalised.
  std::string scheme;
  std::string host;  ///< In lower case.
  std::string port;
  std::string path;
};

/// An http or https address; a relative one is resolved against `base`.
std::optional<Url> parse_url(const std::string& text, const std::string& base = "");

/// Text as one value of a query.
std::string percent_encoded(std::string_view text);

struct Request {
  std::string method = "GET";
  std::string url;
  std::vector<std::string> headers;
  std::string body;
  std::chrono::seconds timeout{};  ///< For connecting, and for any silence after that.
};

/// What comes before a reply's body.
struct Head {
  long status = 0;
  std::map<std::string, std::string, std::less<>> fields;  ///< By their names in lower case.

  /// Empty if there is no such field.
  std::string_view field(std::string_view name) const;
};

/// One request on a connection of its own, and its reply, whose body arrives as it is read.
class Exchange : public ByteSource {
 public:
  /// Returns once the reply's head is there, or the request has failed.
  explicit Exchange(Request request);
  ~Exchange() override;

  /// The status is 0 if no reply came.
  const Head& head() const;
  Result<size_t> read(std::span<char> buffer) override;

  /// Why the connection failed, if it has so far. It never quotes the URL, which may be a secret.
  const MaybeError& failure() const;
  /// Whether the failure is one that trying again cannot cure, such as a bad certificate.
  bool failure_is_lasting() const;

 private:
  class Transfer;
  std::unique_ptr<Transfer> transfer_;
};

}  // namespace nearmiss::http
