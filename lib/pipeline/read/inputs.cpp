#include "pipeline/read/inputs.hpp"

#include <memory>
#include <utility>

#include "evidence/jobs.hpp"
#include "evidence/masking.hpp"
#include "evidence/merge.hpp"
#include "input/documents.hpp"
#include "input/observed_source.hpp"
#include "pipeline/read/document.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// One worker's turn: a file, or its share of a zip's members.
struct Task {
  size_t input;
  std::string file;
  Share share;
  std::shared_ptr<ArchiveLimits> allowance;
  ParsedInput parsed;
};

void add_to(ParsedInput& parsed, ParsedInput& more) {
  move_to_end(parsed.runs, more.runs);
  move_to_end(parsed.saved_runs, more.saved_runs);
  move_to_end(parsed.reports, more.reports);
  add_to(parsed.saved_baseline, more.saved_baseline);
  move_to_end(parsed.errors, more.errors);
}

void add_errors(ParsedInput& parsed, const std::vector<std::string>& errors) {
  for (const std::string& error : errors) parsed.errors.push_back({printable(error)});
}

DocumentReader reader_for(Task& task, const Families& families, const ByteObserver& on_progress) {
  return [&, on_progress](const std::string& name, PeekedSource& content) {
    ObservedSource observed(content, on_progress);
    PeekedSource peeked(observed);
    ParsedInput found;
    MaybeError error = read_document(name, peeked, families, found);
    for (const Run& run : found.runs) task.allowance->failures += run.failures.size();
    task.allowance->failures +=
        failures_in(found.saved_runs) + failures_in(found.saved_baseline.runs);
    add_to(task.parsed, found);
    return error;
  };
}

std::vector<std::string> read_and_echo(Task& task, const ByteObserver& echo,
                                       const DocumentReader& read) {
  const std::string name = name_of_file(task.file);
  const auto file = FileSource::open(task.file);
  if (!file) return {name + ": " + file.error().message};
  ObservedSource echoed(**file, echo);
  return read_documents(name, echoed, *task.allowance, read);
}

/// A file that is past a limit gives nothing, as how far each worker got in it is chance.
void gather(Task& task, ParsedInput& parsed) {
  if (const MaybeError refusal = task.allowance->refusal()) {
    return add_errors(parsed, {name_of_file(task.file) + ": " + refusal->message});
  }
  add_to(parsed, task.parsed);
}

Evidence evidence_of(const Input& input, ParsedInput parsed) {
  Evidence evidence{jobs_of_input(std::move(parsed.runs), parsed.reports), std::move(parsed.errors),
                    std::move(parsed.saved_baseline)};
  move_to_end(evidence.runs, parsed.saved_runs);
  if (evidence.runs.empty() && evidence.errors.empty())
    evidence.runs.push_back({.source = printable(name_of_file(input.path))});
  for (Run& run : evidence.runs) {
    if (run.label.empty()) run.label = printable(input.label);
    if (input.dtype) run.dtype = input.dtype;
  }
  return evidence;
}

Evidence evidence_of(const std::vector<Input>& inputs, std::vector<Task>& tasks,
                     std::vector<ParsedInput> all_parsed) {
  for (Task& task : tasks) gather(task, all_parsed[task.input]);
  std::vector<Evidence> parts;
  parts.reserve(inputs.size());
  std::vector<std::string> secrets;
  for (size_t input = 0; input < inputs.size(); ++input) {
    for (LogRun& run : all_parsed[input].runs) move_to_end(secrets, run.secrets);
    parts.push_back(evidence_of(inputs[input], std::move(all_parsed[input])));
  }
  Evidence all = merge(std::move(parts));
  mask_secrets(all, std::move(secrets));
  return all;
}

}  // namespace

Evidence read_inputs(const std::vector<Input>& inputs, const Families& families,
                     const ByteObserver& on_progress) {
  std::vector<ParsedInput> all_parsed(inputs.size());
  std::vector<Task> tasks;
  for (size_t input = 0; input < inputs.size(); ++input) {
    std::vector<std::string> errors;
    for (const std::string& file : list_files(inputs[input].path, errors)) {
      const size_t shares = core_limit() > 1 && can_be_shared(file) ? core_limit() : 1;
      const auto allowance = std::make_shared<ArchiveLimits>();
      for (size_t index = 0; index < shares; ++index)
        tasks.push_back({input, file, {index, shares}, allowance});
    }
    add_errors(all_parsed[input], errors);
  }
  for_each_in_parallel(tasks.size(), [&](size_t index) {
    Task& task = tasks[index];
    const DocumentReader read = reader_for(task, families, on_progress);
    const ByteObserver& echo = inputs[task.input].echo;
    add_errors(task.parsed,
               echo ? read_and_echo(task, echo, read)
                    : read_file_documents(task.file, task.share, *task.allowance, read));
  });
  return evidence_of(inputs, tasks, std::move(all_parsed));
}

Evidence read_source(const Input& input, ByteSource& source, const Families& families) {
  std::vector<Task> tasks{{0, input.path, {}, std::make_shared<ArchiveLimits>()}};
  Task& task = tasks.front();
  add_errors(task.parsed,
             read_documents(input.path, source, *task.allowance, reader_for(task, families, {})));
  return evidence_of({input}, tasks, {ParsedInput{}});
}

}  // namespace nearmiss
