#pragma once

#include <vector>

#include "fix/choice.hpp"
#include "fix/edits.hpp"

namespace nearmiss::fix {

/// What the choices in one statement come to, in terms that outlast the checkout's reading.
std::vector<Edit> record_of(const Span& statement, const std::vector<const Choice*>& choices);

}  // namespace nearmiss::fix
