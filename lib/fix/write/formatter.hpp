#pragma once

#include "fix/write/rewrite.hpp"
#include "source/checkout.hpp"

namespace nearmiss::fix {

/// The edited statements as the project's own formatter prints them: ruff, black, clang-format or
/// rustfmt. They stay as they are if that is not installed, or if the file does not keep to it.
EditedFile with_formatting(source::Checkout& checkout, const source::File& file, EditedFile edited);

}  // namespace nearmiss::fix
