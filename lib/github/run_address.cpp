#include "github/run_address.hpp"

#include <fmt/format.h>

#include "github/http.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss::github {
namespace {

/// The host whose pages the API describes; empty where only the API's address is known, which can
/// be a proxy's.
std::string web_host(const Environment& environment) {
  if (const auto server = http::parse_url(environment.server_url)) return server->host;
  return environment.api_url == Environment{}.api_url ? "github.com" : "";
}

}  // namespace

bool is_url(std::string_view input) {
  return starts_with_any(lower(input.substr(0, 8)), {"https://", "http://"});
}

Result<RunAddress> parse_run_url(const std::string& url, const Environment& environment) {
  static const Pattern kPage(
      R"(^/([^/]+/[^/]+)/actions/runs/([1-9]\d{0,17})(?:/attempts/([1-9]\d{0,8}))?)"
      R"((?:/jobs?/([1-9]\d{0,17}))?(?:/workflow|/usage)?/?$)");
  const http::Url parsed = http::parse_url(url).value_or(http::Url{});
  const Match page = kPage.find(parsed.path);
  if (!page || !is_repository(page[1])) {
    return Error{
        "not the URL of a run or a job, which looks like "
        "https://github.com/OWNER/NAME/actions/runs/ID[/job/ID]"};
  }
  const std::string expected = web_host(environment);
  if (!expected.empty() && parsed.host != expected && parsed.host != "www." + expected) {
    return Error{fmt::format(
        "this run is on {}, but the API in use is that of {}; for GitHub Enterprise, set "
        "GITHUB_API_URL",
        parsed.host, expected)};
  }
  const auto number = [&](size_t group) { return parse_count(page[group]).value_or(0); };
  return RunAddress{std::string(page[1]), number(2), number(3), number(4)};
}

std::string url_of_run(const std::string& repository, uint64_t run,
                       const Environment& environment) {
  const std::string& server = environment.server_url;
  return fmt::format("{}/{}/actions/runs/{}", is_url(server) ? server : "https://github.com",
                     repository, run);
}

std::string public_part_of(std::string_view url) {
  static const Pattern kUser("//[^/]*@");
  return kUser.replace_all(before(before(url, "?"), "#"), "//");
}

}  // namespace nearmiss::github
