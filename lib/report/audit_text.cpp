#include <fmt/format.h>

#include "report/audit.hpp"
#include "report/audit_wording.hpp"
#include "report/gfm.hpp"
#include "report/safe_text.hpp"
#include "report/terminal.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr size_t kAuditScreen = 80;
constexpr size_t kLongestStatement = 92;
constexpr std::string_view kHowToMend =
    "`--format diff` prints a patch that tightens what is stated or cannot fail, and `--write` "
    "applies it. "
    "A comment `nearmiss: ignore` silences a finding.";

std::vector<std::string> audit_notices(const Audit& audit) {
  std::vector<std::string> notices;
  for (const InputError& error : audit.evidence->errors)
    notices.push_back("Not read: " + error.message);
  for (const std::string& warning : audit.warnings) notices.push_back("Warning: " + warning);
  return notices;
}

TerminalLines audit_page(const Audit& audit, const AuditCounts& counts, size_t rows,
                         bool has_colour) {
  constexpr auto kStyles = std::to_array<std::string_view>({"1;31", "1;33", "1;35"});
  TerminalLines lines(has_colour);
  lines.write(0, audit_headline(counts), TerminalLines::kBold);
  lines.write(0, describe_unjudged(counts));
  for (const auto& [flaw, shown, others] : sections_of(audit, rows)) {
    lines.skip();
    lines.write(0, heading_of(flaw), kStyles.at(static_cast<size_t>(flaw)));
    for (const AuditedAssertion* audited : shown) {
      lines.write(2, place_of(*audited) + ": " + describe_flaw(*audited), {}, 2);
      lines.quote(4, shorten(audited->location().source, kLongestStatement), TerminalLines::kCode);
    }
    if (others > 0)
      lines.write(2, fmt::format("and {} more (--all lists them)", others), TerminalLines::kDim);
  }
  if (!audit.findings.empty()) {
    lines.skip();
    lines.write(0, kHowToMend, TerminalLines::kDim);
  }
  for (const std::string& notice : audit_notices(audit)) lines.write(0, notice, "33");
  return lines;
}

}  // namespace

std::string render_audit_text(const Audit& audit, const TextOptions& options) {
  const AuditCounts counts = counts_of(audit);
  for (size_t rows = options.lists_all ? SIZE_MAX : kAuditScreen / 3;; --rows) {
    TerminalLines page = audit_page(audit, counts, rows, options.colour);
    if (options.lists_all || page.count() <= kAuditScreen || rows == 1)
      return std::move(page).text();
  }
}

std::string render_audit_markdown(const Audit& audit) {
  constexpr size_t kRows = 20;
  const AuditCounts counts = counts_of(audit);
  std::string page = fmt::format("**{}** {}\n", audit_headline(counts), describe_unjudged(counts));
  for (const auto& [flaw, shown, others] : sections_of(audit, kRows)) {
    page += fmt::format("\n#### {}\n\n", heading_of(flaw));
    for (const AuditedAssertion* audited : shown) {
      page += fmt::format("- {}: {}<br>{}\n", gfm::code_span(place_of(*audited)),
                          gfm::sentence(describe_flaw(*audited)),
                          gfm::code_span(shorten(audited->location().source, kLongestStatement)));
    }
    if (others > 0) page += fmt::format("- and {} more\n", others);
  }
  for (const std::string& notice : audit_notices(audit))
    page += "\n" + gfm::code_span(notice) + "\n";
  return without_commands(page);
}

}  // namespace nearmiss
