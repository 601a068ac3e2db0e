#pragma once

#include "verdict/verdict_input.hpp"

namespace nearmiss {

/// The verdict by how far the error has moved, in units of its noise. `by_log` is the verdict
/// without that, which stands where nothing was measured.
Judgement judge_by_record(const VerdictInput& input, Judgement by_log);

}  // namespace nearmiss
