#pragma once

#include <deque>
#include <map>
#include <vector>

#include "fix/choose/other_uses.hpp"
#include "fix/write/source_change.hpp"
#include "model/policy.hpp"

namespace nearmiss::fix {

struct ChooserOptions {
  bool edits_shared = false;
  bool is_log_fresh = false;  ///< It was written by the source as that is now.
  std::string condition;      ///< The user's own test for the job that needs the edits.
  /// The tests that no edit may loosen, each with the reason.
  std::map<const Scope*, DeclineReason> barred;
};

/// One edit, and whom it serves.
struct ChosenEdit {
  std::vector<Branch> branches;
  SourceChange change;
  OtherUses other_uses;
  std::vector<const Scope*> other_tests;  ///< That it loosens too.
  bool loosens_other_cases = false;
  bool loosens_other_jobs = false;
  std::string condition;  ///< The user's, where the edit writes it.
};

struct ChosenEdits {
  std::vector<ChosenEdit> made;
  std::vector<std::pair<const TracedRequest*, Declined>> declined;
  std::deque<TracedRequest> companions;  ///< Some of the candidates point to these.
};

/// A tolerance is edited where it is defined, unless something else uses that definition. It is
/// then edited at the next step towards the assertion.
ChosenEdits choose_edits(Project& project, const Policy& policy,
                         const std::vector<TracedRequest>& requests, const ChooserOptions& options);

}  // namespace nearmiss::fix
