#include "pipeline/read/document.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "evidence/collector.hpp"
#include "evidence/merge.hpp"
#include "evidence/recorded_run.hpp"
#include "evidence/saved_report.hpp"
#include "input/fingerprint.hpp"
#include "input/line_reader.hpp"
#include "runners/job_reader.hpp"
#include "runners/junit.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

void add_run(Collector& collector, const std::string& name, std::string_view job,
             ParsedInput& parsed) {
  Run& run = parsed.runs.emplace_back(collector.finish());
  run.source = printable(name);
  run.job = printable(job);
}

/// Hands each line of a log to the job that it belongs to.
class Jobs {
 public:
  explicit Jobs(const Families& families) : families_(families) { enter(""); }

  /// False when the log is past a limit.
  bool read(std::span<const Line> lines) {
    for (auto line = lines.begin(); first_line_.empty() && line != lines.end(); ++line)
      first_line_ = line->body.substr(0, limits::kNameBytes);
    const auto names_a_job = [](const Line& line) { return !line.job.empty(); };
    while (!lines.empty()) {
      if (names_a_job(lines.front()) && lines.front().job != current_) enter(lines.front().job);
      const std::span own(lines.begin(), std::find_if(lines.begin() + 1, lines.end(), names_a_job));
      reader_->read(own);
      lines = lines.subspan(own.size());
      tally_.open_text_bytes = reader_->open_text_bytes();
      if (tally_.refusal()) return false;
    }
    return true;
  }

  std::map<std::string, Collector, std::less<>>& finish() {
    leave();
    return collectors_;
  }

  LineMarker marker() const { return reader_->marker(); }
  MaybeError refusal() const { return tally_.refusal(); }
  const std::string& first_line() const { return first_line_; }
  bool ends_in_an_error() const { return reader_->ends_in_an_error(); }

 private:
  void leave() {
    reader_->finish();
    collectors_.at(current_).read_waiting_texts();
  }

  void enter(std::string_view job) {
    if (reader_) leave();
    current_ = job;
    reader_ = std::make_unique<JobReader>(
        collectors_.try_emplace(current_, families_, tally_).first->second);
    tally_.jobs = collectors_.size();
  }

  const Families& families_;
  Tally tally_;
  std::map<std::string, Collector, std::less<>> collectors_;
  std::string current_;
  std::string first_line_;
  std::unique_ptr<JobReader> reader_;
};

MaybeError read_log(const std::string& name, ByteSource& content, const Families& families,
                    ParsedInput& parsed) {
  Jobs jobs(families);
  const LinesRead read = read_lines(content, jobs.marker(),
                                    [&](std::span<const Line> lines) { return jobs.read(lines); });
  auto& collectors = jobs.finish();
  const MaybeError refusal = jobs.refusal();
  for (auto& [job, collector] : collectors) {
    add_run(collector, name, job, parsed);
    LogRun& run = parsed.runs.back();
    run.is_set_aside = collectors.size() > 1 && job.empty() && !run.has_tests && run.halts.empty();
    run.first_line = jobs.first_line();
    run.ends_in_an_error = !run.has_tests && jobs.ends_in_an_error();
    // After a refusal, how far the reader had got is chance.
    if (!refusal) run.fingerprint = read.fingerprint;
    if (const auto start = read.starts_of_jobs.find(job); start != read.starts_of_jobs.end())
      run.add_origin({.time = start->second});
    run.warnings.insert(run.warnings.end(), read.warnings.begin(), read.warnings.end());
    // The error says all there is to say about a log that gave nothing.
    if ((read.error || refusal) && !run.has_tests) parsed.runs.pop_back();
  }
  return refusal ? refusal : read.error;
}

MaybeError read_xml(const std::string& name, ByteSource& content, const Families& families,
                    ParsedInput& parsed) {
  const Result<std::string> xml = read_all(content, limits::kXmlBytes, "JUnit XML");
  if (!xml) return xml.error();
  Tally tally;
  Collector collector(families, tally);
  const MaybeError error = read_junit(*xml, collector);
  collector.read_waiting_texts();
  const MaybeError refusal = tally.refusal();
  add_run(collector, name, "", parsed);
  parsed.runs.back().is_junit = true;
  parsed.runs.back().fingerprint = fingerprint_of(*xml);
  if (error && !parsed.runs.back().has_tests) parsed.runs.pop_back();
  return refusal ? refusal : error;
}

MaybeError read_report(const std::string& name, ByteSource& content, ParsedInput& parsed) {
  Result<Evidence> saved = read_saved_report(content);
  if (!saved) return saved.error();
  for (Run& run : saved->runs) complete_bare_record(run, printable(name));
  parsed.reports.push_back(printable(name));
  move_to_end(parsed.saved_runs, saved->runs);
  move_to_end(parsed.errors, saved->errors);
  add_to(parsed.saved_baseline, saved->baseline);
  return std::nullopt;
}

}  // namespace

MaybeError read_document(const std::string& name, PeekedSource& content, const Families& families,
                         ParsedInput& parsed) {
  if (is_saved_report(content.head())) return read_report(name, content, parsed);
  if (is_junit(content.head())) return read_xml(name, content, families, parsed);
  return read_log(name, content, families, parsed);
}

}  // namespace nearmiss
