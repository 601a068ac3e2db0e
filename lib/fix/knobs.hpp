#pragma once

#include <vector>

#include "advice/plan.hpp"
#include "fix/site.hpp"
#include "source/values.hpp"

namespace nearmiss::fix {

/// Every way back from a site to where one knob of its tolerance is written, or left out.
std::vector<source::Derivation> trace_knob(Project& project, const source::Case& which,
                                           const Site& site, const Syntax& syntax, Move move);

/// The same for the arguments of a helper's call that may be this knob, by their names.
std::vector<source::Derivation> trace_arguments(Project& project, const source::Case& which,
                                                const Site& call, Move knob);

/// Whether the framework takes a table by dtype for a knob, as JAX does.
bool takes_a_table(const Syntax& syntax);

/// The knob's part of a tolerance; for digits, their count.
std::optional<double> part_of(const Tolerance& tolerance, Move knob);

}  // namespace nearmiss::fix
