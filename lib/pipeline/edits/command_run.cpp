#include "pipeline/edits/command_run.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <unistd.h>

#include "input/byte_source.hpp"
#include "input/escapes.hpp"
#include "secrets/masker.hpp"
#include "support/lists.hpp"
#include "support/unicode.hpp"

namespace nearmiss {

size_t CommandRun::red_tests() const {
  return static_cast<size_t>(std::ranges::count_if(
      report.findings, [](const Finding& it) { return !it.facts.failure->flaky; }));
}

std::string last_lines_of(std::string_view output) {
  constexpr size_t kShown = 12;
  constexpr size_t kLongestLine = 200;
  std::string plain(output);
  plain = strip_escapes(plain);
  std::vector<std::string> values = secrets::values_in_environment();
  std::vector<std::string> shown = secrets::values_in(plain);
  move_to_end(values, shown);
  secrets::Masker(values).mask(plain);
  const std::vector<std::string_view> lines = split(trim(plain), "\n");
  std::string text;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), kShown)))
    text.append("\n    ").append(shorten(trim_right(line), kLongestLine));
  return text;
}

Evidence evidence_of_command(const CommandResult& result, const Input& name,
                             const Families& families) {
  FileSource source(dup(fileno(result.output.get())));
  return read_source(name, source, families);
}

void add_gap_of_command(const CommandResult& result, Evidence& evidence) {
  if (evidence.runs.empty()) return;
  std::vector<Gap>& gaps = evidence.runs.front().gaps;
  if (result.end != CommandResult::End::by_itself) {
    gaps.insert(gaps.begin(), {.kind = GapKind::stopped});
  } else if (result.status != 0 && gaps.empty() && std::ranges::none_of(evidence.runs, is_red)) {
    gaps.push_back({.kind = GapKind::failed_step,
                    .cause = fmt::format("the command ended with status {}", result.status)});
  }
}

Result<CommandRun> run_and_judge(const ShellCommand& command, Analyser& analyser) {
  constexpr size_t kKeptBytes = size_t{256} * 1024;
  const Result<CommandResult> result = run_command(command);
  if (!result) return result.error();
  Evidence evidence = evidence_of_command(*result, {"the command's output"}, analyser.families());
  add_gap_of_command(*result, evidence);
  return CommandRun{analyser.judge(std::move(evidence)), result->end, result->status,
                    result->last_bytes(kKeptBytes)};
}

}  // namespace nearmiss
