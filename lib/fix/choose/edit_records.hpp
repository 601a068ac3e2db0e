#pragma once

#include <vector>

#include "fix/choose/chooser.hpp"
#include "fix/edit.hpp"

namespace nearmiss::fix {

/// What the choices in one statement come to, in terms that outlast the checkout's reading.
std::vector<Edit> record_of(const Span& statement,
                            const std::vector<const ChosenEdit*>& all_chosen);

}  // namespace nearmiss::fix
