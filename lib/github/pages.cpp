#include "github/pages.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "github/http.hpp"
#include "report/counts.hpp"
#include "report/markdown.hpp"
#include "support/limits.hpp"
#include "support/output_file.hpp"

namespace nearmiss::github {
namespace {

constexpr std::string_view kMarkerStart = "<!-- nearmiss";

/// GitHub drops a larger summary whole.
constexpr size_t kMostSummaryBytes = limits::kMiB;

std::string fitted_page(const Report& report, const std::string& patch, std::string_view token,
                        size_t most_bytes) {
  // Breaking up a marker that a log quotes lengthens the page, and then it is laid out again.
  for (size_t room = most_bytes; room > most_bytes / 2;) {
    const std::string markdown = render_markdown(report, {.most_bytes = room, .patch = patch});
    if (markdown.size() > room) break;
    std::string page = replace_all(without_token(markdown, token), kMarkerStart, "<! -- nearmiss");
    if (page.size() <= most_bytes) return page;
    room = markdown.size() - (page.size() - most_bytes);
  }
  return fmt::format("**The report of {} does not fit here.** The JSON report has everything.\n",
                     counted(report.findings.size(), "failure"));
}

}  // namespace

std::string marker_for(std::string_view key) {
  // Two dashes in a row may not stand in an HTML comment.
  const std::string encoded = replace_all(http::percent_encoded(key), "--", "-%2D");
  return fmt::format("{}{}{} -->", kMarkerStart, key.empty() ? "" : ":", encoded);
}

std::string comment_body(const Report& report, const CommentParts& parts) {
  const std::string head = marker_for(parts.key) + "\n";
  const std::string foot =
      parts.run_url.empty()
          ? ""
          : fmt::format("\n<sub>By nearmiss, from [this run]({}).</sub>\n", parts.run_url);
  const size_t room = kMostCommentBytes - head.size() - foot.size();
  return head + fitted_page(report, parts.patch, parts.token, room) + foot;
}

MaybeError append_step_summary(const Report& report, const std::string& patch,
                               const Environment& environment) {
  constexpr size_t kSmallestPage = 200;
  const std::string& path = environment.step_summary;
  if (path.empty()) return Error{"there is no step summary: GITHUB_STEP_SUMMARY is not set"};
  std::error_code missing;
  const auto size = static_cast<size_t>(std::filesystem::file_size(path, missing));
  // A blank line ends whatever block the step wrote before.
  const std::string gap = missing || size == 0 ? "" : "\n\n";
  const size_t used = gap.empty() ? 0 : size + gap.size();
  if (used + kSmallestPage > kMostSummaryBytes) return Error{path + ": the step summary is full"};
  return append_to_file(
      path, gap + fitted_page(report, patch, environment.token, kMostSummaryBytes - used));
}

MaybeError append_step_outputs(const Report& report, const Environment& environment) {
  if (environment.step_output.empty())
    return Error{"there are no step outputs: GITHUB_OUTPUT is not set"};
  std::string lines;
  for (const auto& [name, count] : counts_of(report))
    lines += fmt::format("{}={}\n", replace_all(name, "_", "-"), count);
  return append_to_file(environment.step_output, lines);
}

}  // namespace nearmiss::github
