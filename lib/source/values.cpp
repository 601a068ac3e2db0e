#include "source/values.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/dtype.hpp"
#include "source/tolerance_names.hpp"
#include "source/type_names.hpp"

namespace nearmiss::source {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

template <class Operation>
Figures combined(const Figures& left, const Figures& right, Operation operation) {
  constexpr size_t kMostFigures = 256;
  if (left.size() * right.size() > kMostFigures) return {kUnknown};
  Figures all;
  for (const double a : left) {
    for (const double b : right) all.push_back(std::isnan(a + b) ? kUnknown : operation(a, b));
  }
  return all;
}

double apply_sign(std::string_view sign, double a, double b) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  return sign == "/" ? a / b : std::pow(a, b);
}

/// `np.finfo(x).eps`, `std::numeric_limits<T>::epsilon()`, `DBL_EPSILON`, `f64::EPSILON`.
Figures as_epsilon(const Span& span) {
  const std::optional<Call> call = as_call(span);
  const Span path = call && call->operands.empty() ? call->callee : span;
  const std::string_view name = last_name(path).text();
  if (name == "FLT_EPSILON") return {epsilon(Dtype::f32)};
  if (name == "DBL_EPSILON") return {epsilon(Dtype::f64)};
  if (!is_one_of(name, {"eps", "epsilon", "EPSILON"}) ||
      !path.mentions({"finfo", "float_info", "numeric_limits", "NumTraits", "f32", "f64"}))
    return {};
  const std::set<std::string> named = types_in(path);
  Figures all;
  for (const Dtype dtype : {Dtype::f64, Dtype::f32, Dtype::f16, Dtype::bf16, Dtype::f80}) {
    if (named.contains(std::string(name_of(dtype)))) return {epsilon(dtype)};
    all.push_back(epsilon(dtype));
  }
  return all;
}

class Evaluator {
 public:
  Evaluator(NameResolver& names, const TracedCase& which) : names_(names), case_(which) {}

  Figures of(const LevelPtr& level, const Span& expression) {
    Figures all;
    for (const Trail& trail : follow(names_, case_, {.level = level}, expression)) {
      const Figures more = of_end(trail.level, trail.end);
      all.insert(all.end(), more.begin(), more.end());
    }
    return all.empty() ? Figures{kUnknown} : all;
  }

  Figures of_end(const LevelPtr& level, const Span& end) {
    constexpr size_t kMostTerms = 100;
    if (const auto number = as_number(end)) return {*number};
    if (!end || ++terms_ > kMostTerms) return {kUnknown};
    if (const auto binary = as_arithmetic(end)) {
      return combined(of(level, binary->left), of(level, binary->right),
                      [&](double a, double b) { return apply_sign(binary->sign.text(), a, b); });
    }
    if (end[0] == "-") return combined({-1}, of(level, end.from(1)), std::multiplies{});
    if (Figures epsilons = as_epsilon(end); !epsilons.empty()) return epsilons;
    const std::optional<Call> call = as_call(end);
    return call ? of_call(level, *call) : Figures{kUnknown};
  }

  void derive(EvaluatedTrail outer, const Figures& scale, std::vector<EvaluatedTrail>& found) {
    const Trail& trail = outer.trail;
    const std::optional<Binary> product = as_arithmetic(trail.end);
    if (product && !trail.is_in_digits && trail.level->caller && !trail.is_left_out()) {
      const std::string_view sign = product->sign.text();
      if (sign == "*" &&
          descend(outer, product->right, scaled(scale, product->left, trail, sign), found))
        return;
      if ((sign == "*" || sign == "/") &&
          descend(outer, product->left, scaled(scale, product->right, trail, sign), found))
        return;
      const Span exponent = unwrapped(product->right);
      if (sign == "**" && as_number(product->left) == 10 && exponent[0] == "-") {
        EvaluatedTrail in_digits = outer;
        in_digits.trail.is_in_digits = true;
        if (descend(in_digits, exponent.from(1), scale, found)) return;
      }
    }
    const bool is_power = trail.is_in_digits && !outer.is_direct;
    outer.figures = combined(scale, of_end(trail.level, trail.end), [&](double a, double b) {
      return a * (is_power ? std::pow(10.0, -b) : b);
    });
    found.push_back(std::move(outer));
  }

 private:
  Figures of_call(const LevelPtr& level, const Call& call) {
    const std::string_view name = call.name.text();
    if (call.operands.empty() || call.operands.size() > 2) return {kUnknown};
    const Figures first = of(level, call.operands.front().value);
    if (call.operands.size() == 1) {
      if (name == "sqrt")
        return combined(first, {0.5}, [](double a, double b) { return std::pow(a, b); });
      return name == "spacing" && first == Figures{1} ? Figures{epsilon(Dtype::f64)}
                                                      : Figures{kUnknown};
    }
    return combined(first, of(level, call.operands.back().value), [&](double a, double b) {
      if (name == "pow") return std::pow(a, b);
      if (name == "min") return std::min(a, b);
      return name == "max" ? std::max(a, b) : kUnknown;
    });
  }

  Figures scaled(const Figures& scale, const Span& factor, const Trail& trail,
                 std::string_view sign) {
    return combined(scale, of(trail.level, factor),
                    [&](double a, double b) { return apply_sign(sign, a, b); });
  }

  /// Goes on into a factor, if the helper's caller gives it.
  bool descend(const EvaluatedTrail& outer, const Span& factor, const Figures& scale,
               std::vector<EvaluatedTrail>& found) {
    constexpr size_t kMostFactors = 32;
    if (++factors_ > kMostFactors || as_number(factor)) return false;
    std::vector<EvaluatedTrail> inner;
    for (Trail& trail : follow(names_, case_, outer.trail, factor))
      derive({std::move(trail), {}, false}, scale, inner);
    const auto names_a_tolerance = [&](const EvaluatedTrail& it) {
      if (it.trail.level == outer.trail.level) return false;
      // A size or a condition number may be a factor too, and is not the test's to change.
      return it.trail.is_in_digits || std::ranges::any_of(it.trail.steps, [&](const Step& step) {
               return step.binding != nullptr && step.binding->how == BindingKind::parameter &&
                      sounds_like_a_tolerance(step.binding->name.text());
             });
    };
    if (std::ranges::none_of(inner, names_a_tolerance)) return false;
    std::ranges::move(inner, std::back_inserter(found));
    return true;
  }

  NameResolver& names_;
  const TracedCase& case_;
  size_t terms_ = 0;
  size_t factors_ = 0;
};

}  // namespace

Figures figures_of(NameResolver& names, const TracedCase& which, const LevelPtr& level,
                   const Span& expression) {
  return Evaluator(names, which).of(level, expression);
}

std::vector<EvaluatedTrail> derive(NameResolver& names, const TracedCase& which,
                                   std::vector<Trail> trails) {
  std::vector<EvaluatedTrail> found;
  for (Trail& trail : trails) Evaluator(names, which).derive({std::move(trail)}, {1}, found);
  return found;
}

}  // namespace nearmiss::source
