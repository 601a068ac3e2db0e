#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "assertions/family.hpp"
#include "evidence/attempt_setup.hpp"
#include "model/evidence.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// A sighting, and what its text says.
struct Mention {
  Sighting sighting;
  size_t order = 0;  ///< Among the job's mentions and passes.
  AttemptSetup setup;
  std::string message;
  std::vector<Frame> frames;
  std::vector<Argument> arguments;
  std::vector<Comparison> comparisons;
  std::string other_failure;   ///< The last of its failed checks that is no comparison.
  bool shows_failure = false;  ///< Its text holds a failed assertion or a panic.
};

/// A message's start, on one line.
std::string gist_of(std::string_view message);

/// The sighting with its names made fit to store, and its text still unread.
Mention mention_of(Sighting sighting);

/// Reads the sighting's text and lets it go. A name that only the text gives is taken as the
/// sighting's own, as one that may be short.
void read_text(Mention& mention, const Families& families);

}  // namespace nearmiss
