#include "summary/repeats.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "summary/causes.hpp"
#include "summary/counts.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

auto gravity_of(const Finding& finding) {
  return std::tuple(!finding.facts.failure->flaky, !finding.judgement().is_taken_over(),
                    finding.observed.max_abs, finding.observed.max_rel);
}

Group advised_with(Variation variation, const std::vector<Finding>& findings) {
  Group advised;
  for (const Finding& finding : findings) {
    if (finding.facts.repeats.variation == variation && finding.facts.repeats.total > 1 &&
        finding.suggestion() != nullptr)
      advised.push_back(&finding);
  }
  return advised;
}

}  // namespace

void mark_repeats(Report& report) {
  std::map<std::tuple<uint64_t, std::string_view, Verdict, uint64_t, std::string_view>, Finding*>
      worst;
  for (const Cluster& cluster : report.clusters) {
    for (const size_t index : cluster.findings) {
      Finding* finding = &report.findings[index];
      if (finding->facts.repeats.failed < 2) continue;
      const uint64_t line = finding->location == nullptr ? 0 : finding->location->line;
      const auto [known, is_first] =
          worst.try_emplace({finding->facts.identity, finding->facts.platform.label,
                             finding->judgement().verdict, line, cluster.message},
                            finding);
      if (is_first) continue;
      if (gravity_of(*finding) > gravity_of(*known->second)) std::swap(finding, known->second);
      finding->is_repeat = true;
    }
  }
}

std::vector<std::string> varying_errors(const std::vector<Finding>& findings) {
  constexpr size_t kLongestName = 100;
  std::vector<std::string> sentences;
  if (const Group wide = advised_with(Variation::heavy_tail, findings); !wide.empty()) {
    const Finding& widest =
        *std::ranges::max(wide, {}, [](const Finding* it) { return it->facts.repeats.spread; });
    const size_t others = count_tests(wide) - 1;
    sentences.push_back(fmt::format(
        "No tolerance is safe for {}, whose failing errors span a factor of {}{}: fix the seed.",
        backticked(shorten(after_last(widest.facts.failure->test, "::"), kLongestName)),
        format_brief(widest.facts.repeats.spread.value_or(0)),
        others == 0 ? "" : fmt::format(", or for {} like it", counted(others, "other test"))));
  }
  if (const Group narrow = advised_with(Variation::varies, findings); !narrow.empty()) {
    sentences.push_back(fmt::format(
        "In {}, the error varies from run to run, so the advice allows twice the worst.",
        counted(count_tests(narrow), sentences.empty() ? "test" : "other test")));
  }
  return sentences;
}

}  // namespace nearmiss
