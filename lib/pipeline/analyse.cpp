#include "pipeline/analyse.hpp"

#include <algorithm>
#include <thread>

#include "evidence/merge.hpp"
#include "input/documents.hpp"
#include "pipeline/edits/from_advice.hpp"
#include "pipeline/triage.hpp"
#include "summary/summary.hpp"
#include "support/parallel.hpp"
#include "support/unicode.hpp"

namespace nearmiss {

Analyser::Analyser(const AnalysisRequest& request, Observers observers, Config config)
    : request_(request),
      observers_(std::move(observers)),
      policy_(std::move(config.policy)),
      families_(std::move(config.families)) {}

Result<Analyser> Analyser::open(const AnalysisRequest& request, const Observers& observers) {
  set_core_limit(request.jobs > 0 ? request.jobs
                                  : std::max(1U, std::thread::hardware_concurrency()));
  Result<Config> config = load_config(request.config, request.fix.root);
  if (!config) return config.error();
  Analyser analyser(request, observers, std::move(*config));
  if (!request.baseline.empty()) {
    Result<Evidence> baseline = analyser.read_baseline(request.baseline);
    if (!baseline) return baseline.error();
    analyser.baseline_ = std::move(*baseline);
  }
  return analyser;
}

Evidence Analyser::read(const std::vector<Input>& inputs) const {
  std::vector<Evidence> parts;
  std::vector<Input> files;
  for (const Input& input : inputs) {
    if (github::is_url(input.path)) {
      parts.push_back(read_url(input));
      for (Run& run : parts.back().runs) run.dtype = input.dtype;
    } else {
      files.push_back(input);
    }
  }
  parts.push_back(read_inputs(files, families_, observers_.on_bytes));
  return parts.size() == 1 ? std::move(parts.front()) : merge(std::move(parts));
}

Result<Evidence> Analyser::read_baseline(const std::string& path) const {
  Evidence baseline = read({{path}});
  // A saved report also carries the errors of the run that made it; those are history.
  const auto error = std::ranges::find(baseline.errors, false, &InputError::is_saved);
  if (error != baseline.errors.end()) return Error{"baseline " + error->message};
  const std::string name = printable(name_of_file(path));
  const auto is_stray = [&](const Run& run) { return !run.has_tests && run.source == name; };
  if (std::ranges::any_of(baseline.runs, is_stray))
    return Error{"baseline " + name + ": neither a JSON report nor a log with tests"};
  return baseline;
}

DownloadOptions Analyser::download_options(const std::string& label) const {
  // Downloads mostly wait, so their number does not follow the cores'.
  constexpr size_t kDownloads = 4;
  return {label, request_.jobs > 0 ? request_.jobs : kDownloads, observers_.on_bytes,
          observers_.on_job};
}

Evidence Analyser::read_url(const Input& input) const {
  const github::Environment& environment = github::Environment::of_process();
  const auto address = github::parse_run_url(input.path, environment);
  const Result<github::Client> client = github::Client::create(environment, request_.client);
  if (!address || !client) {
    const Error& cause = client ? address.error() : client.error();
    return {.errors = {{printable(github::public_part_of(input.path) + ": " + cause.message)}}};
  }
  github::RunLogs logs(*client, *address);
  return read_run(logs, families_, download_options(input.label));
}

void Analyser::fetch_baseline(Evidence& evidence) {
  if (fetched_) {
    evidence.baseline = *fetched_;
    for (Run& run : evidence.runs)
      run.has_baseline = run.has_baseline || (!fetched_->runs.empty() && run.origin.run == 0);
    return;
  }
  std::vector<github::RunAddress> runs;
  for (const Input& input : request_.inputs) {
    const auto address = github::parse_run_url(input.path, github::Environment::of_process());
    if (github::is_url(input.path) && address) runs.push_back(*address);
  }
  add_branch_baseline(evidence, request_.baseline_branch, std::move(runs), request_.client,
                      {families_, policy_, download_options("")});
  if (!evidence.baseline.runs.empty() || !evidence.baseline.warnings.empty())
    fetched_ = evidence.baseline;
}

Report Analyser::judge(Evidence evidence) {
  for (Run& run : evidence.runs) {
    run.only_platform_changed = run.only_platform_changed || request_.only_platform_changed;
    if (!run.dtype) run.dtype = request_.dtype;
  }
  if (request_.baseline_branch.is_wanted()) fetch_baseline(evidence);
  return triage(std::move(evidence), families_, policy_, baseline_, request_.group_by);
}

Result<Analysis> Analyser::judge_and_plan(Evidence evidence) {
  Analysis analysis{judge(std::move(evidence))};
  if (request_.fix.root.empty()) return analysis;
  Result<source::Checkout> checkout = source::Checkout::open(request_.fix.root);
  if (!checkout) return checkout.error();
  fix::Project project(std::move(*checkout));
  auto [fixes, patch] =
      edits_for_advice(project, analysis.report, families_, policy_, request_.fix);
  return Analysis{summarise(analysis.report.conclusions, request_.group_by,
                            std::make_shared<const Patch>(std::move(patch))),
                  std::move(fixes)};
}

Result<Analysis> analyse(const AnalysisRequest& request, const Observers& observers) {
  Result<Analyser> analyser = Analyser::open(request, observers);
  if (!analyser) return analyser.error();
  return analyser->judge_and_plan(analyser->read(request.inputs));
}

}  // namespace nearmiss
