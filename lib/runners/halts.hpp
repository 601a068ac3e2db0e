#pragma once

#include <optional>

#include "input/line.hpp"
#include "runners/cues.hpp"
#include "runners/events.hpp"

/// What build tools and CI services print when a job does not get through its tests.
namespace nearmiss {

Cues halt_cues();

std::optional<Halt> halt_in(const Line& line);

}  // namespace nearmiss
