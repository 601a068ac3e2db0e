#pragma once

#include <string>
#include <vector>

#include "assertions/family.hpp"
#include "evidence/log_run.hpp"
#include "input/byte_source.hpp"
#include "model/evidence.hpp"

namespace nearmiss {

/// What the documents of one input hold.
struct ParsedInput {
  std::vector<LogRun> runs;     ///< One per log and job, before a job's files are put together.
  std::vector<Run> saved_runs;  ///< From reports, and complete as they are.
  std::vector<std::string> reports;  ///< Their files.
  Baseline saved_baseline;
  std::vector<InputError> errors;
};

/// Reads a log, a JUnit file or a saved report, whichever the content is. After an error, what came
/// before it is in the result.
MaybeError read_document(const std::string& name, PeekedSource& content, const Families& families,
                         ParsedInput& parsed);

}  // namespace nearmiss
