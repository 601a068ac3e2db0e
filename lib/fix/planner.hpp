#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "fix/choose/chooser.hpp"
#include "fix/edit.hpp"
#include "fix/find/source_tolerance.hpp"
#include "model/policy.hpp"

namespace nearmiss::fix {

struct Options {
  std::string root;
  bool writes = false;  ///< The edits are for the files, and not for a patch.
  bool includes_unclear = false;
  bool edits_shared = false;
  std::string condition;  ///< The user's own test for the job that needs the edits.
  bool is_log_fresh = false;
  std::set<std::string> untouchable;  ///< Files in which an edit has broken the run.
};

/// Turns requests into edits. It writes nothing.
class EditPlanner {
 public:
  EditPlanner(Project& project, const Families& families, const Policy& policy,
              const Options& options);

  /// No edit may loosen the test that made this comparison, not even with `edits_shared`.
  void protect(const TestId& test, const Comparison& comparison, DeclineReason why);

  /// What the source says of a tolerance that the request lacks; empty if it says nothing.
  OrDeclined<std::optional<SourceTolerance>> read_tolerance(const EditRequest& request);

  void add(EditRequest request);
  /// Lists a request that its maker has turned down, beside those that cannot be met.
  void add_declined(EditRequest request, const Declined& why);

  Fixes finish() &&;

 private:
  using FoundAssertion = OrDeclined<std::shared_ptr<const Assertion>>;

  OrDeclined<TracedRequest> start(const EditRequest& request);
  FoundAssertion find_assertion(const EditRequest& request, const Syntax& syntax);
  const EditRequest& keep(EditRequest request);
  void decline(const TracedRequest& traced, const Declined& why);
  void decline(const std::vector<const ChosenEdit*>& all_chosen, DeclineReason reason);
  void keep_from_tightening_blindly();
  void edit_file(const std::vector<const ChosenEdit*>& all_chosen);

  Project& project_;
  const Families& families_;
  const Policy& policy_;
  const Options& options_;
  ChooserOptions chooser_options_;
  std::map<std::string, FoundAssertion> assertions_;
  std::deque<EditRequest> requests_;
  std::map<const EditRequest*, size_t> numbers_;
  std::vector<TracedRequest> traced_;
  std::map<std::tuple<DeclineReason, std::string, std::string>, size_t> leftover_numbers_;
  std::set<std::pair<size_t, uint64_t>> counted_;  ///< Each leftover with each of its tests.
  Fixes fixes_;
};

}  // namespace nearmiss::fix
