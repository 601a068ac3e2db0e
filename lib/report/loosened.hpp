#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/report.hpp"

/// The words for assertions that check less than they did.
namespace nearmiss {

struct LoosenedItem {
  std::string sentence;
  const Frame* location = nullptr;  ///< Null if it is no longer there.
  size_t tests = 1;
};

struct LoosenedSection {
  std::string_view heading;
  Verdict tone = Verdict::unclear;  ///< The verdict whose colour and level it takes.
  std::vector<LoosenedItem> items;
};

/// Those that have items. One whose tone is `suspect` stands before the failures.
std::vector<LoosenedSection> loosened_sections(const Report& report);

/// "This loosens rtol 10000 times, from 1e-12 to 1e-8, and the result moved by …"
std::string describe_loosened(const LoosenedVerdict& verdict);

/// For the headline, with a space before it; empty if there is nothing to say.
std::string count_loosened(const Report& report);

}  // namespace nearmiss
