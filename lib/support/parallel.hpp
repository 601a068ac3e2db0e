#pragma once

#include <cstddef>
#include <functional>

/// The process's share of the machine. All parallel work draws on it, so a loop inside another gets
/// only the cores that the outer one leaves idle.
namespace nearmiss {

/// One, until this is called. Call it before any parallel work.
void set_core_limit(size_t cores);
size_t core_limit();

/// True if there was one. It must be given up when the work on it ends.
bool take_idle_core();
/// A thread gives up its core while it waits, and then takes it back whether or not it is in use.
void give_up_core();
void take_core_back();

/// Calls `work` with each index below `count`, in no fixed order, on this thread and on idle cores.
void for_each_in_parallel(size_t count, const std::function<void(size_t)>& work);

}  // namespace nearmiss
