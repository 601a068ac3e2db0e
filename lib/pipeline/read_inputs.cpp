#include "pipeline/read_inputs.hpp"

#include <memory>
#include <utility>

#include "evidence/jobs.hpp"
#include "evidence/merge.hpp"
#include "input/documents.hpp"
#include "input/observed_source.hpp"
#include "pipeline/read_document.hpp"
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
  std::shared_ptr<Allowance> allowance;
  Harvest harvest;
};

void add_to(Harvest& harvest, Harvest& more) {
  move_to_end(harvest.runs, more.runs);
  move_to_end(harvest.saved_runs, more.saved_runs);
  add_to(harvest.saved_baseline, more.saved_baseline);
  move_to_end(harvest.errors, more.errors);
}

DocumentReader reader_for(Task& task, const Families& families,
                          const ProgressObserver& on_progress) {
  return [&, on_progress](const std::string& name, PeekedSource& content) {
    ObservedSource observed(content, on_progress);
    PeekedSource peeked(observed);
    Harvest found;
    MaybeError error = read_document(name, peeked, families, found);
    for (const Run& run : found.runs) task.allowance->failures += run.failures.size();
    task.allowance->failures +=
        failures_in(found.saved_runs) + failures_in(found.saved_baseline.runs);
    add_to(task.harvest, found);
    return error;
  };
}

/// A file that is past a limit gives nothing, as how far each worker got in it is chance.
void gather(Task& task, Harvest& harvest) {
  if (const MaybeError refusal = task.allowance->refusal()) {
    harvest.errors.push_back(name_of_file(task.file) + ": " + refusal->message);
    return;
  }
  add_to(harvest, task.harvest);
}

Evidence evidence_of(const Input& input, Harvest harvest) {
  Evidence evidence{.baseline = std::move(harvest.saved_baseline)};
  const bool holds_a_report = !harvest.saved_runs.empty();
  if (!harvest.runs.empty() || (!holds_a_report && harvest.errors.empty()))
    evidence.runs = jobs_of_input(printable(name_of_file(input.path)), std::move(harvest.runs));
  if (holds_a_report)
    std::erase_if(evidence.runs, [](const Run& run) { return !run.has_tests && !was_halted(run); });
  move_to_end(evidence.runs, harvest.saved_runs);
  for (const std::string& error : harvest.errors) evidence.errors.push_back(printable(error));
  for (Run& run : evidence.runs) {
    if (run.label.empty()) run.label = printable(input.label);
  }
  return evidence;
}

Evidence evidence_of(const std::vector<Input>& inputs, std::vector<Task>& tasks,
                     std::vector<Harvest> harvests) {
  for (Task& task : tasks) gather(task, harvests[task.input]);
  std::vector<Evidence> parts;
  parts.reserve(inputs.size());
  for (size_t input = 0; input < inputs.size(); ++input)
    parts.push_back(evidence_of(inputs[input], std::move(harvests[input])));
  return merge(std::move(parts));
}

}  // namespace

Evidence read_inputs(const std::vector<Input>& inputs, const Families& families,
                     const ProgressObserver& on_progress) {
  std::vector<Harvest> harvests(inputs.size());
  std::vector<Task> tasks;
  for (size_t input = 0; input < inputs.size(); ++input) {
    for (const std::string& file : list_files(inputs[input].path, harvests[input].errors)) {
      const size_t shares = core_limit() > 1 && can_be_shared(file) ? core_limit() : 1;
      const auto allowance = std::make_shared<Allowance>();
      for (size_t index = 0; index < shares; ++index)
        tasks.push_back({input, file, {index, shares}, allowance});
    }
  }
  for_each_in_parallel(tasks.size(), [&](size_t index) {
    Task& task = tasks[index];
    std::vector<std::string> errors = read_file_documents(task.file, task.share, *task.allowance,
                                                          reader_for(task, families, on_progress));
    move_to_end(task.harvest.errors, errors);
  });
  return evidence_of(inputs, tasks, std::move(harvests));
}

Evidence read_source(const Input& input, ByteSource& source, const Families& families) {
  std::vector<Task> tasks{{0, input.path, {}, std::make_shared<Allowance>()}};
  Task& task = tasks.front();
  std::vector<std::string> errors =
      read_documents(input.path, source, *task.allowance, reader_for(task, families, {}));
  move_to_end(task.harvest.errors, errors);
  return evidence_of({input}, tasks, {Harvest{}});
}

}  // namespace nearmiss
