#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nearmiss {

/// The lines that a workflow command such as `::error file=a.py,line=3::one%0Atwo` stands for.
/// Nothing for any other text.
std::optional<std::string> text_of_error_command(std::string_view command);

/// The same for what follows `##[error]`; nothing if it reads well as it is.
std::optional<std::string> text_of_error_tag(std::string_view message);

}  // namespace nearmiss
