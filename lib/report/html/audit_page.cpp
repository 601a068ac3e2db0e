#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "report/audit.hpp"
#include "report/audit_wording.hpp"
#include "report/html/addresses.hpp"
#include "report/html/markup.hpp"

namespace nearmiss {
namespace {

// Both axes have the same decades, and the frame is in the units of the view box.
constexpr int kLeastDecade = -18;
constexpr int kMostDecade = 2;
constexpr double kEdge = 56;
constexpr double kSide = 400;
constexpr double kFloor = 410;

/// The three verdicts' colours and shapes serve for the three flaws.
std::string_view class_of(std::optional<Flaw> flaw) {
  constexpr auto kClasses = std::to_array<std::string_view>({"suspect", "unclear", "rounding"});
  return flaw ? kClasses.at(static_cast<size_t>(*flaw)) : "not_numeric";
}

std::string flaw_badge(std::optional<Flaw> flaw) {
  return fmt::format(R"(<span class="badge {}">{}</span>)", class_of(flaw),
                     flaw ? before(heading_of(*flaw), ":") : "No finding");
}

/// How far along an axis a figure stands. 0 is at its start.
double along(double figure) {
  const double decade = std::clamp<double>(std::log10(figure), kLeastDecade, kMostDecade);
  return (decade - kLeastDecade) / (kMostDecade - kLeastDecade) * kSide;
}

std::string audit_axes() {
  std::string svg = fmt::format(
      R"(<path class="frame" d="M{0} {1}V{2}h{3}"/><path class="parting" d="M{0} {2}l{3} -{3}"/>)",
      kEdge, kFloor - kSide, kFloor, kSide);
  for (int decade = kLeastDecade + 2; decade <= 0; decade += 4) {
    const double at = along(std::pow(10.0, decade));
    svg += fmt::format(
        R"(<path class="frame" d="M{0} {1}v4M{2} {3}h-4"/><text x="{0}" y="{4}">{5}</text><text class="side" x="{6}" y="{7}">{5}</text>)",
        kEdge + at, kFloor, kEdge, kFloor - at, kFloor + 18,
        decade == 0 ? "1" : fmt::format("1e{}", decade), kEdge - 7, kFloor - at + 4);
  }
  return svg +
         fmt::format(
             R"svg(<text x="{0}" y="{1}">needs: error and noise</text><text transform="translate(11 {2}) rotate(-90)">allows</text>)svg",
             kEdge + kSide / 2, kFloor + 38, kFloor - kSide / 2);
}

/// Findings are drawn last, and so on top. Marks that would coincide are drawn once.
std::string audit_marks(const Audit& audit, const html::Addresses& addresses) {
  constexpr auto kShapes =
      std::to_array<std::string_view>({"m0-6 5.5 10h-11z", "m0-4.5 4.5 4.5-4.5 4.5-4.5-4.5z",
                                       "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"});
  constexpr double kCell = 3;
  std::set<std::tuple<long, long, std::optional<Flaw>>> taken;
  const auto start_of_mark = [&](const AuditedAssertion& audited, std::optional<Flaw> flaw) {
    const double x = kEdge + along(audited.needs);
    const double y = kFloor - along(audited.allows);
    const bool is_known = audited.why_not_tightened != WhyNotTightened::not_measured &&
                          audited.why_not_tightened != WhyNotTightened::misses;
    return is_known && taken.emplace(std::lround(x / kCell), std::lround(y / kCell), flaw).second
               ? fmt::format("M{:.1f} {:.1f}", x, y)
               : "";
  };
  std::string plain;
  for (const AuditedAssertion& audited : audit.assertions) {
    const std::string start = audited.is_a_finding() ? "" : start_of_mark(audited, std::nullopt);
    if (!start.empty()) plain += start + "m-2-2h4v4h-4z";
  }
  std::vector<std::string> marks;
  for (const size_t index : audit.findings) {
    const AuditedAssertion& audited = audit.assertions[index];
    const std::string start = start_of_mark(audited, audited.flaw);
    if (start.empty()) continue;
    marks.push_back(fmt::format(
        R"(<a class="point {}" href="#{}" tabindex="-1"><title>{}</title><path d="{}{}"/></a>)",
        class_of(audited.flaw), addresses.of(audited), html::text(place_of(audited)), start,
        kShapes.at(static_cast<size_t>(audited.flaw.value_or(Flaw::loose)))));
  }
  std::ranges::reverse(marks);
  return R"(<g class="point not_numeric"><path d=")" + plain + R"("/></g>)" + join(marks, "");
}

std::string audit_plot(const Audit& audit, const html::Addresses& addresses) {
  return fmt::format(
      R"(<section><h2>What each assertion allows, and what it needs</h2><p class="legend">{}{}{}{}</p><figure>)"
      R"(<svg viewBox="0 0 470 456" role="img" aria-label="Allowance against need">{}{}</svg></figure>)"
      R"(<p class="note">Both are shares of the largest value, or absolute where the result should be 0. Below the dashed line an )"
      R"(assertion allows less than it needs. Exact comparisons lie on the bottom edge. Those whose noise was not measured are not drawn.</p></section>)",
      flaw_badge(Flaw::cannot_fail), flaw_badge(Flaw::loose), flaw_badge(Flaw::fragile),
      flaw_badge(std::nullopt), audit_axes(), audit_marks(audit, addresses));
}

}  // namespace

void write_audit_html(const Audit& audit, const Sink& sink) {
  const AuditCounts counts = counts_of(audit);
  sink(html::start_of_page(audit_headline(counts)));
  sink(fmt::format(
      R"(<header><p class="brand">nearmiss audit</p><h1>{}</h1><p class="lead">{}</p></header>)",
      audit_headline(counts), describe_unjudged(counts)));
  std::string notices;
  for (const InputError& error : audit.evidence->errors)
    notices += "<li><b>Not read:</b> " + html::text(error.message) + "</li>";
  for (const std::string& warning : audit.warnings)
    notices += "<li><b>Warning:</b> " + html::sentence(warning) + "</li>";
  if (!notices.empty()) sink(R"(<ul class="notices">)" + notices + "</ul>");
  const html::Addresses addresses(audit);
  sink(audit_plot(audit, addresses));
  for (const AuditSection& section : sections_of(audit, SIZE_MAX)) {
    sink(fmt::format(R"(<section><h2>{}</h2><ul class="rows">)", heading_of(section.flaw)));
    for (const AuditedAssertion* audited : section.shown) {
      sink(fmt::format(
          R"(<li id="{0}">{1}<div><a href="#{0}">{2}</a> <span class="facts">{3}</span><p>{4}</p><p>{5}</p></div></li>)"
          "\n",
          addresses.of(*audited), flaw_badge(section.flaw), html::code(place_of(*audited)),
          html::text(after_last(without_its_case(audited->worst.test->test), "::")),
          html::sentence(describe_flaw(*audited)), html::code(audited->location().source)));
    }
    sink("</ul></section>");
  }
  sink("</main></body></html>\n");
}

}  // namespace nearmiss
