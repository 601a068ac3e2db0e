#include "report/text.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "report/safe_text.hpp"
#include "report/wording.hpp"
#include "summary/matrix.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kTestsInText = 3;
constexpr size_t kAdviceInText = 5;
constexpr size_t kMostRows = 25;

// Select Graphic Rendition parameters.
constexpr std::string_view kPlain;
constexpr std::string_view kBold = "1";
constexpr std::string_view kDim = "2";
constexpr std::string_view kCode = "36";

struct Section {
  std::string_view title;
  std::string_view style;
};

Section section_for(Verdict verdict) {
  switch (verdict) {
    case Verdict::suspect:
      return {"Looks like a bug: do not loosen", "1;31"};
    case Verdict::unclear:
      return {"Unclear: needs a look", "1;33"};
    case Verdict::rounding:
      return {"Rounding: loosen the tolerance", "1;32"};
    case Verdict::not_numeric:
      return {"Not numeric", kBold};
    case Verdict::no_details:
      break;
  }
  return {"No message in the log", kBold};
}

/// Where to break a long name: before its parameters, else after a module or a folder.
size_t last_joint_in(std::string_view name) {
  const size_t bracket = name.find('[');
  return bracket != kNotFound ? bracket : name.find_last_of(":/") + 1;
}

/// A first line that only introduces the message may have a blank one after it.
std::string_view first_paragraph(std::string_view message) {
  const std::string_view first = before(message, "\n\n");
  return trim(first).ends_with(':') || trim(first).ends_with('!') ? message : first;
}

class Page {
 public:
  Page(const Report& report, const TextOptions& options) : report_(report), options_(options) {}

  std::string render() && {
    write(0, headline(report_), kBold);
    write(0, baseline_summary(report_));
    for (const std::string& pattern : report_.patterns) paragraph(pattern);
    write_rows();
    write_matrix();
    write_gone();
    if (!report_.caveats.empty()) paragraph(join(report_.caveats, " "), kDim);
    for (const std::string& error : report_.evidence->errors) paragraph("Not read: " + error, "31");
    for (const std::string& warning : report_.warnings) paragraph("Warning: " + warning, "33");
    return std::move(page_);
  }

 private:
  size_t shown_of(size_t count, size_t most) const {
    // "and 1 more" would take the line that it saves.
    return options_.lists_all || count <= most + 1 ? count : most;
  }

  /// Wraps at spaces, and a name that is longer than a line between its parts.
  void write(size_t indent, std::string_view text, std::string_view style = kPlain,
             size_t hanging = 0) {
    const std::string clean = replace_all(printable(one_line(text)), "##[", "## [");
    for (std::string_view rest = clean; !rest.empty(); indent += std::exchange(hanging, 0)) {
      std::string_view line =
          fit_width(rest, kWidth - indent - (contains(rest.substr(0, 8), "::") ? 1 : 0));
      const size_t space = rest.substr(0, line.size() + 1).rfind(' ');
      const size_t joint =
          space != kNotFound && space > line.size() / 3 ? space : last_joint_in(line);
      if (line.size() < rest.size() && joint > line.size() / 3) line = line.substr(0, joint);
      rest = trim_left(rest.substr(line.size()));
      const bool is_styled = options_.colour && !style.empty();
      const std::string safe = without_commands(line);
      page_.append(indent, ' ')
          .append(is_styled ? fmt::format("\x1B[{}m{}\x1B[0m", style, safe) : safe) += '\n';
    }
  }

  void paragraph(std::string_view text, std::string_view style = kPlain) {
    page_ += '\n';
    write(0, text, style);
  }

  void write_more(size_t indent, size_t hidden, std::string_view noun) {
    if (hidden > 0)
      write(indent, fmt::format("and {} more {} (--all lists them)", hidden, noun), kDim);
  }

  void write_rows() {
    const std::vector<Row> rows = rows_of(report_);
    for (auto first = rows.begin(); first != rows.end();) {
      const auto last = std::find_if(first, rows.end(),
                                     [&](const Row& row) { return row.verdict != first->verdict; });
      const Section section = section_for(first->verdict);
      paragraph(section.title, section.style);
      const auto count = static_cast<size_t>(last - first);
      const size_t shown = shown_of(count, kMostRows);
      std::for_each_n(first, shown, [&](const Row& row) { write_row(row); });
      if (shown < count) page_ += '\n';
      write_more(2, count - shown, "groups");
      first = last;
    }
  }

  void write_row(const Row& row) {
    page_ += '\n';
    if (row.verdict == Verdict::no_details) {
      write_tests(2, row.findings, nullptr, 3 * kTestsInText);
      return;
    }
    const Finding& worst = row.worst();
    const std::string error = describe_error(worst);
    const bool is_alone = row.verdict == Verdict::not_numeric && row.findings.size() == 1 &&
                          !worst.failure->message.empty();
    write(2,
          fmt::format("{} ({}){}{}",
                      is_alone ? shorten(one_line(first_paragraph(worst.failure->message)), 180)
                               : title_of(row),
                      describe_row(row), error.empty() ? "" : ": ", error),
          kBold, 2);
    const Judgement& judgement = worst.judgement();
    if (row.verdict != Verdict::not_numeric) {
      // The section's title says as much.
      const std::string next_step = next_step_of(judgement);
      const bool is_plain =
          next_step == kFindTheCause ||
          (worst.suggestion() != nullptr && row.verdict == Verdict::rounding && !judgement.tf32);
      write(4, reasons_of(row) + " " + (is_plain ? "" : next_step));
    }
    const std::vector<Advice> groups = advice_of(row);
    const size_t shown = shown_of(groups.size(), kAdviceInText);
    std::for_each_n(groups.begin(), shown, [&](const Advice& advice) { write_advice(advice); });
    write_more(4, groups.size() - shown, "assertions");
  }

  void write_advice(const Advice& advice) {
    if (advice.assessment != nullptr) {
      const Suggestion& suggestion = advice.suggestion();
      std::string_view lead = suggestion.guarantee == Guarantee::lower_bound ? "At least:" : "Use:";
      if (suggestion.needs_review) lead = "If it is rounding:";
      write(4, fmt::format("{} {}", lead, suggestion.code_or_change()), kCode, 4);
      write(6, describe_cost(*advice.assessment));
      write(6, join(remarks_on(advice), " "));
    }
    write_tests(advice.assessment == nullptr ? 4 : 6, advice.findings, advice.location,
                kTestsInText);
  }

  void write_tests(size_t indent, const std::vector<const Finding*>& findings,
                   const Frame* location, size_t most) {
    const size_t shown = shown_of(findings.size(), most);
    std::string_view previous;
    for (const Finding* finding : std::span(findings).first(shown)) {
      const std::string tags = tags_of(*finding);
      const std::string name = name_of_test(*finding) + (tags.empty() ? "" : " (" + tags + ")");
      // Further cases of a test that fills the line are shown by their parameters alone.
      const std::string_view body = before(finding->failure->test, "[");
      const bool is_further_case = std::exchange(previous, body) == body &&
                                   body.size() > kWidth / 2 &&
                                   body.size() < finding->failure->test.size();
      write(indent + (is_further_case ? 2 : 0), name.substr(is_further_case ? body.size() : 0),
            kDim, 2);
    }
    write_more(indent, findings.size() - shown, "tests");
    if (findings.front()->judgement().verdict == Verdict::no_details) return;
    std::string log = "log " + log_position(*findings.front());
    if (location != nullptr) {
      const std::string source =
          (findings.front()->location_is_shared ? "via " : "at ") + spell_location(location);
      // A place that is wrapped cannot be clicked.
      if (indent + source.size() + 2 + log.size() <= kWidth) {
        log = source + ", " + log;
      } else {
        write(indent, source, kDim, 2);
      }
    }
    write(indent, log, kDim, 2);
  }

  void write_matrix() {
    const PlatformMatrix matrix = known_part_of(report_.matrix);
    if (matrix.platforms.empty()) return;
    paragraph("Failing tests by platform", kBold);
    constexpr size_t kColumn = 24;
    constexpr size_t kColumnsAcross = (kWidth - 2) / kColumn - 1;
    const auto cell = [](std::string_view text) {
      std::string fitted = without_commands(printable(one_line(text)));
      if (display_width(fitted) > kColumn - 2)
        fitted = std::string(fit_width(fitted, kColumn - 3)).append(kCutMark);
      return fitted.append(kColumn - display_width(fitted), ' ');
    };
    for (size_t first = 0; first < matrix.platforms.size(); first += kColumnsAcross) {
      const size_t last = std::min(first + kColumnsAcross, matrix.platforms.size());
      std::string line = cell("op");
      for (size_t i = first; i < last; ++i) line += cell(matrix.platforms[i]);
      page_.append("\n  ").append(trim(line)) += '\n';
      for (const auto& [op, cells] : matrix.ops) {
        line = cell(op.empty() ? kUnknownOp : op);
        for (size_t i = first; i < last; ++i) line += cell(describe_cell(cells[i]));
        page_.append("  ").append(trim(line)) += '\n';
      }
    }
  }

  void write_gone() {
    if (!report_.gone || report_.gone->empty()) return;
    const std::vector<GoneFailure>& gone = *report_.gone;
    paragraph("Gone since the baseline", kBold);
    page_ += '\n';
    const size_t shown = shown_of(gone.size(), 3 * kTestsInText);
    std::for_each_n(gone.begin(), shown, [&](const GoneFailure& failure) {
      write(2, failure.test + fate_of(failure), kDim, 2);
    });
    write_more(2, gone.size() - shown, "tests");
  }

  const Report& report_;
  const TextOptions& options_;
  std::string page_;
};

}  // namespace

std::string render_text(const Report& report, const TextOptions& options) {
  return Page(report, options).render();
}

}  // namespace nearmiss
