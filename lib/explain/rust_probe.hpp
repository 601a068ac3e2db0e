#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "change/hunks.hpp"
#include "model/evidence.hpp"

namespace nearmiss::explain {

/// Rust has no recorder. So in the scratch copy of the base, the assertions that fail with the
/// change print their values, and those beside them no longer stop the test.
class RustProbe {
 public:
  /// The tests must outlive it.
  RustProbe(std::span<const Failure> tests, const change::Change& change,
            change::ScratchCopy& copy);

  bool empty() const { return sites_.empty(); }
  /// The base with those edits.
  const change::Snapshot& state() const { return state_; }
  Recording read(std::string_view output, Probe probe) const;

 private:
  struct Site {
    const Failure* failure;
    const Comparison* comparison;
    std::string file;
    uint64_t line;
  };

  void piece(change::FileVersion& file, const std::string& name,
             const change::Change& change) const;

  std::vector<Site> sites_;
  change::Snapshot state_;
  bool has_the_same_tolerances_;
};

}  // namespace nearmiss::explain
