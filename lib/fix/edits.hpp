#pragma once

#include <string>
#include <vector>

#include "assertions/family.hpp"
#include "model/report.hpp"
#include "support/result.hpp"

namespace nearmiss {

struct FixOptions {
  std::string root;
  bool includes_unclear = false;
};

/// What became of the advice for one assertion.
struct FixOutcome {
  std::string place;   ///< The file and line, or else the test.
  std::string change;  ///< If it was declined: what to paste by hand.
  size_t tests = 0;
  std::string refusal;  ///< Empty if the edit was made.
  std::vector<std::string> remarks;
};

struct EditedFile {
  std::string path;  ///< From the root.
  std::string before;
  std::string after;
};

struct Fixes {
  std::vector<EditedFile> files;
  std::vector<FixOutcome> outcomes;
};

/// Works out the edits that the report's advice calls for. It writes nothing.
Result<Fixes> plan_fixes(const Report& report, const Families& families, const FixOptions& options);

}  // namespace nearmiss
