#include "report/loosened.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "report/reasons.hpp"
#include "report/wording.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

std::string where_in_tests(std::string_view test, size_t tests, const Frame* location) {
  constexpr size_t kLongestName = 100;
  return fmt::format("{}{} at {}", backticked(shorten_front(test, kLongestName)),
                     tests > 1 ? fmt::format(" and {} more", tests - 1) : "",
                     backticked(shorten_front(spell_location(location), kLongestName)));
}

std::string what_grew(const Loosened& loosened) {
  const std::string times = format_brief(loosened.times);
  if (loosened.before.digits && loosened.now.digits)
    return fmt::format("the tolerance {} times, from {} to {} digits", times,
                       *loosened.before.digits, *loosened.now.digits);
  if (loosened.knob.empty()) {
    const std::string now = describe_tolerance(loosened.now);
    const std::string old = describe_tolerance(loosened.before);
    if (std::isfinite(loosened.times))
      return fmt::format("the tolerance {} times, from {} to {}", times, old, now);
    const bool was_exact = !(loosened.before.atol > 0 || loosened.before.rtol > 0);
    return fmt::format("{} to {}", was_exact ? "an exact comparison" : old, now);
  }
  const auto figure = [&](const Tolerance& it) {
    return format_brief((loosened.knob == "rtol" ? it.rtol : it.atol).value_or(0));
  };
  return fmt::format("{} {} times, from {} to {}", loosened.knob, times, figure(loosened.before),
                     figure(loosened.now));
}

}  // namespace

std::string describe_loosened(const LoosenedVerdict& verdict) {
  const Loosened& loosened = *verdict.facts;
  std::string text = "This loosens " + what_grew(loosened);
  if (!verdict.under_old) {
    text += loosened.noise_could_fail_it
                ? ". It passes the old tolerance here, but rounding could fail it elsewhere."
                : ". It would still pass here under the old tolerance.";
  } else {
    constexpr auto kAs =
        std::to_array<std::string_view>({"as a likely bug", "as unclear", "as rounding"});
    const Judgement& judgement = *verdict.under_old;
    const bool is_by_noise =
        judgement.rule() == Rule::beyond_noise || judgement.rule() == Rule::within_noise;
    if (is_by_noise)
      text += fmt::format(", and the result moved by {} times its noise",
                          format_brief(loosened.movement.times_noise()));
    text += fmt::format(". Under the old tolerance it {} have failed, {}.",
                        loosened.is_sure_to_fail ? "would" : "may",
                        kAs.at(static_cast<size_t>(judgement.verdict)));
    if (!is_by_noise) text += " " + reasons_of(judgement);
  }
  if (verdict.goes_too_far)
    text += fmt::format(" The new one is {} times what rounding needs.",
                        format_brief(loosened.times_its_need));
  return text;
}

std::vector<LoosenedSection> loosened_sections(const Report& report) {
  std::vector<LoosenedSection> sections{{"Loosened over what looks like a bug", Verdict::suspect},
                                        {"Loosened, and rounding is not shown to need it"},
                                        {"No longer checked"},
                                        {"Loosened, and rounding justifies it", Verdict::rounding}};
  for (const LoosenedVerdict& verdict : report.conclusions->loosened) {
    const Loosened& loosened = *verdict.facts;
    sections[verdict.is_suspect()   ? 0
             : verdict.is_justified ? 3
                                    : 1]
        .items.push_back({where_in_tests(loosened.test, loosened.tests, loosened.location) + ": " +
                              describe_loosened(verdict),
                          loosened.location, loosened.tests});
  }
  for (const DroppedAssertion& dropped : report.facts().dropped) {
    sections[2].items.push_back(
        {fmt::format("{} in the baseline: {}.", where_in_tests(dropped.test, 1, dropped.location),
                     dropped.test_has_run ? "the test no longer makes this assertion"
                                          : "the test did not run")});
  }
  std::erase_if(sections, [](const LoosenedSection& it) { return it.items.empty(); });
  return sections;
}

std::string count_loosened(const Report& report) {
  const std::vector<LoosenedVerdict>& all = report.conclusions->loosened;
  const auto suspects = std::ranges::count_if(all, &LoosenedVerdict::is_suspect);
  std::string text;
  if (!all.empty()) {
    text = fmt::format(" {} loosened",
                       counted(all.size(), "tolerance") + (all.size() == 1 ? " is" : " are"));
    if (suspects > 0) text += fmt::format(", {} over what looks like a bug", suspects);
    text +=
        std::ranges::all_of(all, &LoosenedVerdict::is_justified) ? ", as rounding justifies." : ".";
  }
  if (const size_t dropped = report.facts().dropped.size(); dropped > 0)
    text += fmt::format(" {} no longer {}.", counted(dropped, "assertion"),
                        dropped == 1 ? "runs" : "run");
  return text;
}

}  // namespace nearmiss
