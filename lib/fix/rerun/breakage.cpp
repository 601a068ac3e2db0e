#include "fix/rerun/breakage.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

namespace nearmiss::fix {
namespace {

bool stops_short(const Report& report) {
  const auto was_cut_off = [](const Run& run) {
    return has_gap(run, GapKind::stopped) || has_gap(run, GapKind::not_built) ||
           has_gap(run, GapKind::not_run) || has_gap(run, GapKind::cut_short);
  };
  return !report.has_tests || std::ranges::any_of(report.evidence->runs, was_cut_off);
}

bool is_on_an_edited_line(const Frame& frame, const EditedFile& file) {
  const std::vector<std::string_view> lines = split(file.after, "\n");
  return frame.line > 0 && frame.line <= lines.size() &&
         !contains(file.before, lines[frame.line - 1]);
}

/// Whether the test now stops at an edited line, for a reason other than an assertion.
bool raises_in(const Finding& finding, const EditedFile& file) {
  const Failure& failure = *finding.facts.failure;
  if (!finding.assessments.empty() || contains(failure.message, "AssertionError")) return false;
  // pytest reports a file that it cannot import as a test.
  if (file_name(failure.test) == file_name(file.path)) return true;
  return std::ranges::any_of(failure.frames, [&](const Frame& frame) {
    return file_name(frame.file) == file_name(file.path) && is_on_an_edited_line(frame, file);
  });
}

bool stands_in(const Failure& failure, const EditedFile& file) {
  return file_name(failure.id.file) == file_name(file.path) ||
         std::ranges::any_of(failure.frames, [&](const Frame& frame) {
           return file_name(frame.file) == file_name(file.path);
         });
}

Breakage broken_build(const std::vector<EditedFile>& edited, std::string_view output) {
  Breakage breakage{.what = "the tests no longer build or run", .stops_the_run = true};
  for (const std::string_view line : split(output, "\n")) {
    // rustc puts the place on the line below its error.
    if (!contains_any(line, {"error", "Error", "--> "}) || contains(line, "/registry/")) continue;
    for (const EditedFile& file : edited) {
      if (contains(line, file_name(file.path))) breakage.files.insert(file.path);
    }
  }
  return breakage;
}

/// Blames the edited files that these failures pass through, in words about the first.
std::optional<Breakage> blame(const Report& report, const std::vector<EditedFile>& edited,
                              const std::function<bool(const Finding&)>& is_broken,
                              std::string_view words) {
  std::optional<Breakage> breakage;
  for (const Finding& finding : report.findings) {
    if (!is_broken(finding)) continue;
    if (!breakage) breakage = {fmt::format("{} {}", finding.facts.failure->test, words)};
    for (const EditedFile& file : edited) {
      if (stands_in(*finding.facts.failure, file)) breakage->files.insert(file.path);
    }
  }
  return breakage;
}

}  // namespace

std::optional<Breakage> find_breakage(const Report& before, const Report& after,
                                      const std::vector<EditedFile>& edited,
                                      std::string_view output) {
  if (!after.has_tests || (stops_short(after) && !stops_short(before))) {
    Breakage breakage = broken_build(edited, output);
    breakage.may_be_chance = after.has_tests && breakage.files.empty();
    return breakage;
  }
  const auto raises = [&](const Finding& finding) {
    return std::ranges::any_of(edited,
                               [&](const EditedFile& it) { return raises_in(finding, it); });
  };
  return blame(after, edited, raises, "stops with an error at an edited line");
}

std::set<uint64_t> newly_failing(const Report& before, const Report& after) {
  std::set<uint64_t> failed;
  for (const Finding& finding : before.findings) failed.insert(finding.facts.identity);
  // A log that does not name its passing tests can still show that every test ran.
  const bool names_passes = std::ranges::any_of(before.evidence->runs,
                                                [](const Run& run) { return !run.passes.empty(); });
  const bool ran_the_same = !names_passes && before.passed + before.findings.size() ==
                                                 after.passed + after.findings.size();
  std::set<uint64_t> functions;
  for (const Finding& finding : before.findings) functions.insert(finding.facts.function);

  std::set<uint64_t> tests;
  for (const Finding& finding : after.findings) {
    const Failure& failure = *finding.facts.failure;
    const auto has_passed_in = [&](const Run& run) { return passed_in(run, failure); };
    if (!failure.flaky && !failed.contains(finding.facts.identity) &&
        ((ran_the_same && !functions.contains(finding.facts.function)) ||
         std::ranges::any_of(before.evidence->runs, has_passed_in)))
      tests.insert(finding.facts.identity);
  }
  return tests;
}

std::optional<Breakage> breakage_of(const std::set<uint64_t>& tests, const Report& after,
                                    const std::vector<EditedFile>& edited) {
  const auto is_one = [&](const Finding& finding) {
    return tests.contains(finding.facts.identity);
  };
  return blame(after, edited, is_one, "passed, and now fails");
}

bool fails_alike(const Report& before, const Report& after) {
  const auto same_figures = [](const Comparison& a, const Comparison& b) {
    return a.tolerance == b.tolerance && a.call == b.call && a.mismatches == b.mismatches &&
           a.max_abs == b.max_abs;
  };
  return std::ranges::equal(before.findings, after.findings,
                            [&](const Finding& a, const Finding& b) {
                              return a.facts.identity == b.facts.identity &&
                                     a.facts.failure->message == b.facts.failure->message &&
                                     std::ranges::equal(a.facts.failure->comparisons,
                                                        b.facts.failure->comparisons, same_figures);
                            });
}

}  // namespace nearmiss::fix
