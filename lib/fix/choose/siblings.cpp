#include "fix/choose/siblings.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace nearmiss::fix {
namespace {

const EditCandidates& candidates_of(const ChosenEdit* choice) {
  return choice->branches.front().candidates;
}

double largest_target(const ChosenEdit* choice) {
  double largest = 0;
  for (const EditCandidate& candidate : candidates_of(choice))
    largest = std::max(largest, candidate.traced->target);
  return largest;
}

}  // namespace

std::string sibling_key_of(const ChosenEdit& choice) {
  const EditCandidate& candidate = candidates_of(&choice).front();
  const TracedRequest& traced = *candidate.traced;
  const source::Step& step = candidate.step();
  const bool has_one_figure = choice.branches.size() == 1 || choice.branches[1].candidates.empty();
  if (traced.method != Method::figure || traced.is_companion || !step.omitted.empty() ||
      source::as_number(step.value) || !has_one_figure || !traced.test().body.holds(step.value) ||
      choice.change.is_relative)
    return {};
  return fmt::format("{}|{}|{}|{}|{}|{}|{}", step.value.file->path, title_of(traced.test()),
                     step.value.text(), static_cast<int>(traced.knob), traced.current,
                     choice.branches.front().condition,
                     traced.dtype() ? name_of(*traced.dtype()) : "");
}

std::vector<std::vector<ChosenEdit*>> siblings_among(std::vector<ChosenEdit>& choices) {
  std::map<std::string, std::vector<ChosenEdit*>> alike;
  for (ChosenEdit& choice : choices) alike[sibling_key_of(choice)].push_back(&choice);
  alike.erase("");
  std::vector<std::vector<ChosenEdit*>> groups;
  for (auto& [key, all] : alike) {
    std::ranges::stable_sort(all, std::greater{}, largest_target);
    for (ChosenEdit* choice : all) {
      const bool is_near = choice != all.front() && largest_target(groups.back().front()) <=
                                                        kLargestStep * largest_target(choice);
      if (!is_near) groups.emplace_back();
      groups.back().push_back(choice);
    }
  }
  std::erase_if(groups, [](const std::vector<ChosenEdit*>& group) { return group.size() == 1; });
  return groups;
}

}  // namespace nearmiss::fix
