#include "fix/breakage.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evidence/log_run.hpp"

namespace nearmiss::fix {
namespace {

bool stops_short(const Report& report) {
  return !report.has_tests || std::ranges::any_of(report.evidence->runs, was_halted);
}

bool is_on_an_edited_line(const Frame& frame, const EditedFile& file) {
  const std::vector<std::string_view> lines = split(file.after, "\n");
  return frame.line > 0 && frame.line <= lines.size() &&
         !contains(file.before, lines[frame.line - 1]);
}

/// Whether the test now stops at an edited line, for a reason other than an assertion.
bool raises_in(const Finding& finding, const EditedFile& file) {
  const Failure& failure = *finding.failure;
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
  Breakage breakage{"the tests no longer build or run"};
  for (const std::string_view line : split(output, "\n")) {
    // rustc puts the place on the line below its error.
    if (!contains_any(line, {"error", "Error", "--> "}) || contains(line, "/registry/")) continue;
    for (const EditedFile& file : edited) {
      if (contains(line, file_name(file.path))) breakage.files.insert(file.path);
    }
  }
  return breakage;
}

}  // namespace

std::optional<Breakage> find_breakage(const Report& before, const Report& after,
                                      const std::vector<EditedFile>& edited,
                                      std::string_view output) {
  if (!after.has_tests || (stops_short(after) && !stops_short(before)))
    return broken_build(edited, output);
  std::set<uint64_t> failed;
  for (const Finding& finding : before.findings) failed.insert(finding.identity);
  // A log that does not name its passing tests can still show that every test ran.
  const bool names_passes = std::ranges::any_of(before.evidence->runs,
                                                [](const Run& run) { return !run.passes.empty(); });
  const bool ran_the_same = !names_passes && before.passed + before.findings.size() ==
                                                 after.passed + after.findings.size();
  std::set<uint64_t> functions;
  for (const Finding& finding : before.findings) functions.insert(finding.function);

  std::optional<Breakage> breakage;
  for (const Finding& finding : after.findings) {
    const Failure& failure = *finding.failure;
    const auto has_passed_in = [&](const Run& run) { return passed_in(run, failure); };
    const bool had_passed = !failure.flaky && !failed.contains(finding.identity) &&
                            ((ran_the_same && !functions.contains(finding.function)) ||
                             std::ranges::any_of(before.evidence->runs, has_passed_in));
    const auto is_raised_in = [&](const EditedFile& file) { return raises_in(finding, file); };
    if (!had_passed && std::ranges::none_of(edited, is_raised_in)) continue;
    if (!breakage)
      breakage = {fmt::format(fmt::runtime(had_passed ? "{} passed, and now fails"
                                                      : "{} stops with an error at an edited line"),
                              failure.test)};
    for (const EditedFile& file : edited) {
      if (stands_in(failure, file)) breakage->files.insert(file.path);
    }
  }
  return breakage;
}

bool fails_alike(const Report& before, const Report& after) {
  const auto same_figures = [](const Comparison& a, const Comparison& b) {
    return a.tolerance == b.tolerance && a.call == b.call && a.mismatches == b.mismatches &&
           a.max_abs == b.max_abs;
  };
  return std::ranges::equal(
      before.findings, after.findings, [&](const Finding& a, const Finding& b) {
        return a.identity == b.identity && a.failure->message == b.failure->message &&
               std::ranges::equal(a.failure->comparisons, b.failure->comparisons, same_figures);
      });
}

}  // namespace nearmiss::fix
