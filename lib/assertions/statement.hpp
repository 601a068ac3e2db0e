#pragma once

#include <optional>
#include <string_view>

#include "model/comparison.hpp"

namespace nearmiss {

/// What a message of no known format says was compared. Where the part that a number plays would
/// be a guess, the comparison has no figures. `prints_shortest` is for languages that print as many
/// digits as a value has.
std::optional<Comparison> read_statement(std::string_view text, bool prints_shortest);

}  // namespace nearmiss
