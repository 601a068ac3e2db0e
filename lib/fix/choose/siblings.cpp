#include "fix/choose/siblings.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace nearmiss::fix {
namespace {

const EditCandidates& candidates_of(const ChosenEdit* chosen) {
  return chosen->branches.front().candidates;
}

double largest_target(const ChosenEdit* chosen) {
  double largest = 0;
  for (const EditCandidate& candidate : candidates_of(chosen))
    largest = std::max(largest, candidate.traced->target);
  return largest;
}

}  // namespace

std::string sibling_key_of(const ChosenEdit& chosen) {
  const EditCandidate& candidate = candidates_of(&chosen).front();
  const TracedRequest& traced = *candidate.traced;
  const source::Step& step = candidate.step();
  const bool has_one_figure = chosen.branches.size() == 1 || chosen.branches[1].candidates.empty();
  if (traced.method != EditKind::figure || traced.tightens() || traced.is_companion ||
      !step.omitted.empty() || source::as_number(step.value) || !has_one_figure ||
      !traced.test().body.holds(step.value) || chosen.change.is_relative)
    return {};
  return fmt::format("{}|{}|{}|{}|{}|{}|{}", step.value.file->path, title_of(traced.test()),
                     step.value.text(), static_cast<int>(traced.knob), traced.current,
                     chosen.branches.front().condition,
                     traced.dtype() ? name_of(*traced.dtype()) : "");
}

std::vector<std::vector<ChosenEdit*>> siblings_among(std::vector<ChosenEdit>& all_chosen) {
  std::map<std::string, std::vector<ChosenEdit*>> alike;
  for (ChosenEdit& chosen : all_chosen) alike[sibling_key_of(chosen)].push_back(&chosen);
  alike.erase("");
  std::vector<std::vector<ChosenEdit*>> groups;
  for (auto& [key, all] : alike) {
    std::ranges::stable_sort(all, std::greater{}, largest_target);
    for (ChosenEdit* chosen : all) {
      const bool is_near =
          chosen != all.front() &&
          largest_target(groups.back().front()) <= kLargestTrustedFactor * largest_target(chosen);
      if (!is_near) groups.emplace_back();
      groups.back().push_back(chosen);
    }
  }
  std::erase_if(groups, [](const std::vector<ChosenEdit*>& group) { return group.size() == 1; });
  return groups;
}

}  // namespace nearmiss::fix
