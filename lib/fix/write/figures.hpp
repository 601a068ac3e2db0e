#pragma once

#include <string>

#include "fix/choose/branches.hpp"

/// The source text of a new tolerance.
namespace nearmiss::fix {

struct NewFigure {
  std::string text;
  /// How many times the knob grows; infinite where it was zero or not there.
  double factor = 1;
  bool is_relative = false;  ///< It scales an absolute bound by the value at hand.
};

/// What to write at the step so that the branch's candidates pass, in the manner of what is there.
OrDeclined<NewFigure> figure_for(Project& project, const Branch& branch);

/// What keeps a case as it is at that step; empty if that cannot be written.
std::string unchanged_figure(const EditCandidate& candidate);

/// The shortest figure from `least` to `most`: 1, 2 or 5 times a power of ten where one is there.
double simplest_between(double least, double most);

}  // namespace nearmiss::fix
