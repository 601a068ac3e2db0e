#include "assertions/statement.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "assertions/bounds.hpp"
#include "assertions/families/all.hpp"
#include "assertions/figures.hpp"
#include "assertions/values.hpp"
#include "support/brackets.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

using Role = Figure::Role;
using Kind = Figure::Kind;
using Link = Figure::Link;

/// A figure that is said to be an error, and the limit that stands with it.
struct StatedError {
  Printed size;
  Kind kind = Kind::unstated;
  bool is_mean = false;
  std::optional<double> limit;
};

bool is_bounding(const Figure& figure) {
  return figure.link == Link::above || figure.link == Link::below;
}

bool is_about(double figure, double other, double slack) {
  return std::abs(figure - other) <= slack + 0.01 * other;
}

/// `a` and `b`, `tensor1` and `tensor2`, `cpu` and `gpu`: the names of one thing computed twice.
bool are_twins(const Figure& first, const Figure& second) {
  const std::string_view a = first.name;
  const std::string_view b = second.name;
  if (a.empty() || b.empty()) return false;
  if (first.is_element && second.is_element) return !contains_any(a, {"shape", "size", "dim"});
  const auto is_device = [](std::string_view name) {
    return contains_any(name, {"cpu", "gpu", "cuda", "host", "device"});
  };
  return (a == "a" && b == "b") || (is_device(a) && is_device(b)) ||
         (is_digit(a.back()) && a != b && a.substr(0, a.size() - 1) == b.substr(0, b.size() - 1)) ||
         (first.role == Role::expected) != (second.role == Role::expected);
}

class Statement {
 public:
  Statement(std::string_view text, bool prints_shortest)
      : text_(text), figures_(labelled_figures(text)), prints_shortest_(prints_shortest) {}

  std::optional<Comparison> read() {
    if (auto similarity = read_similarity()) return similarity;
    read_pairs();
    read_errors();
    read_limits();
    if (comparison_.mismatches.empty()) read_operands();
    const bool agree = take_errors();
    const Tolerance& tolerance = comparison_.tolerance;
    const bool has_errors = comparison_.max_abs || comparison_.max_rel;
    const bool has_pairs = !comparison_.mismatches.empty();
    if (!agree || (!has_errors && !has_pairs && has_guess_))
      return Comparison{.family = std::string(kInHouse)};
    if (!has_errors && !has_pairs && !(tolerance.atol && tolerance.rtol)) return std::nullopt;
    if (!has_pairs && comparison_.max_abs.has_value() != comparison_.max_rel.has_value())
      comparison_.metric = Metric::bound;
    choose_rule();
    read_count();
    if (!comparison_.dtype) comparison_.dtype = stated_dtype(text_);
    return comparison_;
  }

 private:
  /// The limit that the words hold the figure at `at` against.
  const Figure* limit_after(size_t at) const {
    if (at + 1 >= figures_.size()) return nullptr;
    const Figure& next = figures_[at + 1];
    const bool is_named = next.role == Role::limit && next.kind == Kind::unstated;
    return next.line == figures_[at].line && (is_bounding(next) || is_named) ? &next : nullptr;
  }

  std::optional<Printed> size_of(const Figure& figure) const {
    const bool is_padded = contains(figure.text, ".") && figure.text.ends_with('0');
    auto size =
        prints_shortest_ && !is_padded ? parse_exact(figure.text) : parse_rounded(figure.text);
    const double unit = figure.is_percent ? 0.01 : 1;
    if (size) size = Printed{std::abs(size->value) * unit, size->slack * unit};
    return size;
  }

  std::optional<double> value_of(const Figure* figure) const {
    const auto size = figure != nullptr ? size_of(*figure) : std::nullopt;
    return size ? std::optional(size->value) : std::nullopt;
  }

  std::optional<Comparison> read_similarity() const {
    for (size_t i = 0; i < figures_.size(); ++i) {
      const Figure& figure = figures_[i];
      const auto score = parse_rounded(figure.text);
      const auto floor = value_of(limit_after(i));
      if (figure.role == Role::similarity && score && floor && !(score->value > *floor))
        return similarity_bound(*score, *floor, true, figure.label);
    }
    return std::nullopt;
  }

  std::optional<Pair> pair_of(const Figure& actual, const Figure& expected) const {
    const bool is_fixed = after(actual.text, ".").size() == after(expected.text, ".").size();
    return parse_pair(
        actual.text, expected.text,
        prints_shortest_ && !is_fixed ? Digits{} : Digits::of_stream(actual.text, expected.text));
  }

  bool is_failing() const {
    static const Pattern kFailing(R"((?i)fail|mismatch|differ|not (?:equal|close|match))");
    return kFailing.occurs_in(text_);
  }

  /// Two numbers of unknown names were compared if the message also states their difference, or if
  /// they are long and alike, as unrelated ones seldom are.
  bool is_confirmed(const Figure& first, const Pair& pair) const {
    constexpr int kLong = 5;
    constexpr double kAlike = 0.01;
    if (significant_digits(first.text) >= kLong && relative_gap(pair, Scale::larger) < kAlike &&
        is_failing())
      return true;
    return std::ranges::any_of(figures_, [&](const Figure& figure) {
      const auto size = figure.role == Role::error ? size_of(figure) : std::nullopt;
      return size && pair.gap() > 0 && is_about(size->value, pair.gap(), size->slack + pair.slack);
    });
  }

  bool were_compared(const Figure& first, const Figure& second, const Pair& pair) {
    const auto is_a_value = [](const Figure& figure) {
      return figure.role != Role::error && figure.role != Role::limit && !is_bounding(figure);
    };
    if (second.link == Link::unequal) return true;
    if (second.link == Link::versus) {
      // "error: 2e-3 vs 1e-3" may be two values, or an error and its limit.
      has_guess_ = has_guess_ || first.role == Role::error;
      return first.role != Role::error && second.role != Role::limit;
    }
    if (!is_a_value(first) || !is_a_value(second) || second.line > first.line + 1) return false;
    const auto [low, high] = std::minmax(first.role, second.role);
    if (low == Role::actual && high == Role::expected) return true;
    if (second.role == Role::actual && second.label.starts_with("but") &&
        contains(text_, "xpected"))
      return true;
    if (first.line != second.line || first.name.empty() || second.name.empty()) return false;
    if (are_twins(first, second) || is_confirmed(first, pair)) return true;
    has_guess_ = has_guess_ ||
                 (is_float_literal(first.text) && is_float_literal(second.text) && is_failing());
    return false;
  }

  void read_pairs() {
    const bool states_closeness = contains_any(text_, {"not close", "not approx", "not near"});
    for (size_t i = 1; i < figures_.size(); ++i) {
      Figure& first = figures_[i - 1];
      Figure& second = figures_[i];
      // Two whole numbers are counts, unless they are elements of what was compared.
      if (!is_float_literal(first.text) && !is_float_literal(second.text) && !states_closeness &&
          !(first.is_element && second.is_element))
        continue;
      // In "x = 0.5, expected 1.5, got 1.6" the named pair comes first.
      if (first.role == Role::unknown && second.link == Link::none && i + 1 < figures_.size() &&
          second.role == Role::expected && figures_[i + 1].role == Role::actual)
        continue;
      const bool is_reversed = second.link != Link::unequal &&
                               (first.role == Role::expected || second.role == Role::actual);
      const auto pair = is_reversed ? pair_of(second, first) : pair_of(first, second);
      if (!pair || !were_compared(first, second, *pair)) continue;
      comparison_.mismatches.push_back(*pair);
      if (shows_long_double(first.text)) comparison_.dtype = Dtype::f80;
      first.role = second.role = Role::unknown;
      ++i;
    }
  }

  void read_errors() {
    for (size_t i = 0; i < figures_.size(); ++i) {
      const Figure& figure = figures_[i];
      const Figure* limit = limit_after(i);
      const Figure* next = i + 1 < figures_.size() ? &figures_[i + 1] : nullptr;
      const auto size = size_of(figure);
      if (!size || !(is_float_literal(figure.text) || (figure.is_maximum && !figure.label.empty())))
        continue;
      const Kind kind = figure.is_percent ? Kind::relative : figure.kind;
      if (figure.role == Role::limit && figure.link == Link::below &&
          comparison_.mismatches.empty() && next != nullptr && next->role == Role::actual) {
        // "expected an error below 1e-3, got 0.5"
        if (const auto got = size_of(*next)) errors_.push_back({*got, kind, false, size->value});
        continue;
      }
      // "0.07 exceeds the tolerance 0.02"
      const bool is_unnamed_error = figure.role != Role::limit && limit != nullptr &&
                                    comparison_.mismatches.empty() && is_bounding(*limit) &&
                                    (limit->role == Role::limit || limit->is_maximum);
      if (figure.role != Role::error && !is_unnamed_error) continue;
      if (next != nullptr && next->link == Link::versus && next->role != Role::limit) continue;
      // One figure that exceeds two tolerances at once is a multiple of their sum.
      const bool is_multiple = limit != nullptr && kind == Kind::unstated &&
                               limit->label.ends_with("rtol") && contains(text_, "atol");
      if (is_multiple) continue;
      const bool takes_kind = kind == Kind::unstated && limit != nullptr;
      errors_.push_back({*size, takes_kind ? limit->kind : kind, figure.is_mean, value_of(limit)});
      if (limit != nullptr) figures_[++i].role = Role::unknown;
    }
  }

  void read_limits() {
    const bool all_relative =
        !errors_.empty() && std::ranges::all_of(errors_, [](const auto& error) {
          return error.kind == Kind::relative;
        });
    Tolerance& tolerance = comparison_.tolerance;
    for (const Figure& figure : figures_) {
      if (figure.role != Role::limit) continue;
      const bool is_relative = figure.kind == Kind::relative || figure.is_percent ||
                               (figure.kind == Kind::unstated && all_relative);
      std::optional<double>& knob = is_relative ? tolerance.rtol : tolerance.atol;
      if (!knob) knob = value_of(&figure);
    }
    static const Pattern kCondition(R"(abs\(.*\)? <=? {num})");
    if (!tolerance.atol && !tolerance.rtol)
      tolerance.atol = parse_number(kCondition.find(text_)[1]);
  }

  /// Two arrays or blocks of rows, each under a label.
  void read_operands() {
    static const Pattern kActual(
        R"((?i)\b(?:got|actual|result|output|left|lhs|extra rows)[:= ]\s*)");
    static const Pattern kExpected(
        R"((?i)\b(?:expected|want|reference|desired|right|rhs|missing rows)[:= ]\s*)");
    const auto operand = [&](const Pattern& label) -> std::string_view {
      for (const Match& match : label.find_all(text_)) {
        std::string_view rest = text_.substr(offset_in(text_, match[0]) + match[0].size());
        static const Pattern kOpening(R"(^(?:<[^\[]{0,120})?(?:[\w.]+\()?([\[{]))");
        if (const Match open = kOpening.find(rest))
          return bracketed(rest, offset_in(rest, open[1]));
        static const Pattern kRows(R"(^(?:[-+.\deE,| \t]*\d[-+.\deE,| \t]*(?:\n|$))+)");
        if (const Match rows = kRows.find(rest); rows && contains(match[0], "\n")) return rows[0];
      }
      return {};
    };
    const std::string_view actual = operand(kActual);
    const std::string_view expected = operand(kExpected);
    const auto exact = compare_exactly(actual, expected, kInHouse);
    if (!exact || exact->integers) return;
    add_operands(comparison_, actual, expected);
    comparison_.lists_all = false;
  }

  /// Arithmetic tells what kind an error is where its label does not. Empty if it is neither.
  std::optional<Kind> kind_by_pairs(const StatedError& error) const {
    if (error.kind != Kind::unstated) return error.kind;
    const std::vector<Pair>& pairs = comparison_.mismatches;
    const auto fits = [&](bool relative) {
      return std::ranges::any_of(pairs, [&](const Pair& pair) {
        const double unit = relative ? std::abs(pair.expected) : 1;
        return is_about(error.size.value, pair.gap() / unit, error.size.slack + pair.slack / unit);
      });
    };
    if (fits(false)) return Kind::absolute;
    if (fits(true)) return Kind::relative;
    const bool covers = std::ranges::none_of(
        pairs, [&](const Pair& pair) { return pair.gap() - pair.slack > error.size.upper(); });
    return covers ? std::optional(Kind::absolute) : std::nullopt;
  }

  /// Returns false if a stated error contradicts the values.
  bool take_errors() {
    // A mean says little of the worst element, so it counts only if it is what the test limits.
    const bool has_better =
        !comparison_.mismatches.empty() || !std::ranges::all_of(errors_, &StatedError::is_mean);
    const auto rank = [](const StatedError& error) {
      const double size = std::isnan(error.size.value) ? HUGE_VAL : error.size.value;
      return std::tuple(size == HUGE_VAL, error.limit && size >= *error.limit, size);
    };
    std::ranges::stable_sort(errors_, {}, rank);
    for (const StatedError& error : errors_) {
      if (error.is_mean && has_better && !std::get<1>(rank(error))) continue;
      const std::optional<Kind> kind = error.is_mean ? error.kind : kind_by_pairs(error);
      if (!kind) return false;
      const bool is_relative = kind == Kind::relative;
      Tolerance& tolerance = comparison_.tolerance;
      (is_relative ? comparison_.max_rel : comparison_.max_abs) = error.size;
      if (error.limit) (is_relative ? tolerance.rtol : tolerance.atol) = error.limit;
    }
    return true;
  }

  /// Most projects add their two tolerances. One whose failure the sum would pass takes the larger.
  void choose_rule() {
    const auto passes_sum = [&](const Pair& pair) {
      return passes(comparison_.rule, comparison_.tolerance, pair, Dtype::f64);
    };
    if (!comparison_.mismatches.empty() && std::ranges::all_of(comparison_.mismatches, passes_sum))
      comparison_.rule.combine = Combine::max;
  }

  void read_count() {
    static const Pattern kCount(
        R"((?i)(?:^|[^\w./])(\d+)(?: ?(?:/|of|out of) ?(\d+))? (?:different|mismatch\w*|(?:element|value)s? (?:differ|mismatch)))"
        R"(|(?:mismatched elements|mismatches|number of errors)[:=] *(\d+)(?: ?/ ?(\d+))?)");
    const Match count = kCount.find(text_);
    const size_t first = count[1].empty() ? 3 : 1;
    comparison_.mismatched = parse_count(count[first]);
    comparison_.total = parse_count(count[first + 1]);
  }

  std::string_view text_;
  std::vector<Figure> figures_;
  bool prints_shortest_;
  std::vector<StatedError> errors_;
  bool has_guess_ = false;
  Comparison comparison_{.family = std::string(kInHouse),
                         .rule = {.scale = Scale::larger, .strict = true},
                         .hides_more = true};
};

}  // namespace

std::optional<Comparison> read_statement(std::string_view text, bool prints_shortest) {
  return Statement(text, prints_shortest).read();
}

}  // namespace nearmiss
