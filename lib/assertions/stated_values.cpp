#include "assertions/stated_values.hpp"

#include <algorithm>
#include <cmath>

#include "assertions/values.hpp"
#include "support/brackets.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

using Role = Figure::Role;
using Link = Figure::Link;

/// What shows that two neighbouring numbers were compared, the strongest first.
enum class PairClue : uint8_t { words, names, guess, none };

struct PossiblePair {
  const Figure* first;
  const Figure* second;
  Pair pair;
  PairClue clue;
};

/// `a` and `b`, `tensor1` and `tensor2`, `cpu` and `gpu`: the names of one thing computed twice.
bool are_twins(const Figure& first, const Figure& second) {
  const std::string_view a = first.name;
  const std::string_view b = second.name;
  if (first.is_element && second.is_element) return !contains_any(a, {"shape", "size", "dim"});
  const auto is_device = [](std::string_view name) {
    return contains_any(name, {"cpu", "gpu", "cuda", "host", "device"});
  };
  return (a == "a" && b == "b") || (is_device(a) && is_device(b)) ||
         (is_digit(a.back()) && a != b && a.substr(0, a.size() - 1) == b.substr(0, b.size() - 1));
}

bool is_a_value(const Figure& figure) {
  return figure.role != Role::error && figure.role != Role::limit && !figure.is_bounding();
}

class PairFinder {
 public:
  PairFinder(const std::vector<Figure>& figures, std::string_view text, bool prints_shortest)
      : figures_(figures), text_(text), prints_shortest_(prints_shortest) {}

  std::vector<PossiblePair> candidates() const {
    const bool states_closeness =
        contains_any(text_, {"not close", "not approx", "not near", "abs(left - right)"});
    // A count that differs beside them must not be passed over.
    const bool has_unequal_floats = std::ranges::any_of(figures_, [](const Figure& it) {
      return it.link == Link::unequal && is_float_literal(it.text);
    });
    std::vector<PossiblePair> found;
    const Figure* first = nullptr;
    for (const Figure& second : figures_) {
      if (second.is_aside) continue;
      // Two whole numbers are counts, unless they are elements of what was compared.
      if (first != nullptr && (is_float_literal(first->text) || is_float_literal(second.text) ||
                               states_closeness || (first->is_element && second.is_element) ||
                               (second.link == Link::unequal && has_unequal_floats))) {
        if (const auto pair = pair_of(*first, second))
          found.push_back({first, &second, *pair, tie_of(*first, second, *pair)});
      }
      first = &second;
    }
    return found;
  }

 private:
  std::optional<Pair> pair_of(const Figure& first, const Figure& second) const {
    const bool is_fixed = after(first.text, ".").size() == after(second.text, ".").size();
    Digits digits =
        prints_shortest_ && !is_fixed ? Digits{} : Digits::of_stream(first.text, second.text);
    // `%f` hides as much of a small value as of a large one.
    constexpr int kDecimals = 6;
    if (is_fixed && std::ssize(after(first.text, ".")) == kDecimals &&
        after_last(first.text, "-").starts_with("0.0") && !contains(first.text, "e"))
      digits = Digits::decimals(kDecimals);
    const bool is_reversed = second.link != Link::unequal &&
                             (first.role == Role::expected || second.role == Role::actual);
    return is_reversed ? parse_pair(second.text, first.text, digits)
                       : parse_pair(first.text, second.text, digits);
  }

  bool is_stated_difference(const Pair& pair) const {
    return std::ranges::any_of(figures_, [&](const Figure& figure) {
      const auto size = figure.role == Role::error ? figure.size() : std::nullopt;
      return size && pair.gap() > 0 && is_about(*size, pair.gap(), pair.slack);
    });
  }

  PairClue tie_of(const Figure& first, const Figure& second, const Pair& pair) const {
    if (second.link == Link::unequal) return PairClue::words;
    if (second.link == Link::versus) {
      // "error: 2e-3 vs 1e-3" may be two values, or an error and its limit.
      if (second.role == Role::limit) return PairClue::none;
      return first.role == Role::error ? PairClue::guess : PairClue::words;
    }
    if (!is_a_value(first) || !is_a_value(second) || second.line > first.line + 1)
      return PairClue::none;
    const auto either_is = [&](Role role) { return first.role == role || second.role == role; };
    if (either_is(Role::actual) && either_is(Role::expected)) return PairClue::words;
    if (first.line != second.line) return PairClue::none;
    // "Sum() is 2.5, want 2.4", as Go's tests put it.
    if (is_one_of(second.label, {"want", "wanted", "but want", "but wanted"}))
      return PairClue::words;
    if (second.role == Role::actual && second.label.starts_with("but")) return PairClue::names;
    if (either_is(Role::expected) && first.role != second.role &&
        (first.is_setting || second.is_setting))
      return PairClue::names;
    return clue_in_names(first, second, pair);
  }

  PairClue clue_in_names(const Figure& first, const Figure& second, const Pair& pair) const {
    if (first.name.empty() || second.name.empty()) return PairClue::none;
    if (are_twins(first, second) || is_stated_difference(pair)) return PairClue::names;
    static const Pattern kFailing(R"((?i)fail|mismatch|differ|not (?:equal|close|match))");
    if (!is_float_literal(first.text) || !is_float_literal(second.text) ||
        !kFailing.occurs_in(text_))
      return PairClue::none;
    // Unrelated numbers are seldom both long and alike.
    constexpr int kLong = 5;
    constexpr double kAlike = 0.01;
    return significant_digits(first.text) >= kLong && relative_gap(pair, Scale::larger) < kAlike
               ? PairClue::names
               : PairClue::guess;
  }

  const std::vector<Figure>& figures_;
  std::string_view text_;
  bool prints_shortest_;
};

/// The list or the rows that the text opens with.
std::string_view operand_at(std::string_view text, bool on_a_new_line) {
  static const Pattern kOpening(R"(^(?:<[^\[]{0,120})?(?:[\w.]+\(?)?([\[{(]))");
  static const Pattern kRows(R"(^(?:[-+.\deE,| \t]*\d[-+.\deE,| \t]*(?:\n|$))+)");
  if (const Match open = kOpening.find(text)) return bracketed(text, offset_in(text, open[1]));
  return on_a_new_line ? kRows.find(text)[0] : std::string_view{};
}

std::string_view operand_labelled(const Pattern& label, std::string_view text,
                                  std::string_view taken) {
  for (const Match& match : label.find_all(text)) {
    const std::string_view rest = text.substr(offset_in(text, match[0]) + match[0].size());
    if (const std::string_view operand = operand_at(rest, contains(match[0], "\n"));
        !operand.empty() && operand.data() != taken.data())
      return operand;
  }
  return {};
}

}  // namespace

bool is_about(const Printed& figure, double value, double slack) {
  return std::abs(figure.value - value) <= figure.slack + slack + 0.01 * value;
}

StatedPairs stated_pairs(const std::vector<Figure>& figures, std::string_view text,
                         bool prints_shortest) {
  std::vector<PossiblePair> candidates = PairFinder(figures, text, prints_shortest).candidates();
  const PairClue best = candidates.empty()
                            ? PairClue::none
                            : std::ranges::min(candidates, {}, &PossiblePair::clue).clue;
  StatedPairs stated{.is_by_names = best == PairClue::names, .has_guess = best == PairClue::guess};
  std::erase_if(candidates, [&](const PossiblePair& one) {
    return one.clue != best || best >= PairClue::guess;
  });
  // In "x=0.5, expected=1.6487, y=1.6486" the likelier neighbour is the closer one.
  if (stated.is_by_names) {
    const auto distance = [](const PossiblePair& one) {
      return one.pair.is_finite() ? one.pair.gap() : 0;
    };
    std::ranges::stable_sort(candidates, {}, distance);
  }
  std::vector<const Figure*> taken;
  const auto is_taken = [&](const Figure* figure) { return has_item(taken, figure); };
  for (const PossiblePair& one : candidates) {
    if (is_taken(one.first) || is_taken(one.second)) continue;
    taken.insert(taken.end(), {one.first, one.second});
    stated.pairs.push_back(one.pair);
    stated.are_long_doubles = stated.are_long_doubles || shows_long_double(one.first->text);
  }
  for (const Figure& figure : figures) {
    if (!is_taken(&figure)) stated.other_figures.push_back(figure);
  }
  return stated;
}

std::pair<std::string_view, std::string_view> stated_operands(std::string_view text) {
  static const Pattern kActual(
      R"((?i)(?:\b|_)(?:got|have|actual|result|output|left|lhs|extra rows)[:= ]\s*|\) = )");
  static const Pattern kExpected(
      R"((?i)\b(?:expected|want|ref|reference|desired|right|rhs|missing rows)(?:[_ ](?:result|output|values?))?[:= ]\s*)");
  static const Pattern kUnequal(R"(([\[{(][^\n]*[\]})]) (?:!=|vs\.?) (?:\w+ ?)?([\[{(]))");
  const std::string_view expected = operand_labelled(kExpected, text, {});
  const std::string_view actual = operand_labelled(kActual, text, expected);
  const Match sides = actual.empty() || expected.empty() ? kUnequal.find(text) : Match{};
  if (!sides) return {actual, expected};
  return {sides[1], bracketed(text, offset_in(text, sides[2]))};
}

}  // namespace nearmiss
