#include "pipeline/read_document.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "evidence/collector.hpp"
#include "evidence/merge.hpp"
#include "evidence/store.hpp"
#include "input/line_reader.hpp"
#include "runners/job_reader.hpp"
#include "runners/junit.hpp"
#include "support/limits.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

struct Job {
  explicit Job(const Families& families) : collector(families), reader(collector) {}

  Collector collector;
  JobReader reader;
};

Error too_many_failures() {
  return {fmt::format("more failures than the limit of {} for one log; the rest was not read",
                      limits::kFailuresPerLog)};
}

Error too_many_jobs() {
  return {fmt::format("more jobs than the limit of {} for one log; the rest was not read",
                      limits::kJobsPerLog)};
}

void add_run(Collector& collector, const std::string& name, std::string_view job,
             Harvest& harvest) {
  Run& run = harvest.runs.emplace_back(collector.finish());
  run.source = printable(name);
  run.job = printable(job);
}

MaybeError read_log(const std::string& name, ByteSource& content, const Families& families,
                    Harvest& harvest) {
  std::map<std::string, Job, std::less<>> jobs;
  auto current = jobs.try_emplace("", families).first;
  MaybeError refusal;
  const LinesRead read = read_lines(content, [&](std::span<const Line> lines) {
    while (!lines.empty() && !refusal) {
      if (const std::string_view job = lines.front().job; !job.empty())
        current = jobs.try_emplace(std::string(job), families).first;
      const auto names_a_job = [](const Line& line) { return !line.job.empty(); };
      const std::span own(lines.begin(), std::find_if(lines.begin() + 1, lines.end(), names_a_job));
      current->second.reader.read(own);
      lines = lines.subspan(own.size());
      if (current->second.collector.is_full()) refusal = too_many_failures();
      if (jobs.size() > limits::kJobsPerLog) refusal = too_many_jobs();
    }
    return !refusal;
  });
  for (auto& [job_name, job] : jobs) {
    job.reader.finish();
    add_run(job.collector, name, job_name, harvest);
    Run& run = harvest.runs.back();
    if (read.overlong_lines > 0) {
      run.warnings.push_back(fmt::format(
          "{} longer than the limit of {} MiB {} cut", counted(read.overlong_lines, "line"),
          limits::kLineBytes / limits::kMiB, read.overlong_lines == 1 ? "was" : "were"));
    }
    // The error says all there is to say about a log that gave nothing.
    if (read.error && !run.has_tests) harvest.runs.pop_back();
  }
  return refusal ? refusal : read.error;
}

MaybeError read_xml(const std::string& name, ByteSource& content, const Families& families,
                    Harvest& harvest) {
  const Result<std::string> xml = read_all(content, limits::kXmlBytes, "JUnit XML");
  if (!xml) return xml.error();
  Collector collector(families);
  MaybeError error = read_junit(*xml, collector);
  if (collector.is_full()) error = too_many_failures();
  add_run(collector, name, "", harvest);
  return error;
}

MaybeError read_report(ByteSource& content, Harvest& harvest) {
  const Result<std::string> json = read_all(content, limits::kJsonBytes, "a JSON report");
  if (!json) return json.error();
  Result<Evidence> saved = read_saved_report(*json);
  if (!saved) return saved.error();
  merge(harvest.saved, std::move(*saved));
  return std::nullopt;
}

}  // namespace

MaybeError read_document(const std::string& name, PeekedSource& content, const Families& families,
                         Harvest& harvest) {
  if (is_saved_report(content.head())) return read_report(content, harvest);
  if (is_junit(content.head())) return read_xml(name, content, families, harvest);
  return read_log(name, content, families, harvest);
}

}  // namespace nearmiss
