#pragma once

#include <cstdint>

#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// The machine of a job, from the user's label, the log's own header and the job's and file's
/// names.
Platform platform_of_run(const Run& run, const Policy& policy);

/// That, with what one test's name, suite and arguments say of the device that it ran on.
Platform platform_of_test(const Platform& of_run, const Run& run, const Failure& failure);

enum class Tf32Support : uint8_t { yes, unknown, no };
Tf32Support tf32_support(const Platform& platform);

/// Whether nothing that is known of one contradicts the other.
bool may_be_the_same(const Platform& a, const Platform& b);

}  // namespace nearmiss
