#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace nearmiss {

/// Works on the item in a slot. False says that there is no such item: it goes no further, and no
/// later one comes this far.
using Stage = std::function<bool(size_t slot)>;

inline constexpr size_t kConveyorSlots = 32;

/// Passes one item after another through the stages. Each stage gets them in order and one at a
/// time, but different stages run at once, on this thread and one more. An item stays with
/// the thread that began it unless a queue builds up, since two cores may share no cache.
/// False, with nothing done, if no core is idle.
bool run_conveyor(const std::vector<Stage>& stages);

}  // namespace nearmiss
