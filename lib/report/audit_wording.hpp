#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "model/audit.hpp"

/// The words and the counts that every format of an audit shares.
namespace nearmiss {

/// Each counts lines of tests, and not the cases that run through them.
struct AuditCounts {
  size_t lines = 0;
  std::array<size_t, 3> flaws{};  ///< By `Flaw`.
  size_t loose_by_default = 0;
  size_t silenced = 0;
  size_t not_measured = 0;
  size_t unseeded = 0;
};

AuditCounts counts_of(const Audit& audit);
std::string audit_headline(const AuditCounts& counts);
/// What was not judged; empty if all was.
std::string describe_unjudged(const AuditCounts& counts);
std::string_view heading_of(Flaw flaw);
std::string place_of(const AuditedAssertion& audited);
std::string describe_flaw(const AuditedAssertion& audited);

/// What a reader sees first of one flaw. A test has one row, so that no test fills the screen.
struct AuditSection {
  Flaw flaw = Flaw::loose;
  std::vector<const AuditedAssertion*> shown;
  size_t others = 0;
};

/// With this many rows in all, which sections that have few leave to the others.
std::vector<AuditSection> sections_of(const Audit& audit, size_t rows);

}  // namespace nearmiss
