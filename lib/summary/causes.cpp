#include "summary/causes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>

#include <fmt/format.h>

#include "support/lists.hpp"

namespace nearmiss {
namespace {

using Key = std::string (*)(const Finding&);

std::vector<Group> grouped_by(const Group& findings, Key key_of) {
  std::vector<Group> groups;
  std::unordered_map<std::string, size_t> places;
  for (const Finding* finding : findings) {
    const auto [place, is_new] = places.try_emplace(key_of(*finding), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(finding);
  }
  return groups;
}

/// The finest grouping with few enough groups, or else the one with fewest.
std::vector<Group> finest_of(const Group& findings, std::initializer_list<Key> keys, size_t most) {
  std::vector<Group> best;
  for (const Key key : keys) {
    std::vector<Group> groups = grouped_by(findings, key);
    if (best.empty() || groups.size() < best.size()) best = std::move(groups);
    if (best.size() <= most) break;
  }
  return best;
}

std::string_view type_of(const Finding& finding) {
  return finding.facts.dtype ? name_of(*finding.facts.dtype) : "";
}

std::string op_or_file(const Finding& finding) {
  return finding.facts.op.empty() ? "/" + std::string(home_of(finding)) : finding.facts.op;
}

std::string op_and_type(const Finding& finding) {
  return fmt::format("{}|{}", op_or_file(finding),
                     finding.facts.op.empty() ? "" : type_of(finding));
}

/// A sign such as a NaN is a cause wherever it turns up.
std::string sign_or_file(const Finding& finding) {
  const Rule rule = finding.judgement().rule();
  const bool is_telling =
      rule == Rule::non_finite || rule == Rule::stalled_sum || rule == Rule::exactly_f32;
  return std::string(is_telling ? name_of(rule) : home_of(finding));
}

std::string assertion_and_type(const Finding& finding) {
  const Suggestion* suggestion = finding.suggestion();
  return fmt::format("{}|{}|{}|{}", home_of(finding),
                     finding.has_own_line() ? finding.location->line : finding.facts.function,
                     type_of(finding), suggestion == nullptr ? "" : suggestion->family);
}

std::string file_and_type(const Finding& finding) {
  return fmt::format("{}|{}", home_of(finding), type_of(finding));
}

std::string file_alone(const Finding& finding) {
  return std::string(home_of(finding));
}

/// Joins the groups whose errors are all of one size, where chance would not bring so many
/// together.
std::vector<Group> joined_by_size(std::vector<Group> groups) {
  constexpr size_t kFewestGroups = 3;
  std::vector<std::pair<Sizes, Group*>> sized;
  for (Group& group : groups) {
    const std::optional<Sizes> sizes = sizes_of(group);
    // Any gross error is about as large as the data.
    constexpr double kGrossShare = 0.05;
    if (sizes && sizes->are_alike() && sizes->most < kGrossShare)
      sized.emplace_back(*sizes, &group);
  }
  std::ranges::stable_sort(sized, {}, [](const auto& it) { return it.first.least; });
  for (size_t first = 0, end = 0; first < sized.size(); ++first) {
    for (end = std::max(end, first);
         end < sized.size() && Sizes{sized[first].first.least, sized[end].first.most}.are_alike();)
      ++end;
    if (end - first < kFewestGroups) continue;
    for (size_t i = first + 1; i < end; ++i) move_to_end(*sized[first].second, *sized[i].second);
    for (size_t i = first + 1; i < end; ++i) sized[i].second->clear();
    first = end - 1;
  }
  std::erase(groups, Group{});
  return groups;
}

}  // namespace

std::vector<Group> by_cause(const Group& findings) {
  constexpr size_t kMostCauses = 6;
  return joined_by_size(finest_of(findings, {op_and_type, op_or_file, sign_or_file}, kMostCauses));
}

std::vector<Group> by_edit(const Group& findings) {
  constexpr size_t kMostEdits = 12;
  return finest_of(findings, {assertion_and_type, file_and_type, file_alone}, kMostEdits);
}

std::string_view home_of(const Finding& finding) {
  const TestId& id = finding.facts.failure->id;
  if (!id.file.empty()) return id.file;
  if (finding.has_own_line()) return finding.location->file;
  return id.innermost_scope().empty() ? finding.facts.failure->suite : id.innermost_scope();
}

std::optional<double> share_of_error(const Finding& finding) {
  if (finding.assessments.empty() || finding.judgement().rule() == Rule::non_finite)
    return std::nullopt;
  const std::optional<ScaledError>& error = finding.assessments.front().facts.measured.error;
  if (!error) return std::nullopt;
  // As in the reasons: a bug is shown by its lenient figure, and rounding by its strict one.
  const double share =
      finding.judgement().verdict == Verdict::suspect ? error->lenient : error->strict;
  return std::isnormal(share) ? std::optional(share) : std::nullopt;
}

std::optional<Sizes> sizes_of(const Group& findings) {
  std::optional<Sizes> sizes;
  for (const Finding* finding : findings) {
    const std::optional<double> share = share_of_error(*finding);
    if (!share) return std::nullopt;
    sizes = {std::min(*share, sizes ? sizes->least : *share),
             std::max(*share, sizes ? sizes->most : 0)};
  }
  return sizes;
}

}  // namespace nearmiss
