#include "report/audit_wording.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "report/wording.hpp"

namespace nearmiss {
namespace {

std::string amount(double figure, const AuditedAssertion& audited) {
  constexpr double kLeastPercentage = 1e-3;
  return audited.is_relative && figure >= kLeastPercentage ? format_brief(100 * figure) + "%"
                                                           : format_brief(figure);
}

std::string describe_blindness(const AuditedAssertion& audited) {
  if (audited.blindness == Blindness::itself) return "It compares a value with itself.";
  if (audited.blindness == Blindness::empty) return "It compares empty arrays.";
  if (audited.blindness == Blindness::nan) return "All that it compares is NaN.";
  double size = 0;
  for (const RecordedCase& recorded : audited.cases) {
    for (const Margin& margin : recorded.assertion->margins) size = std::max(size, margin.size);
  }
  return fmt::format("Zeros would pass: its values are at most {}, and it has {}{}.",
                     format_brief(size), describe_tolerance(audited.first().tolerance),
                     audited.is_stated                   ? ""
                     : audited.first().frames.size() > 1 ? " from its helper"
                                                         : " by default");
}

std::string describe_tightened(const AuditedAssertion& audited) {
  if (audited.why_not_tightened == WhyNotTightened::far_off &&
      audited.worst_iteration->error > audited.worst_iteration->size / 100)
    return fmt::format(" Its two sides differ by {}, which may be a bug.",
                       format_brief(audited.worst_iteration->error));
  if (audited.tightened == audited.first().tolerance) return {};
  std::string text = " Tighten";
  if (audited.has_other_dtypes)
    text.append(" in ").append(name_of(audited.first().dtype.value_or(Dtype::f64)));
  if (audited.why_not_tightened == WhyNotTightened::other_cases) text += " for the recorded cases";
  return text + " to " + describe_tolerance(audited.tightened) + ".";
}

}  // namespace

AuditCounts counts_of(const Audit& audit) {
  std::array<std::set<std::pair<std::string_view, uint64_t>>, 4> lines;
  auto& [all, silenced, not_measured, unseeded] = lines;
  for (const AuditedAssertion& audited : audit.assertions) {
    const std::pair<std::string_view, uint64_t> line(audited.file, audited.location().line);
    all.insert(line);
    if (audited.is_silenced) silenced.insert(line);
    if (audited.why_not_tightened == WhyNotTightened::not_measured) not_measured.insert(line);
    if (audited.why_not_tightened == WhyNotTightened::unseeded) unseeded.insert(line);
  }
  AuditCounts counts{.lines = all.size(),
                     .silenced = silenced.size(),
                     .not_measured = not_measured.size(),
                     .unseeded = unseeded.size()};
  for (const size_t number : audit.findings) {
    const AuditedAssertion& audited = audit.assertions[number];
    ++counts.flaws.at(static_cast<size_t>(audited.flaw.value_or(Flaw::loose)));
    counts.loose_by_default += audited.flaw == Flaw::loose && !audited.is_stated ? 1U : 0U;
  }
  return counts;
}

std::string audit_headline(const AuditCounts& counts) {
  const auto [blind, loose, fragile] = counts.flaws;
  const auto are = [](size_t count) {
    return fmt::format("{} {}", count, count == 1 ? "is" : "are");
  };
  std::vector<std::string> parts;
  if (blind > 0) parts.push_back(fmt::format("{} cannot fail", blind));
  if (loose > 0)
    parts.push_back(are(loose) + " loose" +
                    (counts.loose_by_default > 0
                         ? fmt::format(" ({} by a default)", counts.loose_by_default)
                         : ""));
  if (fragile > 0) parts.push_back(are(fragile) + " fragile");
  return fmt::format("Of {}, {}.", counted(counts.lines, "assertion"),
                     parts.empty() ? "none has a finding" : join(parts, ", "));
}

std::string describe_unjudged(const AuditCounts& counts) {
  std::vector<std::string> parts;
  if (counts.not_measured > 0)
    parts.push_back(fmt::format("{} whose noise was not measured", counts.not_measured));
  if (counts.unseeded > 0)
    parts.push_back(fmt::format("{} whose results differ from run to run", counts.unseeded));
  std::string text =
      parts.empty() ? "" : "Not known to be loose or tight: " + join(parts, ", and ") + ".";
  if (counts.silenced > 0)
    text += fmt::format("{}Silenced: {}.", text.empty() ? "" : " ", counts.silenced);
  return text;
}

std::string_view heading_of(Flaw flaw) {
  constexpr auto kHeadings =
      std::to_array<std::string_view>({"Cannot fail", "Loose: a small bug would pass",
                                       "Fragile: rounding on another platform may fail it"});
  return kHeadings.at(static_cast<size_t>(flaw));
}

std::string place_of(const AuditedAssertion& audited) {
  return fmt::format("{}:{}", audited.file, audited.location().line);
}

std::string describe_flaw(const AuditedAssertion& audited) {
  if (audited.flaw == Flaw::cannot_fail)
    return describe_blindness(audited) + describe_tightened(audited);
  const std::string needs = amount(audited.needs, audited);
  if (audited.flaw == Flaw::loose)
    return fmt::format("It would miss {} of {}; its error and noise are only {}.{}",
                       audited.is_relative ? "a bug" : "an absolute error",
                       amount(audited.allows, audited), needs, describe_tightened(audited));
  const std::string_view cause =
      audited.why_not_tightened == WhyNotTightened::unseeded ? "its unseeded input" : "rounding";
  return fmt::format(
      "{}, and {} takes its {}error to {}.",
      audited.allows > 0 ? "It allows " + amount(audited.allows, audited) : "It is exact", cause,
      audited.is_relative ? "relative " : "absolute ", needs);
}

std::vector<AuditSection> sections_of(const Audit& audit, size_t rows) {
  std::vector<AuditSection> sections;
  std::set<std::string_view> tests;
  for (const size_t number : audit.findings) {
    const AuditedAssertion& audited = audit.assertions[number];
    if (sections.empty() || sections.back().flaw != audited.flaw) {
      sections.push_back({audited.flaw.value_or(Flaw::loose)});
      tests.clear();
    }
    AuditSection& section = sections.back();
    const bool is_first = tests.insert(without_its_case(audited.worst.test->test)).second;
    if (rows >= audit.findings.size() || (is_first && section.shown.size() < rows)) {
      section.shown.push_back(&audited);
    } else {
      ++section.others;
    }
  }
  size_t shown = 0;
  for (const AuditSection& section : sections) shown += section.shown.size();
  for (; shown > rows; --shown) {
    AuditSection& longest = *std::ranges::max_element(
        sections, {}, [](const AuditSection& it) { return it.shown.size(); });
    longest.shown.pop_back();
    ++longest.others;
  }
  return sections;
}

}  // namespace nearmiss
