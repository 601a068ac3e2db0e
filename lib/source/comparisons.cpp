#include "source/comparisons.hpp"

#include "source/expression.hpp"

namespace nearmiss::source {
namespace {

/// The comparisons in a statement, at any depth.
void gather_comparisons(const Span& span, std::vector<Binary>& found) {
  for (const Span& part : span.split({",", ";", "and", "or", "&&", "||", "for", "if", "assert"})) {
    if (const auto comparison = as_comparison(part)) {
      found.push_back(*comparison);
      continue;
    }
    for (const Span& tree : part.trees()) gather_comparisons(tree.inside(), found);
  }
}

/// Not a chain of them, and not one that has a tolerance already.
bool is_plain_equality(const Binary& comparison) {
  return comparison.sign.text() == "==" && !as_comparison(comparison.right) &&
         !comparison.left.through(comparison.right).mentions({"approx", "Approx"});
}

}  // namespace

std::vector<Inequality> limits_in(const Span& code) {
  std::vector<Inequality> limits;
  std::vector<Binary> comparisons;
  gather_comparisons(code, comparisons);
  for (const auto& [left, sign, right] : comparisons) {
    // `-tol < x < tol` has two limits, and is left alone.
    if (as_comparison(right)) continue;
    if (sign[0].starts_with('<')) limits.push_back({right, left});
    if (sign[0].starts_with('>')) limits.push_back({left, right});
  }
  for (const Call& call : calls_in(code)) {
    const std::string_view name = call.name.text();
    const bool is_less = name.ends_with("_less");
    const Operand* limit = call.by_position(is_less ? 1 : 0);
    if (limit != nullptr && (is_less || name.ends_with("T_GT") || name.ends_with("T_GE") ||
                             name.starts_with("assertGreater")))
      limits.push_back({limit->value});
  }
  return limits;
}

Span expected_in(const Span& code) {
  std::vector<Binary> comparisons;
  gather_comparisons(code, comparisons);
  return comparisons.size() == 1 && is_plain_equality(comparisons.front())
             ? comparisons.front().right
             : Span{};
}

}  // namespace nearmiss::source
