#include "pipeline/read_inputs.hpp"

#include <algorithm>
#include <iterator>

#include "evidence/merge.hpp"
#include "input/documents.hpp"
#include "input/observed_source.hpp"
#include "pipeline/read_document.hpp"
#include "support/parallel.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// One worker's turn: a file, or its share of a zip's members.
struct Task {
  size_t input;
  std::string file;
  Share share;
  Harvest harvest;
};

DocumentReader reader_into(Harvest& harvest, const Families& families,
                           const ProgressObserver& on_progress) {
  return [&, on_progress](const std::string& name, PeekedSource& content) {
    ObservedSource observed(content, on_progress);
    PeekedSource peeked(observed);
    return read_document(name, peeked, families, harvest);
  };
}

void add_errors(Evidence& evidence, const std::vector<std::string>& errors) {
  for (const std::string& error : errors) evidence.errors.push_back(printable(error));
}

Evidence evidence_of(const Input& input, Harvest harvest) {
  Evidence evidence;
  const bool holds_a_report = !harvest.saved.runs.empty();
  if (!harvest.runs.empty() || (!holds_a_report && harvest.saved.errors.empty())) {
    evidence.runs = jobs_of_input(printable(input.path == "-" ? "standard input" : input.path),
                                  std::move(harvest.runs));
  }
  if (holds_a_report) std::erase_if(evidence.runs, [](const Run& run) { return !run.has_tests; });
  std::ranges::move(harvest.saved.runs, std::back_inserter(evidence.runs));
  evidence.errors = std::move(harvest.saved.errors);
  for (Run& run : evidence.runs) {
    if (run.label.empty()) run.label = printable(input.label);
  }
  return evidence;
}

}  // namespace

Evidence read_inputs(const std::vector<Input>& inputs, const Families& families,
                     const ProgressObserver& on_progress) {
  std::vector<Harvest> harvests(inputs.size());
  std::vector<Task> tasks;
  for (size_t input = 0; input < inputs.size(); ++input) {
    std::vector<std::string> errors;
    for (const std::string& file : list_files(inputs[input].path, errors)) {
      const size_t shares = core_limit() > 1 && can_be_shared(file) ? core_limit() : 1;
      for (size_t index = 0; index < shares; ++index)
        tasks.push_back({input, file, {index, shares}});
    }
    add_errors(harvests[input].saved, errors);
  }

  for_each_in_parallel(tasks.size(), [&](size_t index) {
    Task& task = tasks[index];
    const DocumentReader reader = reader_into(task.harvest, families, on_progress);
    add_errors(task.harvest.saved, read_file_documents(task.file, task.share, reader));
  });

  for (Task& task : tasks) {
    Harvest& harvest = harvests[task.input];
    std::ranges::move(task.harvest.runs, std::back_inserter(harvest.runs));
    merge(harvest.saved, std::move(task.harvest.saved));
  }
  Evidence all;
  for (size_t input = 0; input < inputs.size(); ++input)
    merge(all, evidence_of(inputs[input], std::move(harvests[input])));
  return all;
}

Evidence read_source(const Input& input, ByteSource& source, const Families& families) {
  Harvest harvest;
  add_errors(harvest.saved, read_documents(input.path, source, reader_into(harvest, families, {})));
  Evidence evidence;
  merge(evidence, evidence_of(input, std::move(harvest)));
  return evidence;
}

}  // namespace nearmiss
