#include "report/text_rows.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "report/row_wording.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr size_t kTestsInText = 3;
constexpr size_t kAdviceInText = 5;

/// A first line that only introduces the message may have a blank one after it.
std::string_view first_paragraph(std::string_view message) {
  const std::string_view first = before(message, "\n\n");
  return trim(first).ends_with(':') || trim(first).ends_with('!') ? message : first;
}

/// Messages that start alike often differ at their ends.
std::string without_its_middle(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  size_t tail = text.size() - bytes / 3;
  while ((text[tail] & 0xC0) == 0x80) --tail;
  return shorten(text, bytes - bytes / 3 - 1).append(text.substr(tail));
}

class RowWriter {
 public:
  RowWriter(const Row& row, const TextOptions& options)
      : row_(row), options_(options), lines_(options.colour) {}

  TerminalLines brief() && {
    if (row_.culprit != nullptr) {
      write_culprit();
      return std::move(lines_);
    }
    const std::string place = place_of(row_.worst());
    const std::string ending =
        place.empty() ? "" : (row_.worst().location_is_shared ? ", via " : ", at ") + place;
    const std::string title =
        row_.verdict == Verdict::no_details ? name_of_test(row_.worst()) : title_of(row_);
    const std::string about = heading_after(" (" + describe_row(row_) + ")") + ending;
    // The title gives way, so that the row keeps to one line.
    constexpr size_t kLeastTitle = 24;
    lines_.write(
        2,
        without_its_middle(title, std::max(TerminalLines::kWidth - 2 -
                                               std::min(about.size(), TerminalLines::kWidth - 2),
                                           kLeastTitle + 1) -
                                      1) +
            about,
        {}, 2);
    return std::move(lines_);
  }

  TerminalLines explained() && {
    write_heading();
    write_tests(4, {&row_.worst()}, 1);
    write_place(4, row_.worst(), row_.worst().location);
    if (const AdviceGroup& loosest = row_.loosest(); loosest.assessment != nullptr) {
      const KnobChange step = knob_change_of(*loosest.assessment);
      const std::string rank = rank_of_loosest(row_);
      std::string text = fmt::format("{} {}", short_lead_for(loosest.suggestion()), step.suggested);
      if (!step.looser.empty()) text += ", " + looser_in_words(step);
      if (!rank.empty()) text += fmt::format(" ({}, at {})", rank, place_of(loosest));
      lines_.write(4, text, TerminalLines::kCode, 2);
    }
    lines_.skip();
    return std::move(lines_);
  }

  TerminalLines full() && {
    if (row_.verdict == Verdict::no_details && row_.culprit == nullptr) {
      write_tests(2, row_.advice.front().to_list, 3 * kTestsInText);
    } else {
      write_heading();
      const std::vector<AdviceGroup>& groups = row_.advice;
      const size_t shown = shown_of(groups.size(), kAdviceInText);
      std::for_each_n(groups.begin(), shown,
                      [&](const AdviceGroup& advice) { write_advice(advice); });
      write_more(4, groups.size() - shown, "assertions");
    }
    lines_.skip();
    return std::move(lines_);
  }

 private:
  size_t shown_of(size_t count, size_t most) const {
    // "and 1 more" would take the line that it saves.
    return options_.lists_all || count <= most + 1 ? count : most;
  }

  void write_more(size_t indent, size_t hidden, std::string_view noun) {
    if (hidden > 0)
      lines_.write(indent, fmt::format("and {} more {} (--all lists them)", hidden, noun),
                   TerminalLines::kDim);
  }

  std::string heading_after(const std::string& lead) const {
    const std::string error = describe_error(row_.worst());
    return error.empty() ? lead : lead + ": " + error;
  }

  void write_culprit() {
    lines_.write(2, fmt::format("{}: {}", title_of(row_), describe_row(row_)), TerminalLines::kBold,
                 2);
    for (const std::string_view line : split(row_.culprit->places.front().diff, "\n")) {
      if (!line.empty()) lines_.quote(4, line, line.starts_with('-') ? "31" : "32");
    }
  }

  void write_heading() {
    if (row_.culprit != nullptr) {
      write_culprit();
      return lines_.write(4, explanation_of(row_));
    }
    const Finding& worst = row_.worst();
    const bool is_alone = row_.verdict == Verdict::not_numeric && row_.findings.size() == 1 &&
                          !worst.facts.failure->message.empty();
    const std::string title =
        is_alone ? shorten(one_line(first_paragraph(worst.facts.failure->message)), 180)
                 : title_of(row_);
    lines_.write(2, heading_after(fmt::format("{} ({})", title, describe_row(row_))),
                 TerminalLines::kBold, 2);
    if (row_.verdict != Verdict::not_numeric) lines_.write(4, explanation_of(row_));
  }

  void write_advice(const AdviceGroup& advice) {
    if (advice.assessment != nullptr) {
      const Suggestion& suggestion = advice.suggestion();
      lines_.write(4, fmt::format("{} {}", short_lead_for(suggestion), suggestion.code_or_change()),
                   TerminalLines::kCode, 4);
      lines_.write(6, describe_cost(*advice.assessment));
      lines_.write(6, join(remarks_on(advice), " "));
    }
    const size_t indent = advice.assessment == nullptr ? 4 : 6;
    write_tests(indent, advice.to_list, kTestsInText);
    write_place(indent, *advice.findings.front(), advice.location);
  }

  void write_tests(size_t indent, const std::vector<const Finding*>& findings, size_t most) {
    const size_t shown = shown_of(findings.size(), most);
    std::string_view previous;
    for (const Finding* finding : std::span(findings).first(shown)) {
      const std::string tags = tags_of(*finding, &row_);
      const std::string name = name_of_test(*finding) + (tags.empty() ? "" : " (" + tags + ")");
      // Further cases of a test that fills the line are shown by their parameters alone.
      const std::string_view body = before(finding->facts.failure->test, "[");
      const bool is_further_case = std::exchange(previous, body) == body &&
                                   body.size() > TerminalLines::kWidth / 2 &&
                                   body.size() < finding->facts.failure->test.size();
      lines_.write(indent + (is_further_case ? 2 : 0),
                   name.substr(is_further_case ? body.size() : 0), TerminalLines::kDim, 2);
      const std::vector<std::string> subtests = describe_subtests(*finding);
      const size_t listed = shown_of(subtests.size(), most);
      for (const std::string& subtest : std::span(subtests).first(listed))
        lines_.write(indent + 2, subtest, TerminalLines::kDim, 2);
      write_more(indent + 2, subtests.size() - listed, "subtests");
    }
    write_more(indent, findings.size() - shown, "tests");
  }

  void write_place(size_t indent, const Finding& finding, const Frame* location) {
    if (finding.judgement().verdict == Verdict::no_details) return;
    if (row_.culprit != nullptr || finding.facts.failure->log_line == 0)
      return lines_.write(indent, location == nullptr ? "" : "at " + spell_location(location),
                          TerminalLines::kDim, 2);
    std::string log = "log " + log_position(finding);
    if (location != nullptr) {
      const std::string source =
          (finding.location_is_shared ? "via " : "at ") + spell_location(location);
      // A place that is wrapped cannot be clicked.
      if (indent + source.size() + 2 + log.size() <= TerminalLines::kWidth) {
        log = source + ", " + log;
      } else {
        lines_.write(indent, source, TerminalLines::kDim, 2);
      }
    }
    lines_.write(indent, log, TerminalLines::kDim, 2);
  }

  const Row& row_;
  const TextOptions& options_;
  TerminalLines lines_;
};

}  // namespace

TerminalLines lines_of(const Row& row, Detail detail, const TextOptions& options) {
  RowWriter writer(row, options);
  if (detail == Detail::brief) return std::move(writer).brief();
  return detail == Detail::explained ? std::move(writer).explained() : std::move(writer).full();
}

std::vector<std::string> table_head_of_edits() {
  return {"Loosest at", "Type", "Tests",     "Fails in", "Edits",
          "Error",      "Now",  "Suggested", "Looser"};
}

std::vector<std::string> table_cells_of(const Row& row) {
  const AdviceGroup& loosest = row.loosest();
  const Finding& test = *loosest.findings.front();
  const Assessment& assessment = loosest.assessment_to_show();
  const KnobChange step = knob_change_of(assessment);
  const bool may_need_more = loosest.suggestion().guarantee == Guarantee::lower_bound;
  return {place_of(loosest),
          types_of(row),
          std::to_string(count_tests(row.findings)),
          std::string(after(runs_of(row), "fails in ")),
          std::string(before(count_of_edits(row), " ")),
          std::string(before(describe_error(test.facts, assessment, false), ", ")),
          step.now,
          step.suggested.empty() ? "none" : (may_need_more ? "≥ " : "") + step.suggested,
          step.looser};
}

}  // namespace nearmiss
