#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/analyse.hpp"
#include "record/recorders.hpp"
#include "support/tell.hpp"

namespace nearmiss {

struct RecordRequest {
  std::vector<std::string> command;
  bool measures_noise = false;
  bool keeps_going = false;
  std::string label;
};

struct Record {
  Report report;
  int status = 0;  ///< The command's.
};

/// Runs the command with the recorders in place and its output passed through, and then the further
/// runs that are asked for. It does not wait for those after a signal.
Result<Record> record(const RecordRequest& request, Analyser& analyser, const Tell& tell);

/// Empties the folder of the recorders' files. One that cannot be read is a warning of the run.
std::vector<Recording> take_recordings(const Recorders& recorders, Run& run);

/// The report of a run that has only begun.
Report unfinished_record(Analyser& analyser);

}  // namespace nearmiss
