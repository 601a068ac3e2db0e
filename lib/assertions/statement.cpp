#include "assertions/statement.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "assertions/bounds.hpp"
#include "assertions/equality.hpp"
#include "assertions/families/all.hpp"
#include "assertions/figures.hpp"
#include "assertions/stated_values.hpp"
#include "assertions/values.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

using Role = Figure::Role;
using Kind = Figure::Kind;
using Link = Figure::Link;
using Figures = std::span<const Figure>;

/// A figure that is said to be an error, and the limit that stands with it.
struct StatedError {
  const Figure* figure;
  Printed size;
  Kind kind = Kind::unstated;
  const Figure* limit = nullptr;
};

std::optional<double> value_of(const Figure* figure) {
  const auto size = figure != nullptr ? figure->size() : std::nullopt;
  return size ? std::optional(size->value) : std::nullopt;
}

/// "similarity 0.42 is below 0.99", or "expected a similarity above 0.99, got 0.42".
std::optional<Comparison> read_similarity(Figures figures) {
  const auto named = std::ranges::find(figures, Role::similarity, &Figure::role);
  if (named == figures.end()) return std::nullopt;
  const bool is_floor =
      named->is_bounding() || contains_any(named->label, {"expected", "required"});
  const auto other = std::find_if(named + 1, figures.end(), [&](const Figure& figure) {
    if (is_floor) return figure.role == Role::actual;
    return figure.is_bounding() || figure.role == Role::limit ||
           contains_any(figure.label, {"min", "required", "expected"});
  });
  if (other == figures.end()) return std::nullopt;
  const auto score = parse_rounded((is_floor ? other : named)->text);
  const auto floor = parse_number((is_floor ? named : other)->text);
  if (!score || !floor || score->value > *floor) return std::nullopt;
  return similarity_bound(*score, *floor, true, named->label);
}

/// The limit that the words hold the first figure against.
const Figure* limit_of_first(Figures figures) {
  if (figures.size() < 2) return nullptr;
  const Figure& next = figures[1];
  const bool is_named =
      next.role == Role::limit && next.kind == Kind::unstated && !figures[0].is_mean;
  return next.line == figures[0].line && (next.is_bounding() || is_named) ? &next : nullptr;
}

/// The error that the first figure is labelled as.
std::optional<StatedError> named_error(Figures figures, bool prints_shortest) {
  const Figure& figure = figures[0];
  const Figure* limit = limit_of_first(figures);
  const auto size = figure.size(prints_shortest);
  if (!size || figure.role != Role::error || !(is_float_literal(figure.text) || figure.is_maximum))
    return std::nullopt;
  if (figures.size() > 1 && figures[1].link == Link::versus && limit == nullptr)
    return std::nullopt;
  const Kind kind = figure.is_percent ? Kind::relative : figure.kind;
  if (kind != Kind::unstated || limit == nullptr) return StatedError{&figure, *size, kind, limit};
  // One figure that exceeds two tolerances at once is a multiple of their sum.
  if (limit->kind == Kind::relative && figures.size() > 2 && figures[2].role == Role::limit)
    return std::nullopt;
  return StatedError{&figure, *size, limit->kind, limit};
}

/// "0.07 exceeds the tolerance 0.02", or "expected an error below 0.02, got 0.07".
std::optional<StatedError> implied_error(Figures figures, bool prints_shortest) {
  if (figures.size() < 2) return std::nullopt;
  const bool limit_first = figures[0].role == Role::limit && figures[0].link == Link::below &&
                           figures[1].role == Role::actual;
  const Figure& figure = figures[limit_first ? 1 : 0];
  const Figure& limit = figures[limit_first ? 0 : 1];
  const auto size = figure.size(prints_shortest);
  // "Failed: 2e-06 > 1e-06" names nothing, but nothing else has so small a limit.
  const bool is_limit = limit.role == Role::limit || limit.is_maximum ||
                        (limit.label.empty() && is_tiny_limit(value_of(&limit), 1e-4, ""));
  const bool is_held = limit.is_bounding() && is_limit && limit.line == figure.line;
  if (!size || !is_held || !is_float_literal(figure.text) || figure.is_setting ||
      figure.is_percent || figure.role == Role::limit || !(size->value >= value_of(&limit)) ||
      speaks_of_a_score(figure.label))
    return std::nullopt;
  return StatedError{&figure, *size, limit.kind, &limit};
}

std::vector<StatedError> errors_in(Figures figures, const std::vector<Pair>& pairs,
                                   bool prints_shortest) {
  std::vector<StatedError> errors;
  for (size_t i = 0; i < figures.size(); ++i) {
    if (const auto error = named_error(figures.subspan(i), prints_shortest))
      errors.push_back(*error);
  }
  if (!errors.empty()) return errors;
  for (size_t i = 0; i < figures.size(); ++i) {
    const auto error = implied_error(figures.subspan(i), prints_shortest);
    // Beside the values, it is their error only if their digits could hide it.
    const auto hides_it = [&](const Pair& it) {
      return it.gap() == 0 && error->size.value <= it.slack;
    };
    if (error && std::ranges::all_of(pairs, hides_it)) errors.push_back(*error);
  }
  return errors;
}

/// The limits that stand with no error.
Tolerance tolerance_in(Figures figures, const std::vector<StatedError>& errors,
                       std::string_view text) {
  const auto is_relative_error = [](const StatedError& error) {
    return error.kind == Kind::relative;
  };
  const bool all_relative = !errors.empty() && std::ranges::all_of(errors, is_relative_error);
  Tolerance tolerance;
  for (const Figure& figure : figures) {
    if (figure.role != Role::limit || has_item(errors, &figure, &StatedError::limit)) continue;
    const bool is_relative = figure.kind == Kind::relative || figure.is_percent ||
                             (figure.kind == Kind::unstated && all_relative);
    std::optional<double>& knob = is_relative ? tolerance.rtol : tolerance.atol;
    if (!knob) knob = value_of(&figure);
  }
  static const Pattern kCondition(R"(abs\(.*\)? <=? {num})");
  if (!tolerance.atol && !tolerance.rtol) tolerance.atol = parse_number(kCondition.find(text)[1]);
  return tolerance;
}

/// Arithmetic tells what kind an error is where its label does not. Empty if it is neither.
std::optional<Kind> kind_of(const StatedError& error, const std::vector<Pair>& pairs) {
  if (error.kind != Kind::unstated || error.figure->is_mean) return error.kind;
  const auto fits = [&](bool relative) {
    return std::ranges::any_of(pairs, [&](const Pair& pair) {
      const double unit = relative ? std::abs(pair.expected) : 1;
      return is_about(error.size, pair.gap() / unit, pair.slack / unit);
    });
  };
  if (fits(false)) return Kind::absolute;
  if (fits(true)) return Kind::relative;
  const auto is_beyond = [&](const Pair& pair) {
    return pair.gap() - pair.slack > error.size.upper();
  };
  return std::ranges::none_of(pairs, is_beyond) ? std::optional(Kind::absolute) : std::nullopt;
}

/// Of each kind, the error that decides: one that is over its own limit, and else the largest.
void take_errors(std::vector<StatedError> errors, Comparison& comparison) {
  // A mean says little of the worst element, so it counts only where nothing else is shown.
  const auto is_mean = [](const StatedError& error) { return error.figure->is_mean; };
  if (!comparison.mismatches.empty() || !std::ranges::all_of(errors, is_mean))
    std::erase_if(errors, is_mean);
  std::ranges::stable_sort(errors, {}, [](const StatedError& error) {
    const double size = std::isnan(error.size.value) ? HUGE_VAL : error.size.value;
    return std::tuple(!(size < value_of(error.limit).value_or(0)), size);
  });
  for (const StatedError& error : errors) {
    const bool is_relative = kind_of(error, comparison.mismatches) == Kind::relative;
    (is_relative ? comparison.max_rel : comparison.max_abs) = error.size;
    if (const auto limit = value_of(error.limit))
      (is_relative ? comparison.tolerance.rtol : comparison.tolerance.atol) = limit;
    // Values that print alike hide no more than the stated error.
    for (Pair& pair : comparison.mismatches) {
      const double most = error.size.upper() * (is_relative ? scale_of(pair, Scale::larger) : 1);
      if (pair.gap() == 0) pair.slack = std::min(pair.slack, most);
    }
  }
  if (errors.empty() || !comparison.mismatches.empty() ||
      (comparison.max_abs && comparison.max_rel))
    return;
  comparison.metric =
      speaks_of_a_square(errors.back().figure->label) ? Metric::squared : Metric::bound;
  comparison.is_mean =
      errors.back().figure->is_mean && !contains(errors.back().figure->label, "rms");
}

/// A far larger number that follows an error and has no role may be the error that matters.
bool has_stray_figure(Figures figures, const std::vector<StatedError>& errors) {
  constexpr double kFarLarger = 1000;
  if (errors.empty()) return false;
  const StatedError& worst =
      *std::ranges::max_element(errors, {}, [](const auto& error) { return error.size.value; });
  return std::ranges::any_of(figures, [&](const Figure& figure) {
    return &figure > worst.figure && figure.line == worst.figure->line &&
           figure.role == Role::unknown && figure.name.empty() && !figure.is_setting &&
           !figure.is_percent && is_float_literal(figure.text) &&
           !contains_any(figure.label, {"val", "at", "scale"}) &&
           value_of(&figure) > kFarLarger * worst.size.upper();
  });
}

void read_operands(std::string_view text, Comparison& comparison) {
  const auto [actual, expected] = stated_operands(text);
  const auto exact = compare_exactly(actual, expected, kInHouse);
  if (!exact || exact->integers) return;
  add_operands(comparison, actual, expected, Digits::of_stream(actual, expected));
  comparison.lists_all = false;
}

void read_count(std::string_view text, Comparison& comparison) {
  static const Pattern kCount(
      R"((?i)(?:^|[^\w./])(\d+)(?: ?(?:/|of|out of) ?(\d+))? (?:different|mismatch\w*|(?:element|value)s? (?:differ|mismatch)))"
      R"(|(?:mismatched elements|mismatches|number of errors)[:=] *(\d+)(?: ?/ ?(\d+))?|% \((\d+) of (\d+)\) elements)");
  const Match count = kCount.find(text);
  const size_t first = !count[1].empty() ? 1 : count[3].empty() ? 5 : 3;
  comparison.mismatched = parse_count(count[first]);
  comparison.total = parse_count(count[first + 1]);
}

/// Most projects add their two tolerances. One whose failure the sum would pass takes the larger.
Combine combination_in(const Comparison& comparison) {
  const auto passes_sum = [&](const Pair& pair) {
    return passes(comparison.rule, comparison.tolerance, pair, Dtype::f64);
  };
  const std::vector<Pair>& pairs = comparison.mismatches;
  return !pairs.empty() && std::ranges::all_of(pairs, passes_sum) ? Combine::max : Combine::sum;
}

}  // namespace

std::optional<Comparison> read_statement(std::string_view text, bool prints_shortest) {
  const std::vector<Figure> figures = labelled_figures(text);
  if (auto similarity = read_similarity(figures)) return similarity;
  StatedPairs stated = stated_pairs(figures, text, prints_shortest);
  const std::vector<StatedError> errors =
      errors_in(stated.other_figures, stated.pairs, prints_shortest);
  const bool agree = std::ranges::all_of(
      errors, [&](const StatedError& error) { return kind_of(error, stated.pairs).has_value(); });
  // Names alone may be those of the inputs.
  if (!agree && stated.is_by_names) stated.pairs.clear();
  Comparison unread{.family = std::string(kInHouse)};
  if (stated.pairs.empty() ? has_stray_figure(stated.other_figures, errors) : !agree) return unread;

  Comparison comparison{.family = std::string(kInHouse),
                        .rule = {.scale = Scale::larger, .strict = true},
                        .tolerance = tolerance_in(stated.other_figures, errors, text),
                        .mismatches = stated.pairs,
                        .hides_more = true,
                        .dtype = stated.are_long_doubles ? Dtype::f80 : stated_dtype(text)};
  if (stated.pairs.empty()) read_operands(text, comparison);
  take_errors(errors, comparison);
  if (errors.empty() && comparison.mismatches.empty()) {
    if (stated.has_guess) return unread;
    if (!comparison.tolerance.atol || !comparison.tolerance.rtol) return std::nullopt;
  }
  comparison.rule.combine = combination_in(comparison);
  read_count(text, comparison);
  return comparison;
}

}  // namespace nearmiss
