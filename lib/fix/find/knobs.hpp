#pragma once

#include <vector>

#include "assertions/syntax.hpp"
#include "fix/find/site.hpp"
#include "source/values.hpp"

namespace nearmiss::fix {

enum class KnobKind : uint8_t { atol, rtol, digits, ulps };

/// Every way back from a site to where one knob of its tolerance is written, or left out.
std::vector<source::EvaluatedTrail> trace_knob(Project& project, const source::TracedCase& which,
                                               const Site& site, const Syntax& syntax,
                                               KnobKind kind);

/// The same for the arguments of a helper's call that may be this knob, by their names.
std::vector<source::EvaluatedTrail> trace_arguments(Project& project,
                                                    const source::TracedCase& which,
                                                    const Site& call, KnobKind knob);

/// Whether the framework takes a table by dtype for a knob, as JAX does.
bool takes_a_table(const Syntax& syntax);

/// The knob's part of a tolerance; for digits, their count.
std::optional<double> part_of(const Tolerance& tolerance, KnobKind knob);

/// atol for rtol, and rtol for any other.
KnobKind other_than(KnobKind knob);

}  // namespace nearmiss::fix
