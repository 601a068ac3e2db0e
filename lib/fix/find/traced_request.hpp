#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "assertions/family.hpp"
#include "fix/find/cases.hpp"
#include "fix/find/knobs.hpp"

namespace nearmiss::fix {

/// An assertion that did not ask for an edit may be loosened along with it by at most this factor.
inline constexpr double kLargestTrustedFactor = 50;

/// Logs print tolerances with as few as two digits, and so can be off by this share.
inline constexpr double kLoggedSlack = 0.05;

/// An assertion as all its cases share it.
struct Assertion {
  Sites sites;
  Cases cases;
};

enum class EditKind : uint8_t {
  figure,       ///< A figure of its tolerance grows.
  setter,       ///< A setter for one precision joins its tolerance.
  replacement,  ///< It is exact, and becomes one that has a tolerance.
};

/// A request, traced to the places in the source at which it could be met.
struct TracedRequest {
  const EditRequest* request = nullptr;
  const NewTolerance* wanted = nullptr;  ///< The request's first choice, or its fallback.
  const Syntax* from = nullptr;
  const Syntax* to = nullptr;
  std::shared_ptr<const Assertion> assertion;
  Site site;
  source::Variant variant;

  EditKind method = EditKind::figure;
  KnobKind knob = KnobKind::atol;
  bool is_by_name = false;    ///< The site is a helper's call, and not the assertion in it.
  bool is_companion = false;  ///< It only writes out the knob that stays.
  /// The knob as it takes effect, now and as wanted; digits count as an atol.
  double current = 0;
  double target = 0;

  /// The tolerance's trail. If several fit the log, only the steps that they share are editable.
  source::EvaluatedTrail way;
  std::vector<Span> uses;  ///< The names and calls on any of those ways.
  /// Other cases, rows or callers have figures of their own there, or may have.
  bool differs_by_case = false;
  bool is_verified = false;  ///< The source comes to the figure in the log.

  bool is_a_large_step() const { return current > 0 && target > kLargestTrustedFactor * current; }
  /// Whether the test passes in another job. For a large loosening, a pass on this platform counts
  /// too.
  bool passes_in_another_job() const {
    const OtherCases& others = request->other_cases;
    return others.body_passes_elsewhere || (is_a_large_step() && others.case_passes_at_times);
  }
  bool tightens() const { return request->direction == Direction::tighter; }
  bool asks_for_an_edit() const {
    return !is_companion && !request->is_only_a_limit &&
           !(request->keeps_a_default && way.trail.is_blank());
  }
  const Comparison& comparison() const { return *request->seen.comparison; }
  const Measurement& measured() const { return request->seen.measured; }
  const std::optional<Dtype>& dtype() const { return request->seen.dtype; }
  double epsilon() const { return nearmiss::epsilon(measured().precision.dtype); }
  const Cases& cases() const { return assertion->cases; }
  const Scope& test() const { return *assertion->sites.test; }
};

/// Whether an assertion of this syntax can be edited at all.
bool is_editable(const Syntax& syntax);

/// All but the trail: the assertion's syntax, the case's variant and the method of the edit.
TracedRequest start_tracing(const EditRequest& request, std::shared_ptr<const Assertion> assertion,
                            const Families& families);

/// The case that the request's tolerance is followed for.
source::TracedCase case_of(const TracedRequest& traced);

/// The assertion's sites that fit the values in the log.
std::vector<Site> likely_sites(Project& project, const TracedRequest& traced);

/// Some assertions need rtol and atol written together. This is the request that writes the one
/// that stays.
std::optional<TracedRequest> companion_of(Project& project, const TracedRequest& traced,
                                          const source::Step& step);

/// The ways from the request's site for another case.
std::vector<source::EvaluatedTrail> ways_for(Project& project, const TracedRequest& traced,
                                             const source::Variant& other);

}  // namespace nearmiss::fix
