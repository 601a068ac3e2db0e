#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/evidence.hpp"
#include "support/command.hpp"

namespace nearmiss::explain {

/// The user's command, made to run only these tests where cargo or GoogleTest can be told so.
/// With no tests, it runs all.
ShellCommand command_for(std::vector<std::string> words, std::span<const Failure> only);

}  // namespace nearmiss::explain
