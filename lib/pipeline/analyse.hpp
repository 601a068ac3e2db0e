#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "fix/planner.hpp"
#include "github/client.hpp"
#include "model/report.hpp"
#include "pipeline/read/branch_baseline.hpp"
#include "pipeline/read/github_run.hpp"
#include "support/result.hpp"

namespace nearmiss {

/// What to read and how to judge it.
struct AnalysisRequest {
  std::vector<Input> inputs;  ///< Files, and URLs of runs on GitHub.
  std::string config;
  std::string baseline;
  BranchRequest baseline_branch;
  std::optional<Dtype> dtype;  ///< For the runs that have none of their own.
  bool only_platform_changed = false;
  std::vector<GroupKey> group_by;  ///< Empty leaves the grouping to the report.
  fix::Options fix;                ///< With a root, the edits to that checkout are planned too.
  size_t jobs = 0;                 ///< 0 is one per core.
  github::ClientOptions client;
};

struct Observers {
  ByteObserver on_bytes;
  JobObserver on_job;
};

struct Analysis {
  Report report;
  fix::Fixes fixes;
};

/// A request's configuration and baseline, read once for any number of reports.
class Analyser {
 public:
  static Result<Analyser> open(const AnalysisRequest& request, const Observers& observers);

  Evidence read(const std::vector<Input>& inputs) const;
  /// A branch's baseline is fetched for the first report with a failure, and serves the later ones.
  Report judge(Evidence evidence);
  /// The same, and then the edits to the request's checkout, if it names one.
  Result<Analysis> judge_and_plan(Evidence evidence);
  const Families& families() const { return families_; }
  const Policy& policy() const { return policy_; }

 private:
  Analyser(const AnalysisRequest& request, Observers observers, Config config);
  DownloadOptions download_options(const std::string& label) const;
  void fetch_baseline(Evidence& evidence);
  Evidence read_url(const Input& input) const;
  Result<Evidence> read_baseline(const std::string& path) const;

  const AnalysisRequest& request_;
  Observers observers_;
  Policy policy_;
  Families families_;
  std::optional<Evidence> baseline_;
  std::optional<Baseline> fetched_;
};

/// Runs every stage, and writes nothing. An input that cannot be read is an error in the report. A
/// bad configuration or baseline is an error here, because the report would mislead without it.
Result<Analysis> analyse(const AnalysisRequest& request, const Observers& observers = {});

}  // namespace nearmiss
