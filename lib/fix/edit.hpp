#pragma once

#include <cmath>
#include <compare>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fix/declined.hpp"
#include "fix/find/knobs.hpp"
#include "fix/write/rewrite.hpp"

/// What `lib/fix/` returns.
namespace nearmiss::fix {

/// A statement, by a number that edits do not change.
struct StatementId {
  std::string path;
  size_t number = 0;

  auto operator<=>(const StatementId&) const = default;
};
StatementId id_of(const Span& in_statement);
/// The test's own statements that lead to these sites.
std::vector<StatementId> statements_of(const Sites& sites);

/// What an edit does to the assertions of one request.
struct EditEffect {
  uint64_t function = 0;             ///< Of the request.
  std::set<StatementId> assertions;  ///< The tests' statements that it has an effect on.
  std::optional<Dtype> only_for;     ///< Where other types keep their tolerance.
  KnobKind knob = KnobKind::atol;
  Tolerance before;  ///< As the log gave it.
  double factor = 1;
  bool is_constant = false;  ///< Else the tolerance is computed, and `before` is one sample of it.
};

struct Edit {
  StatementId statement;
  size_t line = 0;
  std::string old_statement;
  std::string description;
  double factor = 1;                      ///< Infinite where there was no tolerance.
  std::optional<double> stand_in_factor;  ///< The factor to show when the old tolerance was 0.
  std::string evidence;                   ///< Of the request that needs most.
  size_t tests = 0;
  bool changes_id = false;  ///< The figure is part of a test's name.
  std::vector<std::string> remarks;
  std::vector<EditEffect> effects;
  /// If it overrides a shared value: what it has in common with its siblings, and its new text.
  std::string sibling_key;
  std::string new_text;

  double shown_factor() const {
    return std::isfinite(factor) ? factor : stand_in_factor.value_or(1);
  }
};

/// Requests that have not become an edit.
struct DeclinedEdit {
  Declined why;
  std::string place;  ///< The file and line, or else the test.
  std::string advice;
  size_t tests = 0;
  uint64_t function = 0;  ///< Of its first request.
};

struct RequestOutcome {
  bool is_met = true;
  std::optional<Frame> statement;  ///< The test's own, if it was found.
};

struct Fixes {
  std::vector<EditedFile> files;
  std::vector<Edit> edits;
  std::vector<DeclinedEdit> declined_edits;
  std::vector<RequestOutcome> outcomes;  ///< In the order of the requests.
};

}  // namespace nearmiss::fix
