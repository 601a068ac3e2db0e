#include "report/html.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/html/assets.hpp"
#include "report/html/markup.hpp"
#include "report/html/plot.hpp"
#include "report/html/tests.hpp"
#include "report/loosened.hpp"
#include "report/margins.hpp"
#include "report/wording.hpp"
#include "summary/matrix.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

std::string header_of(const Report& report) {
  const std::string whole = headline(report);
  // "18 tests failed on macos: 4 look like a bug, …" is a title and a subtitle.
  const size_t colon = report.findings.empty()
                           ? kNotFound
                           : whole.substr(0, whole.find(" incomplete (in `")).rfind(": ");
  const std::string subtitle = colon == kNotFound ? "" : capitalised(whole.substr(colon + 2));
  std::string page = fmt::format(R"(<header><p class="brand">nearmiss</p><h1>{}</h1>)",
                                 html::sentence(whole.substr(0, colon)));
  for (const std::string& line : {subtitle, baseline_summary(report)})
    page += line.empty() ? "" : R"(<p class="lead">)" + html::sentence(line) + "</p>";
  if (!report.has_tests)
    page += R"(<p class="lead">Give the log of a job that ran tests, or its JUnit XML file.</p>)";
  return page + "</header>";
}

std::string notices_in(const Report& report) {
  std::string items;
  for (const InputError& error : report.evidence->errors)
    items += "<li><b>Not read:</b> " + html::text(error.message) + "</li>";
  for (const std::string& warning : report.warnings)
    items += "<li><b>Warning:</b> " + html::text(warning) + "</li>";
  std::string page = items.empty() ? "" : R"(<ul class="notices">)" + items + "</ul>";
  for (const RunEnding& ending : report.endings) {
    page += fmt::format(
        R"(<details class="more"{}><summary>The last lines of {}</summary><pre tabindex="0">{}</pre></details>)",
        report.findings.empty() ? " open" : "", html::code(ending.run), html::text(ending.lines));
  }
  return page;
}

std::string edit_in_words(const Row& row) {
  const Finding& worst = row.worst();
  const KnobChange step = step_of(worst.assessments.front());
  std::string words = fmt::format(
      "{} {}: ", count_of_edits(row).empty() ? "At" : "The loosest, at",
      backticked(worst.has_own_line() ? place_of(worst) : worst.facts.failure->id.function));
  if (!step.now.empty()) words += step.now + " → ";
  if (worst.suggestion()->guarantee == Guarantee::lower_bound) words += "at least ";
  return words + step.suggested + (step.looser.empty() ? "" : ", " + looser_in_words(step));
}

std::string marked_lines(std::string_view diff) {
  std::string page;
  for (const std::string_view line : split(diff, "\n")) {
    std::string_view tag = line.starts_with('+') ? "ins" : line.starts_with('-') ? "del" : "span";
    if (starts_with_any(line, {"+++ b/", "--- a/"})) tag = "b";
    page += fmt::format("<{0}>{1}\n</{0}>", tag, html::verbatim(line));
  }
  return page;
}

std::string item_for_culprit(const Row& row, const Report& report) {
  const std::string& diff = row.culprit->places.front().diff;
  const bool has_an_edit = row.verdict == Verdict::rounding && row.worst().suggestion() != nullptr;
  return fmt::format(R"(<li>{}<div><a href="#{}">{}</a> {}{}<p>{}</p>{}</div></li>)"
                     "\n",
                     html::badge(row.verdict), html::anchor_of(row.worst(), report),
                     html::code(title_of(row)), html::sentence(describe_row(row)),
                     diff.empty() ? "" : R"(<pre tabindex="0">)" + marked_lines(diff) + "</pre>",
                     html::sentence(explanation_of(row)),
                     has_an_edit ? "<p>" + html::sentence(edit_in_words(row)) + "</p>" : "");
}

std::string item_for(const Row& row, const Report& report) {
  if (row.culprit != nullptr) return item_for_culprit(row, report);
  const Finding& worst = row.worst();
  const std::string title =
      row.verdict == Verdict::no_details ? name_of_test(worst) : title_of(row);
  std::string facts = describe_row(row);
  if (const std::string error = describe_error(worst); !error.empty()) facts += " · " + error;
  if (row.verdict != Verdict::rounding && worst.has_own_line())
    facts += " · " + backticked(place_of(worst));
  std::string item = fmt::format(R"(<li>{}<div><a href="#{}">{}</a> <span class="facts">{}</span>)",
                                 html::badge(row.verdict), html::anchor_of(worst, report),
                                 html::code(title), html::sentence(facts));
  if (row.verdict < Verdict::rounding ||
      (row.verdict == Verdict::rounding && worst.suggestion() == nullptr)) {
    item += "<p>" + html::sentence(explanation_of(row)) + "</p>";
  } else if (row.verdict == Verdict::rounding) {
    item += "<p>" + html::sentence(edit_in_words(row)) + "</p>";
  }
  return item + "</div></li>\n";
}

/// A few rows of each verdict are open, and the others in a fold.
std::string findings_in(const Report& report, const std::vector<Row>& rows) {
  constexpr size_t kOpenOfEach = 4;
  constexpr size_t kMostFolded = 200;
  if (rows.empty()) return {};
  std::string open;
  std::string folded;
  size_t others = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool is_open = i < kOpenOfEach || rows[i].culprit != nullptr ||
                         rows[i - kOpenOfEach].section() != rows[i].section();
    if (is_open || others++ < kMostFolded) (is_open ? open : folded) += item_for(rows[i], report);
  }
  std::string page = R"(<section><h2>Causes and edits</h2><ul class="rows">)" + open + "</ul>";
  if (others > 0) {
    page += fmt::format(
        R"(<details class="more"><summary>{}{}</summary><ul class="rows">{}</ul></details>)",
        counted(others, "more row"),
        others > kMostFolded ? fmt::format(": the first {} here, and every test below", kMostFolded)
                             : "",
        folded);
  }
  for (const std::string& pattern : report.patterns)
    page += R"(<p class="note">)" + html::sentence(pattern) + "</p>";
  return page + "</section>";
}

std::string matrix_in(const Report& report) {
  const PlatformMatrix matrix = known_part_of(report.matrix);
  if (matrix.platforms.empty()) return {};
  std::string table = R"(<tr><th scope="col">Op</th>)";
  for (const std::string& platform : matrix.platforms)
    table += R"(<th scope="col">)" + html::text(platform) + "</th>";
  for (const auto& [op, cells] : matrix.ops) {
    table += R"(</tr><tr><th scope="row">)" +
             (op.empty() ? std::string(kUnknownOp) : html::code(op)) + "</th>";
    for (const PlatformMatrix::Cell& cell : cells)
      table += fmt::format("<td{}>{}</td>", cell.failed > 0 ? R"( class="failed")" : "",
                           describe_cell(cell));
  }
  return R"(<section><h2>Failing tests by platform</h2><div class="scroller" tabindex="0"><table>)" +
         table + "</tr></table></div></section>";
}

std::string patch_in(const Report& report) {
  if (!report.patch || report.patch->diff.empty()) return {};
  const std::string& diff = report.patch->diff;
  std::string page = R"(<section><h2>Patch</h2><p>)" + html::sentence(describe_coverage(report));
  const std::string visible = replace_all(replace_all(diff, "\t", " "), "\r\n", "\n");
  if (printable(visible) != visible)
    return page +
           " It has characters that cannot be shown here; <code>nearmiss fix</code> prints "
           "it.</p></section>";
  page +=
      R"( <button id="copy" type="button" hidden>Copy</button></p><pre id="patch" tabindex="0">)";
  return page + marked_lines(std::string_view(diff).substr(0, diff.size() - 1)) +
         "</pre></section>";
}

std::string loosened_part(const Report& report, bool is_first) {
  std::string page;
  for (const auto& [heading, tone, items] : loosened_sections(report)) {
    if ((tone == Verdict::suspect) != is_first) continue;
    page += fmt::format("<section><h2>{}</h2><ul>", heading);
    for (const LoosenedItem& item : items)
      page += "<li>" + html::sentence(item.sentence) + "</li>\n";
    page += "</ul></section>";
  }
  return page;
}

std::string drift_in(const Report& report) {
  if (report.facts().drifted.empty()) return {};
  std::string items;
  for (const DriftRow& row : drift_rows(report))
    items += "<li>" + html::sentence(describe_drift(row)) + "</li>\n";
  return fmt::format("<section><h2>{}</h2><ul>{}</ul></section>", kDriftHeading, items);
}

std::string gone_from(const Report& report) {
  if (!report.facts().gone || report.facts().gone->empty()) return {};
  std::string items;
  for (const GoneFailure& gone : *report.facts().gone)
    items += "<li>" + html::code(gone.test) + fate_of(gone) + "</li>";
  return fmt::format(
      R"(<section><details class="more"><summary>Gone since the baseline: {}</summary><ul>{}</ul></details></section>)",
      counted(report.facts().gone->size(), "test"), items);
}

}  // namespace

void write_html(const Report& report, const Sink& sink) {
  const std::vector<Row> rows = rows_of(report);
  sink(html::start_of_page(headline(report)));
  sink(header_of(report) + notices_in(report) + loosened_part(report, true) +
       html::plot_of(report) + findings_in(report, rows) + loosened_part(report, false) +
       drift_in(report) + matrix_in(report) + patch_in(report) + gone_from(report));
  html::write_tests(report, rows, sink);
  if (!report.caveats.empty())
    sink(R"(<footer class="note">)" + html::sentence(join(report.caveats, " ")) + "</footer>");
  sink(fmt::format("</main><script>\n{}</script></body></html>\n", html::kScript));
}

}  // namespace nearmiss
