#include "output_guard.hpp"

#include <algorithm>
#include <filesystem>

#include "evidence/dead_shards.hpp"
#include "evidence/saved_report.hpp"
#include "input/documents.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

bool is_rendered_report(std::string_view head) {
  static const Pattern kStart(
      R"(^(?:(?:\*\*)?(?:No (?:test failed[;,]|test output was found|failure was found,|input could be read)|)"
      R"([\d,]+ tests? failed[^:]*:\s(?:it|they|\d+)\s(?:look|is|are|show)))|)"
      R"(^(?:\*\*)?Of \d+ assertions?, |^\{"audit_version"|)"
      R"(::(?:error|warning|notice) (?:file=\S+,)?title=(?:Do not|Needs a|Rounding|Not |No message|The evidence|Loosened|No longer))");
  return kStart.occurs_in(head) || contains(head, R"(<meta name="generator" content="nearmiss">)");
}

bool leads_to(const std::string& input, const std::string& path) {
  std::vector<std::string> errors;  // Reading the input reports them.
  return std::ranges::any_of(list_files(input, errors), [&](const std::string& file) {
    std::error_code missing;
    return std::filesystem::equivalent(path, file == "-" ? "/dev/stdin" : file, missing);
  });
}

/// `-o logs/*.log`, with the name forgotten. A shell sorts what it finds.
bool is_first_of_a_glob(const std::filesystem::path& path, const std::vector<Input>& inputs) {
  return path.has_extension() && std::ranges::all_of(inputs, [&](const Input& input) {
           const std::filesystem::path other = input.path;
           return other.parent_path() == path.parent_path() &&
                  other.extension() == path.extension() && lower(path.string()) < lower(input.path);
         });
}

bool holds_test_output(const std::string& path) {
  const Evidence evidence = read_inputs({{path}}, Families());
  return !evidence.errors.empty() || std::ranges::any_of(evidence.runs, [](const Run& run) {
    return run.has_tests || !run.gaps.empty();
  });
}

/// Its first bytes; none if there is no such file yet.
Result<std::string> head_of(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return std::string();
  const auto file = FileSource::open(path);
  if (!file) return Error{path + ": " + file.error().message};
  return std::string(PeekedSource(**file).head());
}

}  // namespace

MaybeError refusal_to_replace_with_a_record(const std::string& path) {
  const Result<std::string> head = head_of(path);
  if (!head) return head.error();
  if (head->empty() || is_saved_report(*head)) return std::nullopt;
  return Error{path + ": it is no record, and is not written over; give --output another file"};
}

MaybeError refusal_to_replace(const AnalyzeCommand& command) {
  const std::string& path = command.output;
  const Result<std::string> head = head_of(path);
  if (!head) return head.error();
  if (head->empty() || is_rendered_report(*head)) return std::nullopt;

  const AnalysisRequest& request = command.analysis.request;
  const auto refuse = [&](std::string_view why) {
    return Error{path + ": " + std::string(why) +
                 ", so the report is not written over it; give --output another file"};
  };
  const auto is_its_input = [&](const Input& input) { return leads_to(input.path, path); };
  const auto is_of_its_series = [&](const Input& input) {
    return series_of(input.path) == series_of(path);
  };
  const bool is_read =
      leads_to(request.baseline, path) || std::ranges::any_of(request.inputs, is_its_input);
  const bool is_report = is_saved_report(*head);
  // A new JSON report has the evidence of the one that it replaces.
  if (is_read) {
    if (is_report && command.format == "json") return std::nullopt;
    return refuse(is_report ? "it is a JSON report that is being read" : "it is one of the logs");
  }
  if (!is_report && holds_test_output(path)) return refuse("it holds test output");
  // A report of several runs is more likely what an earlier call made of these inputs.
  if (!request.inputs.empty() && is_first_of_a_glob(path, request.inputs) &&
      (!is_report || read_inputs({{path}}, Families()).runs.size() == 1))
    return refuse("it is named like the inputs, and may be the first of them");
  if (std::ranges::any_of(request.inputs, is_of_its_series))
    return refuse("it is numbered like the inputs, and may be one of them");
  return std::nullopt;
}

MaybeError refusal_to_replace_with_an_audit(const AnalyzeCommand& command) {
  const Result<std::string> head = head_of(command.output);
  if (!head) return head.error();
  if (is_saved_report(*head) && !is_rendered_report(*head))
    return Error{
        command.output +
        ": it is a record or a JSON report, and is not written over; give --output another file"};
  return refusal_to_replace(command);
}

}  // namespace nearmiss
