#include "report/html/rows.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "report/html/markup.hpp"
#include "report/row_wording.hpp"

namespace nearmiss::html {
namespace {

std::string edit_in_words(const Row& row) {
  const AdviceGroup& loosest = row.loosest();
  const KnobChange step = knob_change_of(*loosest.assessment);
  std::string words = fmt::format("{} {}: ", count_of_edits(row).empty() ? "At" : "The loosest, at",
                                  backticked(place_of(loosest)));
  if (!step.now.empty()) words += step.now + " → ";
  if (loosest.suggestion().guarantee == Guarantee::lower_bound) words += "at least ";
  return words + step.suggested + (step.looser.empty() ? "" : ", " + looser_in_words(step));
}

std::string item_for_culprit(const Row& row, const Addresses& addresses) {
  const std::string& diff = row.culprit->places.front().diff;
  const bool has_an_edit = row.verdict == Verdict::rounding && row.worst().suggestion() != nullptr;
  return fmt::format(R"(<li>{}<div><a href="#{}">{}</a> {}{}<p>{}</p>{}</div></li>)"
                     "\n",
                     badge(row.verdict), addresses.of(row.worst()), code(title_of(row)),
                     sentence(describe_row(row)),
                     diff.empty() ? "" : R"(<pre tabindex="0">)" + marked_lines(diff) + "</pre>",
                     sentence(explanation_of(row)),
                     has_an_edit ? "<p>" + sentence(edit_in_words(row)) + "</p>" : "");
}

std::string item_for(const Row& row, const Addresses& addresses) {
  if (row.culprit != nullptr) return item_for_culprit(row, addresses);
  const Finding& worst = row.worst();
  const std::string title = row.verdict == Verdict::no_details ? code(name_of_test(worst))
                                                               : sentence(title_in_a_sentence(row));
  std::string facts = describe_row(row) + (row.is_known() ? ", known" : "");
  if (const std::string error = describe_error(worst); !error.empty()) facts += " · " + error;
  if (row.verdict != Verdict::rounding && worst.has_own_line())
    facts += " · " + backticked(place_of(worst));
  std::string item = fmt::format(R"(<li>{}<div><a href="#{}">{}</a> <span class="facts">{}</span>)",
                                 badge(row.verdict), addresses.of(worst), title, sentence(facts));
  if (row.verdict < Verdict::rounding ||
      (row.verdict == Verdict::rounding && worst.suggestion() == nullptr)) {
    item += "<p>" + sentence(explanation_of(row)) + "</p>";
  } else if (row.verdict == Verdict::rounding) {
    item += "<p>" + sentence(edit_in_words(row)) + "</p>";
  }
  return item + "</div></li>\n";
}

/// Suspected bugs and culprits are all open. Of the others a few are, with their fold below them.
std::string list_of_section(std::span<const Row> rows, const Addresses& addresses) {
  constexpr size_t kFewOpen = 4;
  constexpr size_t kMostListed = 200;
  std::string open;
  std::string folded;
  size_t others = rows.size();
  for (size_t i = 0; i < std::min(rows.size(), kMostListed); ++i) {
    const bool is_open =
        i < kFewOpen || rows[i].verdict == Verdict::suspect || rows[i].culprit != nullptr;
    (is_open ? open : folded) += item_for(rows[i], addresses);
    if (is_open) --others;
  }
  std::string list = R"(<ul class="rows">)" + open + "</ul>";
  if (others == 0) return list;
  return list +
         fmt::format(
             R"(<details class="more"><summary>{}: {}</summary><ul class="rows">{}</ul>{}</details>)",
             word_for(rows.front().verdict), counted(others, "more row"), folded,
             rows.size() > kMostListed
                 ? R"(<p class="note">The rest are in <a href="#tests">the list of tests</a>.</p>)"
                 : "");
}

}  // namespace

std::vector<Row> rows_with_bugs_first(const Report& report) {
  std::vector<Row> rows = rows_of(report);
  std::ranges::stable_partition(rows,
                                [](const Row& row) { return row.verdict == Verdict::suspect; });
  return rows;
}

std::string causes_and_edits(const Report& report, const std::vector<Row>& rows,
                             const Addresses& addresses) {
  if (rows.empty()) return {};
  std::string page = "<section><h2>Causes and edits</h2>";
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end = std::find_if(
        first, rows.end(), [&](const Row& row) { return row.section() != first->section(); });
    page += list_of_section({first, end}, addresses);
    first = end;
  }
  for (const std::string& pattern : report.patterns)
    page += R"(<p class="note">)" + sentence(pattern) + "</p>";
  return page + "</section>";
}

}  // namespace nearmiss::html
