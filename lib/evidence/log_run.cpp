#include "evidence/log_run.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

namespace nearmiss {
namespace {

/// How the warning of each kind of halt starts. Saved reports are read by these. A breakdown is a
/// failure, and has none.
constexpr auto kOpenings =
    std::to_array<std::string_view>({"the job timed out or was cancelled", "a build failed",
                                     "tests were not run", "a step failed"});

std::string_view opening_of(Halt::Kind kind) {
  return kOpenings.at(static_cast<size_t>(kind));
}

bool has_warning(const Run& run, std::string_view opening) {
  return std::ranges::any_of(
      run.warnings, [&](const std::string& warning) { return warning.starts_with(opening); });
}

}  // namespace

void LogRun::add_origin(const Origin& parts) {
  if (origin.time.empty()) origin.time = parts.time;
  if (origin.attempt == 0) origin.attempt = parts.attempt;
  if (parts.commit.empty() || origin.commit.starts_with(parts.commit)) return;
  has_several_commits = has_several_commits || !parts.commit.starts_with(origin.commit);
  origin.commit = has_several_commits ? "" : parts.commit;
}

void LogRun::add_halt(Halt halt) {
  if (std::ranges::find(halts, halt.kind, &Halt::kind) == halts.end())
    halts.push_back(std::move(halt));
}

void LogRun::went_on() {
  std::erase_if(halts, [](const Halt& halt) {
    return halt.kind == Halt::Kind::not_built || halt.kind == Halt::Kind::failed_step;
  });
}

void LogRun::fail_if_broken_down() {
  const auto halt = std::ranges::find(halts, Halt::Kind::broke_down, &Halt::kind);
  if (halt == halts.end()) return;
  failures.push_back({.log_line = halt->line, .message = halt->text});
  failed_under.emplace_back();
  has_tests = true;
}

void LogRun::warn_of_halt() {
  // `make test` fails in the same words as a build.
  const bool is_red = !std::ranges::all_of(failures, &Failure::flaky);
  std::erase_if(halts, [&](const Halt& halt) {
    return halt.kind == Halt::Kind::broke_down || (halt.kind == Halt::Kind::not_built && is_red) ||
           (halt.kind == Halt::Kind::failed_step && has_tests);
  });
  if (halts.empty()) return;
  const Halt& halt = *std::ranges::min_element(halts, {}, &Halt::kind);
  warnings.push_back(fmt::format("{}, so failures may be missing (line {}: {})",
                                 opening_of(halt.kind), halt.line, halt.text));
}

void mark_as_stopped(Run& run, std::string_view cause) {
  if (was_stopped(run)) return;
  run.warnings.push_back(
      fmt::format("{}, so failures may be missing ({})", opening_of(Halt::Kind::stopped), cause));
}

bool was_stopped(const Run& run) {
  return has_warning(run, opening_of(Halt::Kind::stopped));
}

bool was_halted(const Run& run) {
  return std::ranges::any_of(kOpenings,
                             [&](std::string_view opening) { return has_warning(run, opening); });
}

}  // namespace nearmiss
