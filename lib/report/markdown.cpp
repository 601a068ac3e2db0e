#include "report/markdown.hpp"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/core.h>

#include "report/gfm.hpp"
#include "report/safe_text.hpp"
#include "report/wording.hpp"
#include "summary/matrix.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr size_t kMostTests = 20;
constexpr size_t kMostAdvice = 10;
constexpr size_t kMostNotices = 10;

/// A row's two pieces, rendered once however often the page is laid out.
struct RenderedRow {
  Verdict verdict;
  size_t tests;
  bool names_platform;
  std::string summary;
  std::string details;
};

template <class T, class Render>
std::string bullet_list(const std::vector<T>& items, size_t most, Render render) {
  std::string list;
  for (const T& item : std::span(items).first(std::min(most, items.size())))
    list += "- " + render(item) + "\n";
  if (items.size() > most) list += fmt::format("- and {} more\n", items.size() - most);
  return list;
}

std::string test_item(const Finding* finding) {
  const std::string tags = tags_of(*finding);
  return gfm::code_span(name_of_test(*finding)) +
         (tags.empty() ? "" : " (" + gfm::sentence(tags) + ")");
}

/// One change per kind of assertion: the widest, which covers the row's other tests of that kind.
std::string suggested_cell(const std::vector<Advice>& groups) {
  std::map<std::pair<std::string, bool>, const Suggestion*> widest;
  const auto width = [](const Suggestion& one) {
    return std::pair(one.moves_rtol ? one.tolerance.rtol : one.tolerance.atol, one.tolerance.ulps);
  };
  for (const Advice& advice : groups) {
    if (advice.assessment == nullptr) continue;
    const Suggestion& suggestion = advice.suggestion();
    const Suggestion*& known = widest[{suggestion.family, suggestion.moves_rtol}];
    if (known == nullptr || width(suggestion) > width(*known)) known = &suggestion;
  }
  std::vector<std::string> parts;
  for (const auto& [kind, suggestion] : widest) {
    std::string part = gfm::code_span(suggestion->change);
    if (suggestion->guarantee == Guarantee::lower_bound)
      part = fmt::format("at least {}: {}", part, gfm::sentence(suggestion->notes.front()));
    if (!suggestion->only_on.empty())
      part += " on " + gfm::code_span(join(suggestion->only_on, ", ")) + " only";
    parts.push_back(std::move(part));
  }
  return join(parts, "<br>");
}

std::string advice_if_rounding(const std::vector<Advice>& groups) {
  std::optional<double> most;
  for (const Advice& advice : groups) most = std::max(most, advice.suggestion().times_looser);
  std::string text = " If it is rounding, use " + suggested_cell(groups);
  if (!text.ends_with('.')) text += '.';
  return most ? fmt::format("{} That is {}x looser.", text, format_brief(*most)) : text;
}

std::string table_row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += " " + gfm::cell(cell) + " |";
  return row + "\n";
}

std::string table_head(const std::vector<std::string>& titles) {
  std::string rule = "|";
  for (size_t i = 0; i < titles.size(); ++i) rule += "---|";
  return "\n" + table_row(titles) + rule + "\n";
}

std::string current_tolerance(const Finding& finding) {
  Tolerance shown = finding.assessments.front().comparison->tolerance;
  if (const Suggestion* suggestion = finding.suggestion();
      suggestion != nullptr && shown.atol > 0 && shown.rtol > 0) {
    (suggestion->moves_rtol ? shown.atol : shown.rtol).reset();
  }
  return describe_tolerance(shown);
}

std::string summary_of(const Row& row, const std::vector<Advice>& groups) {
  const Finding& worst = row.worst();
  const Judgement& judgement = worst.judgement();
  const std::string title = gfm::code_span(title_of(row));
  const std::string about = gfm::sentence(describe_row(row));
  const std::string why = gfm::sentence(reasons_of(row) + " " + next_step_of(judgement));
  const std::string place =
      worst.location == nullptr || worst.location_is_shared
          ? ""
          : " at " + gfm::code_span(file_name(spell_location(worst.location)));
  if (row.verdict == Verdict::suspect)
    return fmt::format("\n**Do not loosen** {} ({}){}: {}\n", title, about, place, why);
  if (row.verdict == Verdict::unclear) {
    const std::string advice = worst.suggestion() == nullptr ? "" : advice_if_rounding(groups);
    return fmt::format("\n**Needs a look** {} ({}){}: {}{}\n", title, about, place, why, advice);
  }
  if (row.verdict == Verdict::not_numeric) return table_row({title, about});
  if (row.verdict == Verdict::no_details)
    return fmt::format("\nThe log shows no message for {}.\n",
                       row.findings.size() == 1 ? test_item(&worst) : about);
  const auto added = std::ranges::count(row.findings, Novelty::added, &Finding::novelty);
  std::vector<std::string> cells{
      title,
      std::string(row.cluster->dtype ? name_of(row.cluster->dtype.value_or(Dtype::f64)) : ""),
      std::to_string(row.findings.size()) + (added == 0 ? "" : fmt::format(" ({} new)", added)),
      describe_error(worst) +
          (judgement.tf32 ? ", TF32 " + std::string(name_of(*judgement.tf32)) : ""),
      current_tolerance(worst),
      worst.suggestion() == nullptr ? "none. " + gfm::sentence(word_reasons(judgement).back())
                                    : suggested_cell(groups)};
  if (row.names_platform) cells.insert(cells.begin() + 2, gfm::code_span(row.cluster->platform));
  return table_row(cells);
}

std::string details_of(const Row& row, const std::vector<Advice>& groups) {
  constexpr size_t kLongestExcerpt = 700;
  const Finding& worst = row.worst();
  std::string text =
      fmt::format("**{}** ({})",
                  row.verdict == Verdict::no_details ? "No message" : gfm::code_span(title_of(row)),
                  gfm::sentence(describe_row(row)));
  if (row.verdict == Verdict::rounding) text += ": " + gfm::sentence(reasons_of(worst.judgement()));
  text += "\n\n";
  for (const Advice& advice : std::span(groups).first(std::min(kMostAdvice, groups.size()))) {
    if (advice.assessment != nullptr) {
      const Suggestion& suggestion = advice.suggestion();
      const bool has_own_line =
          advice.location != nullptr && !advice.findings.front()->location_is_shared;
      text += trim(fmt::format(
          "{} ({}). {}",
          has_own_line ? "At " + gfm::code_span(spell_location(advice.location)) : "Suggested",
          describe_cost(*advice.assessment), gfm::sentence(join(remarks_on(advice), " "))));
      text += "\n\n";
      text += gfm::fenced(suggestion.code_or_change()) + "\n";
    }
    text += bullet_list(advice.findings, kMostTests, test_item) + "\n";
  }
  if (groups.size() > kMostAdvice)
    text += fmt::format("And {} more assertions.\n\n", groups.size() - kMostAdvice);
  if (worst.failure->message.empty()) return text;
  const std::string place = worst.location == nullptr || worst.suggestion() != nullptr
                                ? ""
                                : (worst.location_is_shared ? ", via " : ", at ") +
                                      gfm::code_span(spell_location(worst.location));
  return text + fmt::format("From {}{}:\n\n{}\n", gfm::code_span(log_position(worst)), place,
                            gfm::fenced(shorten(worst.failure->message, kLongestExcerpt)));
}

std::string opening(const Report& report) {
  std::string text = "**" + gfm::sentence(headline(report)) + "**\n";
  if (report.gone) text += "\n" + baseline_summary(report) + "\n";
  std::vector<std::string> notices;
  for (const std::string& error : report.evidence->errors)
    notices.push_back("Not read: " + gfm::code_span(error));
  for (const std::string& warning : report.warnings)
    notices.push_back("Warning: " + gfm::code_span(warning));
  const auto as_is = [](const std::string& notice) { return notice; };
  if (!notices.empty()) text += "\n" + bullet_list(notices, kMostNotices, as_is);
  for (const std::string& pattern :
       std::span(report.patterns).first(std::min(kMostNotices, report.patterns.size()))) {
    text += "\n" + gfm::sentence(pattern) + "\n";
  }
  return text;
}

/// The TF32 ways out, the matrix and the baseline's failures that are gone.
std::string extras(const Report& report) {
  std::string text;
  const auto tf32 = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return finding.judgement().tf32 && finding.judgement().verdict == Verdict::rounding;
  });
  if (tf32 != report.findings.end()) {
    text += "\n" +
            gfm::sentence(word_reasons(tf32->judgement()).back() + " " +
                          next_step_of(tf32->judgement())) +
            "\n";
  }
  if (const PlatformMatrix matrix = known_part_of(report.matrix); !matrix.platforms.empty()) {
    std::vector<std::string> cells{"Op"};
    for (const std::string& platform : matrix.platforms) cells.push_back(gfm::code_span(platform));
    text += "\n**Failing tests by platform**\n" + table_head(cells);
    for (const auto& [op, outcomes] : matrix.ops) {
      cells = {op.empty() ? std::string(kUnknownOp) : gfm::code_span(op)};
      for (const PlatformMatrix::Cell& outcome : outcomes) cells.push_back(describe_cell(outcome));
      text += table_row(cells);
    }
  }
  if (report.gone && !report.gone->empty()) {
    text += "\n" + gfm::details("Gone since the baseline",
                                bullet_list(*report.gone, kMostTests, [](const GoneFailure& gone) {
                                  return gfm::code_span(gone.test) + fate_of(gone);
                                }));
  }
  return text;
}

/// The page's parts, in the order in which they are worth their space: each row's summary, the
/// extras, the patch, then each row's details.
class Layout {
 public:
  Layout(const Report& report, const MarkdownOptions& options)
      : report_(report),
        opening_(opening(report)),
        extras_(extras(report)),
        patch_(options.patch),
        screen_(options.screen) {
    for (const Row& row : rows_of(report)) {
      const std::vector<Advice> groups = advice_of(row);
      rows_.push_back({row.verdict, row.findings.size(), row.names_platform,
                       summary_of(row, groups), details_of(row, groups)});
    }
  }

  size_t parts() const { return 2 * rows_.size() + 2; }

  std::string with_first(size_t count) const {
    const size_t summaries = std::min(count, rows_.size());
    const size_t details = count - std::min(count, rows_.size() + 2);
    std::string page = opening_ + summaries_of(std::span(rows_).first(summaries));
    std::vector<std::string> left_out;
    size_t tests = 0;
    for (const RenderedRow& row : std::span(rows_).subspan(summaries)) tests += row.tests;
    if (tests > 0)
      left_out.push_back(fmt::format("{} with {}", counted(rows_.size() - summaries, "row"),
                                     counted(tests, "test")));
    if (count > rows_.size()) page += extras_;
    if (count <= rows_.size() && !extras_.empty())
      left_out.emplace_back("the notes across platforms and runs");
    if (!patch_.empty()) page += patch_section(count > rows_.size() + 1);
    std::string folded;
    for (const RenderedRow& row : std::span(rows_).first(details)) folded += row.details;
    if (details > 0) page += "\n" + gfm::details("Tests and log excerpts", folded);
    if (details < summaries)
      left_out.push_back("the test lists of " + counted(summaries - details, "row"));
    if (!report_.caveats.empty())
      page += "\n<sub>" + gfm::sentence(join(report_.caveats, " ")) + "</sub>\n";
    if (!left_out.empty())
      page += "\nLeft out to fit: " + join(left_out, "; ") + ". The JSON report has everything.\n";
    return without_commands(page);
  }

 private:
  /// Markdown cannot hold a carriage return, and text that is made safe no longer applies.
  std::string patch_section(bool has_room) const {
    const std::string fenced = has_room ? gfm::fenced(patch_, "diff") : "";
    if (contains(screen_(without_commands(fenced)), patch_))
      return "\n" + gfm::details("Patch", fenced);
    return fmt::format(
        "\nThe patch {}. `nearmiss fix` on the same logs prints it.\n",
        has_room ? "has characters that cannot be shown here as they are" : "is left out to fit");
  }

  static std::string summaries_of(std::span<const RenderedRow> rows) {
    std::string text;
    std::optional<Verdict> previous;
    for (const RenderedRow& row : rows) {
      if (row.verdict == Verdict::rounding && previous != row.verdict) {
        std::vector<std::string> titles{"Op", "Type", "Tests", "Worst error", "Now", "Suggested"};
        if (row.names_platform) titles.insert(titles.begin() + 2, "Platform");
        text += "\n**Rounding: loosen the tolerance**\n" + table_head(titles);
      }
      if (row.verdict == Verdict::not_numeric && previous != row.verdict)
        text += table_head({"Not numeric", "Tests"});
      text += row.summary;
      previous = row.verdict;
    }
    return text;
  }

  const Report& report_;
  std::string opening_;
  std::string extras_;
  const std::string& patch_;
  const Screen& screen_;
  std::vector<RenderedRow> rows_;
};

}  // namespace

std::string render_markdown(const Report& report, const MarkdownOptions& options) {
  const Layout layout(report, options);
  if (std::string whole = layout.with_first(layout.parts()); whole.size() <= options.most_bytes)
    return whole;
  size_t fits = 0;
  for (size_t too_many = layout.parts(); too_many - fits > 1;) {
    const size_t middle = (fits + too_many) / 2;
    (layout.with_first(middle).size() <= options.most_bytes ? fits : too_many) = middle;
  }
  return layout.with_first(fits);
}

}  // namespace nearmiss
