#pragma once

#include <string_view>

/// Tells checks from the code under test by their names. It goes by whole words, since
/// `linear_solve` and `shortest_path` are no checks.
namespace nearmiss::fix {

/// Whether a function's name says that it asserts or compares.
bool sounds_like_a_check(std::string_view name);

/// Whether it compares two values: `allclose`, `EXPECT_NEAR`, `WithinAbs`. `near_pd` and
/// `approx_inverse` compute something.
bool sounds_like_a_comparison(std::string_view name);

}  // namespace nearmiss::fix
