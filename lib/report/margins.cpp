#include "report/margins.hpp"

#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "report/wording.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// With enough digits to tell it from the other.
std::string beside(double figure, double other) {
  constexpr int kMostDigits = 10;
  const bool is_close = figure != other && format_brief(figure) == format_brief(other);
  for (int digits = 3; is_close && digits <= kMostDigits; ++digits) {
    if (fmt::format("{:.{}g}", figure, digits) != fmt::format("{:.{}g}", other, digits))
      return replace_all(fmt::format("{:.{}e}", figure, digits), "e-0", "e-");
  }
  return format_brief(figure);
}

struct RecordTotals {
  std::set<std::string_view> tests;
  size_t assertions = 0;
  size_t measured = 0;
  size_t unseeded = 0;
  bool has_noise = false;
  bool has_a_recorder = false;

  void add(const Recording& recording) {
    has_noise = has_noise || recording.has_noise;
    has_a_recorder = has_a_recorder || recording.recorder != Recorder::messages;
    for (const RecordedTest& test : recording.tests) {
      bool is_unseeded = false;
      for (const RecordedAssertion& assertion : test.assertions) {
        const auto has_it = [](const Margin& it) { return it.noise.has_value(); };
        measured += std::ranges::any_of(assertion.margins, has_it) ? 1U : 0U;
        is_unseeded = is_unseeded || std::ranges::any_of(assertion.margins, &Margin::is_unseeded);
      }
      if (!test.assertions.empty()) tests.insert(test.test);
      assertions += test.assertions.size();
      unseeded += is_unseeded ? 1U : 0U;
    }
  }
};

}  // namespace

std::string describe_movement(const Movement& movement) {
  const std::string was =
      fmt::format("The {}error was {} {}", movement.is_relative ? "relative " : "",
                  beside(movement.before, movement.now),
                  movement.branch.empty() ? "in the baseline"
                                          : "on " + backticked(shorten(movement.branch, 100)));
  const std::string now = beside(movement.now, movement.before);
  if (!movement.noise) return fmt::format("{}, and it is now {}.", was, now);
  return fmt::format("{}, rounding moves it by {}, and it is now {}.", was,
                     format_brief(*movement.noise), now);
}

std::vector<DriftRow> drift_rows(const Report& report) {
  std::vector<DriftRow> rows;
  std::map<std::pair<std::string_view, uint64_t>, size_t> places;
  for (const Drift& drift : report.facts().drifted) {
    const auto [known, is_new] =
        places.try_emplace({drift.location->file, drift.location->line}, rows.size());
    if (is_new) rows.push_back({&drift, 0});
    ++rows[known->second].tests;
  }
  return rows;
}

std::string describe_drift(const DriftRow& row) {
  constexpr size_t kLongestName = 100;
  const Drift& drift = *row.worst;
  return fmt::format("{}{} at {}, by {} times its noise. {}",
                     backticked(shorten_front(drift.test, kLongestName)),
                     row.tests > 1 ? fmt::format(" and {} more", row.tests - 1) : "",
                     backticked(shorten_front(spell_location(drift.location), kLongestName)),
                     format_brief(drift.movement.times_noise()), describe_movement(drift.movement));
}

std::vector<std::string> describe_recordings(const Report& report) {
  RecordTotals totals;
  for (const Run& run : report.evidence->runs) {
    for (const Recording& recording : run.recordings) totals.add(recording);
  }
  if (!report.has_tests) return {"the command ran no test, so nothing is recorded"};
  std::vector<std::string> lines;
  if (!totals.has_a_recorder) {
    lines = {
        "no recorder ran, so passing comparisons are not seen: as a baseline this is only a log, "
        "and it shows no drift. GoogleTest and Catch2 need the flag of `nearmiss record "
        "--print-flag`"};
    if (totals.has_noise)
      lines.push_back(
          fmt::format("the noise of {} was measured from the messages. That can speak "
                      "against rounding, but not for it",
                      counted(totals.assertions, "failed assertion")));
  } else {
    lines = {fmt::format("{} in {}", counted(totals.assertions, "assertion"),
                         counted(totals.tests.size(), "test"))};
    if (totals.has_noise) lines.back() += fmt::format("; noise measured for {}", totals.measured);
    if (totals.has_noise && totals.measured < totals.assertions)
      lines.back() += fmt::format(", and not measured for {}, which no further run moved",
                                  totals.assertions - totals.measured);
    if (totals.unseeded > 0)
      lines.push_back(fmt::format("{} by themselves, as unseeded ones do; that counts as noise",
                                  totals.unseeded == 1
                                      ? "1 test's results vary"
                                      : fmt::format("{} tests' results vary", totals.unseeded)));
  }
  lines.insert(lines.end(), report.warnings.begin(), report.warnings.end());
  return lines;
}

}  // namespace nearmiss
