#pragma once

#include <string_view>
#include <vector>

#include "model/audit.hpp"
#include "pipeline/analyse.hpp"
#include "pipeline/edits/from_audit.hpp"
#include "support/command.hpp"
#include "support/tell.hpp"

namespace nearmiss {

/// Records, and the checkout that they were made from.
class Auditor {
 public:
  /// The request's `fix.root` is the checkout.
  static Result<Auditor> open(const AnalysisRequest& request);

  const Audit& audit() const { return audit_; }

  /// The edits to the files as they are now. It writes nothing.
  Result<fix::Fixes> plan(const AuditChoices& choices, const fix::Options& options) const;

  /// Writes the edits and runs the command. Those that make a test fail are taken back, and the
  /// others tried again. It returns the ones that a run has confirmed.
  Result<fix::Fixes> write_and_confirm(AuditChoices choices, fix::Options options,
                                       const ShellCommand& command, const Tell& tell);

 private:
  Auditor(Analyser analyser, Audit audit)
      : analyser_(std::move(analyser)), audit_(std::move(audit)) {}

  Analyser analyser_;
  Audit audit_;
};

}  // namespace nearmiss
