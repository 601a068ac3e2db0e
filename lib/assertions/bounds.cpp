#include "assertions/bounds.hpp"

#include <cmath>

#include <fmt/format.h>

#include "assertions/families/all.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kCorrelation = "floor.correlation";
constexpr std::string_view kDecibels = "floor.decibels";

bool speaks_of_decibels(std::string_view text) {
  static const Pattern kWords(R"((?i)(?:^|[^a-z])(?:sqnr|p?snr)(?:[^a-z]|$))");
  return kWords.occurs_in(text);
}

/// Of the errors, and not of what is compared.
bool speaks_of_a_mean(std::string_view text) {
  static const Pattern kWords(
      R"((?i)(?:abs\b.*|[!=]=.*\))\.(?:mean|median)\(\)(?:\.item\(\))? *[<,]|(?:mean|median|average)\([\w.:]*abs|)"
      R"((?:mean|avg|average|median)_?(?:abs|rel|err|diff)|(?:err|error|diff)s?[_.](?:mean|avg|rate|frac)|)"
      R"(mismatch\w*_(?:rate|ratio|frac|p)|\bmae\b|l1_loss)");
  return kWords.occurs_in(text);
}

/// `1 - value`, without the last bits that the subtraction disturbs.
double complement(double value) {
  return parse_number(fmt::format("{:.15f}", 1 - value)).value_or(1 - value);
}

double noise_of(double decibels) {
  return std::pow(10.0, -decibels / 10);
}

/// Rounded down to a tenth, so that the floor is never stricter than the noise that it stands for.
double decibels_of(double noise) {
  return std::floor(-100 * std::log10(noise) + 1e-6) / 10;
}

}  // namespace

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

bool speaks_of_a_score(std::string_view text) {
  static const Pattern kWords(
      R"((?i)(?:^|[^a-z])(?:loss|lr|rate|ratio|acc|accuracy|perplexity|ppl|wer|prob\w*|size|grad.norm)(?:[^a-z]|$))");
  return kWords.occurs_in(text);
}

bool speaks_of_a_square(std::string_view text) {
  static const Pattern kWords(R"((?i)(?:^|[^a-z])(?:n?mse(?:[^a-z]|$)|mean.squared.err))");
  return kWords.occurs_in(text) && !contains_any(text, {"sqrt", "root"});
}

bool is_written_limit(std::string_view operand) {
  static const Pattern kName(
      R"(^(?:[\w.:]*[_.:]|[ark])?(?i:tol|tolerance|eps|epsilon|threshold|limit)(?:_\w+)?$)");
  return parse_number(operand) || kName.occurs_in(trim(operand));
}

bool has_limit_first(std::string_view claim) {
  static const Pattern kSides(R"(^([^<>]*)[<>]=? *([\w.:+-]*))");
  const Match sides = kSides.find(claim);
  return is_written_limit(sides[1]) && !is_written_limit(sides[2]);
}

bool speaks_of_similarity(std::string_view text) {
  static const Pattern kWords(
      R"((?i)(?:^|[^a-z])(?:cosine|cos_?sim\w*|sim|similarity|pcc|pearson\w*|corr(?:coef|elation)?|ssim))"
      R"((?:[^a-z]|$)|\bcos\b *(?:[^( ]|$))");
  return kWords.occurs_in(text) || speaks_of_decibels(text);
}

bool is_tiny_limit(std::optional<double> limit, double largest, std::string_view context) {
  // Nobody times a test to the microsecond, whatever its variables are called.
  constexpr double kBelowAnyTiming = 1e-6;
  return limit > 0 && limit <= largest && !speaks_of_a_score(context) &&
         (limit <= kBelowAnyTiming || !speaks_of_time_or_size(context));
}

Comparison error_bound(Printed error, std::optional<double> limit, bool strict,
                       std::string_view context) {
  static const Pattern kRelative(
      R"((?i)(?:^|[^a-z])(?:rel(?:ative|err|diff|[^a-z]|$)|rtol)|\) */ *[\w.:]*(?:abs|norm))");
  Comparison comparison{.family = std::string(kBound),
                        .rule = {.strict = strict},
                        .metric = speaks_of_a_square(context) ? Metric::squared : Metric::bound,
                        .is_mean = speaks_of_a_mean(context)};
  const bool relative = kRelative.occurs_in(context);
  (relative ? comparison.max_rel : comparison.max_abs) = error;
  (relative ? comparison.tolerance.rtol : comparison.tolerance.atol) = limit;
  return comparison;
}

std::optional<Comparison> similarity_bound(Printed similarity, double floor, bool strict,
                                           std::string_view context) {
  // A floor below this asks whether two things are related, not whether they are the same.
  constexpr double kLeastCorrelation = 0.8;
  const bool in_decibels = speaks_of_decibels(context) && floor > 1;
  if (!in_decibels && !(speaks_of_similarity(context) && floor >= kLeastCorrelation && floor <= 1))
    return std::nullopt;
  const auto error_of = in_decibels ? noise_of : complement;
  const double error = error_of(similarity.value);
  return Comparison{
      .family = std::string(in_decibels ? kDecibels : kCorrelation),
      .rule = {.strict = strict},
      .metric = Metric::squared,
      .tolerance = {.rtol = error_of(floor)},
      .max_rel = Printed{error, error_of(similarity.value - similarity.slack) - error}};
}

std::vector<Syntax> bound_syntaxes() {
  return {
      {.id = std::string(kBound),
       .rtol = {"a limit of $value"},
       .atol = {"a limit of $value"},
       .takes_arguments = false,
       .edits = {.is_an_inequality = true}},
      {.id = std::string(kCorrelation),
       .rtol = {"a floor of $value"},
       .takes_arguments = false,
       .to_source = complement,
       .advice = {.note = "The error and its tolerance are 1 minus the similarity."}},
      {.id = std::string(kDecibels),
       .rtol = {"a floor of $value dB"},
       .takes_arguments = false,
       .to_source = decibels_of,
       .advice = {.note =
                      "The error and its tolerance are the noise's share of the signal's power."}}};
}

}  // namespace nearmiss
