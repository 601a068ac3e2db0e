#include "assertions/bounds.hpp"

#include "assertions/families/all.hpp"
#include "support/pattern.hpp"

namespace nearmiss {

bool speaks_of_time_or_size(std::string_view text) {
  static const Pattern kWords(
      R"((?i)(?:^|[^a-z])(?:time|timing|timeout|timedelta|elapsed|duration|latency|took|seconds?|)"
      R"(secs?|millis\w*|ms|perf_counter|speed|speedup|throughput|memory|mem|bytes|[kmg]i?b|)"
      R"(p_?value|overhead)(?:[^a-z]|$))");
  return kWords.occurs_in(text);
}

bool speaks_of_an_error(std::string_view text) {
  static const Pattern kWords(
      R"((?i)abs\b|norm|diff|(?:^|[^a-z])(?:err|eps|rms|r?mse|nmse|mae|l[12]\b|[ar]?tol|delta|dist|)"
      R"(ulp)|(?:max|rel|abs)err|_error|resid|deviation|discrep|toleran)");
  return kWords.occurs_in(replace_all(text, "AssertionError", "")) && !speaks_of_time_or_size(text);
}

bool is_tiny_limit(std::optional<double> limit, double largest, std::string_view context) {
  return limit > 0 && limit <= largest && !speaks_of_time_or_size(context);
}

Comparison error_bound(Printed error, std::optional<double> limit, bool strict,
                       std::string_view context) {
  static const Pattern kRelative(
      R"((?i)(?:^|[^a-z])(?:rel(?:ative|err|diff|[^a-z]|$)|rtol)|\) */ *[\w.:]*(?:abs|norm))");
  Comparison comparison{
      .family = std::string(kBound), .rule = {.strict = strict}, .metric = Metric::bound};
  const bool relative = kRelative.occurs_in(context);
  (relative ? comparison.max_rel : comparison.max_abs) = error;
  (relative ? comparison.tolerance.rtol : comparison.tolerance.atol) = limit;
  return comparison;
}

}  // namespace nearmiss
