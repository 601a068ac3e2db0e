#include "report/pages.hpp"

#include <fmt/format.h>

#include "summary/counts.hpp"

namespace nearmiss {

std::string render_page(const Report& report, const MarkdownOptions& options) {
  // Where screening lengthens the page past its room, it is laid out again.
  for (size_t room = options.most_bytes; room > options.most_bytes / 2;) {
    MarkdownOptions within = options;
    within.most_bytes = room;
    const std::string markdown = render_markdown(report, within);
    if (markdown.size() > room) break;
    std::string page = options.screen(markdown);
    if (page.size() <= options.most_bytes) return page;
    room = markdown.size() - (page.size() - options.most_bytes);
  }
  return fmt::format(
      "**The report of {} does not fit here.** The HTML and JSON reports have everything.\n",
      counted(report.findings.size(), "failure"));
}

std::string render_comment(const Report& report, std::string_view marker, std::string_view run_url,
                           MarkdownOptions options) {
  const std::string head = std::string(marker) + "\n";
  const std::string foot =
      run_url.empty() ? ""
                      : fmt::format("\n<sub>By nearmiss, from [this run]({}).</sub>\n", run_url);
  options.most_bytes -= head.size() + foot.size();
  return head + render_page(report, options) + foot;
}

std::string render_step_outputs(const Report& report) {
  std::string lines;
  for (const auto& [name, count] : counts_of(report))
    lines += fmt::format("{}={}\n", replace_all(name, "_", "-"), count);
  return lines;
}

}  // namespace nearmiss
