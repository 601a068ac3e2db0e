#include "triage/clusters.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss {

std::string message_pattern(std::string_view message) {
  constexpr size_t kLongestPattern = 160;
  // A first line that only introduces the message needs the next ones.
  std::string lead;
  for (const std::string_view line : split(message.substr(0, 4 * kLongestPattern), "\n")) {
    lead.append(" ").append(line);
    if (!trim(line).empty() && !trim(line).ends_with(':') &&
        !lead.starts_with(" Expected equality"))
      break;
  }
  static const Pattern kNumber(R"(\b(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?))");
  return printable(shorten(kNumber.replace_all(one_line(lead), "N"), kLongestPattern));
}

std::vector<Cluster> cluster(const std::vector<Finding>& findings,
                             const std::vector<GroupKey>& keys) {
  const auto groups_by = [&](GroupKey key) { return std::ranges::find(keys, key) != keys.end(); };
  using Key = std::tuple<bool, std::string, std::optional<Dtype>, std::string,
                         std::optional<Verdict>, std::string>;
  std::map<Key, Cluster> by_key;
  for (size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = findings[i];
    const Verdict verdict = finding.judgement.verdict;
    Cluster own;
    if (verdict == Verdict::not_numeric) {
      own.message = message_pattern(finding.failure->message);
      if (own.message.empty()) own.message = "crashed or timed out";
    } else {
      if (groups_by(GroupKey::dtype)) own.dtype = finding.dtype;
      if (groups_by(GroupKey::op)) own.op = finding.op;
    }
    if (groups_by(GroupKey::platform)) own.platform = finding.platform.label;
    if (groups_by(GroupKey::verdict) || verdict == Verdict::not_numeric) own.verdict = verdict;
    const Key key{!own.message.empty(), own.op, own.dtype, own.platform, own.verdict, own.message};
    by_key.try_emplace(key, std::move(own)).first->second.findings.push_back(i);
  }
  std::vector<Cluster> clusters;
  clusters.reserve(by_key.size());
  for (auto& [key, group] : by_key) clusters.push_back(std::move(group));
  std::ranges::stable_sort(clusters, std::greater{},
                           [](const Cluster& group) { return group.findings.size(); });
  return clusters;
}

}  // namespace nearmiss
