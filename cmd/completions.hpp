#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "man_page.hpp"

namespace nearmiss {

/// The completion script for "bash", "zsh" or "fish"; nothing for another shell.
std::optional<std::string> render_completions(const Manual& manual, std::string_view shell);

}  // namespace nearmiss
