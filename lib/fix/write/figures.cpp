#include "fix/write/figures.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "fix/choose/small_values.hpp"
#include "fix/write/local_names.hpp"
#include "numeric/printed.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

/// Products of printed figures are off in their last digits.
constexpr double kLeeway = 1 + 1e-5;

/// A literal that keeps the notation and the suffix of another.
std::string literal_like(std::string_view old, double value, Language language) {
  const size_t suffix = std::min(old.find_first_of("fFlL"), old.size());
  const std::string_view digits =
      old.substr(0, suffix - (old.substr(0, suffix).ends_with('_') ? 1 : 0));
  std::string text = format_literal(value);
  const bool is_plain = digits.find_first_of("eE") == kNotFound && parse_number(digits) > 0;
  constexpr double kLeastPlain = 1e-4;
  constexpr double kMostPlain = 1e6;
  if (is_plain && value >= kLeastPlain && value < kMostPlain) {
    text = fmt::format("{}", value);
    if (!contains(text, ".") && (contains(digits, ".") || language == Language::rust)) text += ".0";
  }
  if (contains(digits, "e-0") && after(text, "e-").size() == 1) text.insert(text.size() - 1, "0");
  if (value == 0 && language == Language::python) text = "0";
  return text.append(old.substr(digits.size()));
}

/// The literal among the factors of a product.
Span literal_factor(const Span& expression) {
  if (source::as_number(expression)) return expression;
  const std::optional<source::Binary> product = source::as_arithmetic(expression);
  if (!product || !is_one_of(product->sign.text(), {"*", "/"})) return {};
  if (const Span left = literal_factor(product->left)) return left;
  return product->sign.text() == "*" && source::as_number(product->right) ? product->right : Span{};
}

bool needs_brackets(const Span& expression) {
  const std::optional<source::Binary> binary = source::as_arithmetic(expression);
  return binary ? is_one_of(binary->sign.text(), {"+", "-"})
                : expression.find({"if", "?", "or", "and", "<", ">"}) != kNotFound;
}

std::string with_part_replaced(const Span& whole, const Span& part, std::string_view text) {
  return std::string(whole.text())
      .replace(part.offset() - whole.offset(), part.text().size(), text);
}

/// Moves only the cases whose own figure is on the wrong side of the bound.
OrDeclined<NewFigure> bounded(const Span& old, double bound, double factor) {
  const std::string_view function = factor < 1 ? "min" : "max";
  if (old.language() == Language::python && is_shadowed(old, function))
    return Declined{DeclineReason::missing_name, fmt::format("Python's own {}", function)};
  const std::string_view form = old.language() == Language::python ? "{0}({1}, {2})"
                                : old.language() == Language::cpp  ? "std::{0}<double>({1}, {2})"
                                                                   : "({1}).{0}({2})";
  return NewFigure{fmt::format(fmt::runtime(form), function, old.text(), format_literal(bound)),
                   factor};
}

NewFigure scaled(const Span& old, double least, double most, const TracedRequest& traced) {
  const Span literal = literal_factor(old);
  if (const double value = source::as_number(literal).value_or(0); value > 0) {
    double figure = simplest_between(value * least, value * most);
    if (literal != old && is_all_digits(literal.text())) figure = std::ceil(figure);
    return {with_part_replaced(old, literal, literal_like(literal.text(), figure, old.language())),
            figure / value};
  }
  // A whole factor leaves the expression its type.
  const double simplest = simplest_between(least, most);
  const double factor = most < 1 ? simplest : std::ceil(simplest);
  const Span& end = traced.way.trail.end;
  const bool is_a_bare_macro =
      end && source::statement_of(end)[0].starts_with('#') && needs_brackets(end) && !end.group();
  return {
      fmt::format(fmt::runtime(needs_brackets(old) || is_a_bare_macro ? "{} * ({})" : "{} * {}"),
                  literal_like("1", factor, old.language()), old.text()),
      factor};
}

OrDeclined<NewFigure> with_other_digits(const Span& old, const TracedRequest& traced,
                                        double least) {
  const double steps = std::ceil(std::log10(least / kLeeway));
  const double fewer = traced.tightens() ? steps : std::max(1.0, steps);
  if (fewer == 0) return Declined{DeclineReason::needed_by_others};
  const double factor = std::pow(10.0, fewer);
  const std::optional<double> count =
      old ? source::as_number(old) : part_of(traced.comparison().tolerance, KnobKind::digits);
  if (count) {
    if (*count < fewer) return Declined{DeclineReason::too_coarse};
    return NewFigure{fmt::format("{}", *count - fewer), factor};
  }
  if (!old) return Declined{DeclineReason::tolerance_not_found};
  const std::optional<source::Binary> sum = source::as_arithmetic(old);
  if (const auto taken = sum && sum->sign.text() == "-" && fewer > 0 ? source::as_number(sum->right)
                                                                     : std::nullopt)
    return NewFigure{with_part_replaced(old, sum->right, fmt::format("{}", *taken + fewer)),
                     factor};
  return NewFigure{
      fmt::format(fmt::runtime(!sum && needs_brackets(old) ? "({}) {} {}" : "{} {} {}"), old.text(),
                  fewer > 0 ? '-' : '+', std::abs(fewer)),
      factor};
}

/// The expression that holds today: the step's own, or the default of one that is left out.
Span expression_in_force(const EditCandidate& candidate) {
  const Span& end = candidate.traced->way.trail.end;
  if (end.text() == "None") return {};
  if (candidate.step().omitted.empty()) return candidate.step().value;
  return source::as_number(end) ? end : Span{};
}

/// C++ may choose an overload by the literal's type. Each of a framework's has a default of its
/// own, which shows the one that the call has now.
bool needs_a_float(const EditCandidate& candidate) {
  const TracedRequest& traced = *candidate.traced;
  if (candidate.step().value.language() != Language::cpp || candidate.step().omitted != "$value")
    return false;
  return candidate.index == 0 && traced.current > 0 ? traced.current >= epsilon(Dtype::f32)
                                                    : traced.dtype() == Dtype::f32;
}

/// Any factor from `least` to `most` will do. `target` is the new value, and `addend` what to add
/// near zero.
struct Growth {
  double least;
  double most;
  double target;
  double addend;
};

Growth growth_for(const EditCandidates& candidates) {
  // A request to loosen lowers nothing.
  double least = candidates.front().traced->tightens() ? 0 : 1;
  double most = least;
  double target = 0;
  double addend = 0;
  for (const auto& [each, index] : candidates) {
    const double ratio = each->target == each->current ? 1 : each->target / each->current;
    least = std::max(least, ratio / each->wanted->room);
    most = std::max(most, ratio);
    const double tidied =
        each->target > 0 ? simplest_between(each->target / each->wanted->room, each->target) : 0;
    target = std::max(target,
                      each->is_companion || each->knob == KnobKind::ulps ? each->target : tidied);
    if (!each->is_verified) addend = std::max(addend, each->wanted->addend.value_or(0));
  }
  return {least, most, target, addend};
}

/// `**{**SHARED, "rtol": 2e-6}`, since a keyword beside the table would be given twice.
NewFigure overriding_entry(const source::Step& step, double target, double factor) {
  const std::string_view form =
      needs_brackets(step.value) ? R"({{**({}), "{}": {}}})" : R"({{**{}, "{}": {}}})";
  return NewFigure{fmt::format(fmt::runtime(form), step.value.text(), step.unpacked_key,
                               literal_like("", target, Language::python)),
                   factor};
}

/// Whether a case that asks for nothing has a smaller figure than all that do, as far as the source
/// shows. A bound would raise that by any amount.
bool has_a_tighter_case(Project& project, const EditCandidates& candidates) {
  const TracedRequest& first = *candidates.front().traced;
  double least = HUGE_VAL;
  for (const EditCandidate& it : candidates)
    least = std::min(least, (1 - kLoggedSlack) * it.traced->current);
  return std::ranges::any_of(
      ways_for(project, first, first.variant), [&](const source::EvaluatedTrail& way) {
        return has_item(way.trail.steps, candidates.front().step().value, &source::Step::value) &&
               !way.figures.empty() &&
               std::ranges::all_of(way.figures, [&](double figure) { return figure < least; });
      });
}

/// For an expression that comes to other figures in other cases.
OrDeclined<NewFigure> for_differing_cases(Project& project, const EditCandidates& candidates,
                                          const Span& old, const Growth& growth) {
  const TracedRequest& traced = *candidates.front().traced;
  // Rust calls no method on a variable whose type is still to be inferred.
  const bool takes_a_bound = old.language() != Language::rust || old.size() > 1;
  // A factor also moves the cases that have gone far enough already.
  if (takes_a_bound && (traced.tightens() || !has_a_tighter_case(project, candidates)))
    return bounded(old, growth.target, growth.most);
  if (traced.tightens() || growth.most > kLargestTrustedFactor)
    return Declined{DeclineReason::other_rows};
  return scaled(old, growth.least, growth.most, traced);
}

}  // namespace

double simplest_between(double least, double most) {
  if (const double tidy = round_up_tidy(most / kLeeway); tidy <= most * kLeeway) return tidy;
  double figure = round_up_tidy(least / kLeeway);
  const double unit = std::floor(std::log10(least));
  for (int digits = 0; digits < 3 && figure > most * kLeeway; ++digits) {
    const double count = std::ceil(least / kLeeway / std::pow(10.0, unit - digits));
    figure = parse_number(fmt::format("{}e{}", count, unit - digits)).value_or(most);
  }
  return figure;
}

OrDeclined<NewFigure> figure_for(Project& project, const Branch& branch) {
  EditCandidates candidates = branch.candidates;
  candidates.insert(candidates.end(), branch.siblings.begin(), branch.siblings.end());
  const EditCandidate& first = candidates.front();
  const TracedRequest& traced = *first.traced;
  const Span old = expression_in_force(first);
  const Language language = first.step().value.language();
  const Growth growth = growth_for(candidates);
  const auto [least, most, target, addend] = growth;
  if (!first.step().unpacked_key.empty()) return overriding_entry(first.step(), target, most);
  if (old && takes_a_relative_bound(branch.candidates))
    return NewFigure{
        fmt::format("std::fmax({}, {})", old.text(), *relative_bound(branch.candidates)), most,
        true};
  if (traced.knob == KnobKind::digits || first.step().is_in_digits) {
    if (!std::isfinite(least)) return Declined{DeclineReason::tolerance_not_found};
    return with_other_digits(old, traced, least);
  }
  if (traced.knob == KnobKind::ulps && (!old || source::as_number(old)))
    return NewFigure{fmt::format("{}", target), most};
  if (addend > 0 && old)
    return NewFigure{
        fmt::format(fmt::runtime(source::as_conditional(old) ? "({}) + {}" : "{} + {}"), old.text(),
                    format_literal(addend)),
        most};
  const bool is_given_anew =
      !old || !std::isfinite(most) || (traced.way.is_direct && !first.step().omitted.empty());
  if (!is_given_anew && (literal_factor(old) || !traced.way.is_direct))
    return scaled(old, least, most, traced);
  if (!is_given_anew) {
    if (traced.differs_by_case) return for_differing_cases(project, candidates, old, growth);
    // Past this factor, a literal reads better than `5000 * TOL`.
    constexpr double kLargestFactor = 1000;
    if (std::max(most, 1 / most) <= kLargestFactor || !traced.is_verified)
      return scaled(old, least, most, traced);
  }
  if (!traced.way.is_direct) return Declined{DeclineReason::tolerance_not_found};
  return NewFigure{literal_like(source::as_number(old) == 0 ? old.text()
                                : needs_a_float(first)      ? "0f"
                                                            : "",
                                target, language),
                   most};
}

std::string unchanged_figure(const EditCandidate& candidate) {
  const TracedRequest& traced = *candidate.traced;
  if (candidate.step().omitted.empty()) return std::string(candidate.step().value.text());
  const Span& end = traced.way.trail.end;
  if (end) return source::as_number(end) || end.text() == "None" ? std::string(end.text()) : "";
  // The framework's own default. Where a helper with the same name has another, that is None.
  if (traced.knob == KnobKind::digits)
    return fmt::format("{}", traced.comparison().tolerance.digits.value_or(0));
  const std::vector<double>& defaults =
      (traced.knob == KnobKind::rtol ? traced.from->rtol : traced.from->atol).defaults;
  const bool is_called_directly = has_item(traced.from->calls, traced.site.call->name.text());
  const bool has_other_default = !defaults.empty() && !has_item(defaults, traced.current);
  if (is_called_directly && (traced.from->edits.takes_none || has_other_default)) return "None";
  return literal_like(needs_a_float(candidate) ? "0f" : "", traced.current,
                      candidate.step().value.language());
}

}  // namespace nearmiss::fix
