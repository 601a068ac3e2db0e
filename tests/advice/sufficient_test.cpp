// Makes data, prints what a framework would print of it, and replays the advice on all of the data
// under the framework's rule, written out here a second time.

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysed.hpp"
#include "made_logs.hpp"
#include "numeric/dtype_names.hpp"

namespace nearmiss {
namespace {

/// One element, with arithmetic in its dtype.
struct Element {
  double actual;
  double expected;
  Dtype dtype;

  double in_type(double value) const { return round_to(value, dtype); }
  double exact_gap() const { return std::abs(actual - expected); }
  double gap() const { return in_type(exact_gap()); }
  double larger() const { return std::max(std::abs(actual), std::abs(expected)); }
  double times(double rtol, double scale) const {
    return in_type(in_type(rtol) * in_type(std::abs(scale)));
  }
  std::string rust(double value) const {
    return dtype == Dtype::f64 ? fmt::format("{:#}", value)
                               : fmt::format("{:#}", static_cast<float>(value));
  }
};

using Elements = std::vector<Element>;

struct Framework {
  const char* name;
  std::function<bool(const Element&, double atol, double rtol)> passes;
  /// The message for the mismatches; `all` has the elements that passed too.
  std::function<std::string(const Elements& bad, const Elements& all, double atol, double rtol)>
      print;
  bool is_scalar = false;
};

double largest(const Elements& elements, const std::function<double(const Element&)>& figure) {
  double most = 0;
  for (const Element& element : elements) most = std::max(most, figure(element));
  return most;
}

bool sum_rule(const Element& x, double atol, double rtol) {
  return x.gap() <= x.in_type(x.in_type(atol) + x.times(rtol, x.expected));
}

std::string numpy_figure(double value) {
  return value >= 1e-4 ? fmt::format("{:.8f}", value) : fmt::format("{:.8e}", value);
}

std::string numpy_body(const Elements& bad, const Elements& all, bool among_violations) {
  const Elements& covered = among_violations ? bad : all;
  const double relative = largest(covered, [](const Element& x) {
    return x.expected == 0 ? 0 : x.in_type(x.gap() / std::abs(x.expected));
  });
  return fmt::format(
      "Mismatched elements: {0} / {1}\nMax absolute difference{2}: {3}\nMax relative "
      "difference{2}: {4}",
      bad.size(), all.size(), among_violations ? " among violations" : "",
      numpy_figure(largest(covered, &Element::gap)),
      relative == 0 ? "inf" : numpy_figure(relative));
}

Framework numpy(const char* name, bool among_violations) {
  return {name, sum_rule, [=](const Elements& bad, const Elements& all, double atol, double rtol) {
            return fmt::format("Not equal to tolerance rtol={:g}, atol={:g}\n{}", rtol, atol,
                               numpy_body(bad, all, among_violations));
          }};
}

Framework burn(const char* name, const std::function<double(const Element&)>& scale) {
  return {name,
          [=](const Element& x, double atol, double rtol) {
            return x.gap() == 0 || x.gap() < std::max(x.in_type(atol), x.times(rtol, scale(x)));
          },
          [=](const Elements& bad, const Elements&, double atol, double rtol) {
            std::string text = "Tensors are not approx eq:\n";
            for (size_t i = 0; i < std::min<size_t>(bad.size(), 5); ++i) {
              const Element& x = bad[i];
              text += fmt::format(
                  "  => Position {}: {} != {}\n  diff (rel = {:+.2e}, abs = {:+.2e}), tol (rel = "
                  "{:+.2e}, abs = {:+.2e})\n",
                  i, x.rust(x.actual), x.rust(x.expected), x.gap() / std::abs(scale(x)), x.gap(),
                  x.in_type(rtol), x.in_type(atol));
            }
            return bad.size() < 5 ? text : text + fmt::format("{} more errors...", bad.size() - 5);
          }};
}

std::vector<Framework> frameworks() {
  return {
      numpy("numpy 1", false),
      numpy("numpy 2", true),
      burn("burn, by the sum", [](const Element& x) { return x.actual + x.expected; }),
      burn("burn, by the larger", &Element::larger),
      {"torch", sum_rule,
       [](const Elements& bad, const Elements& all, double atol, double rtol) {
         return fmt::format(
             "Tensor-likes are not close!\nMismatched elements: {} / {}\nGreatest absolute "
             "difference: {:#} at index (0,) (up to {} allowed)\n"
             "Greatest relative difference: {:#} at index (1,) (up to {} allowed)",
             bad.size(), all.size(), largest(bad, &Element::gap), atol,
             largest(bad,
                     [](const Element& x) { return x.in_type(x.gap() / std::abs(x.expected)); }),
             rtol);
       }},
      {"decimal", [](const Element& x, double atol, double) { return x.gap() < x.in_type(atol); },
       [](const Elements& bad, const Elements& all, double atol, double) {
         return fmt::format("Arrays are not almost equal to {:.0f} decimals\n{}",
                            std::ceil(-std::log10(atol)) + 1, numpy_body(bad, all, true));
       }},
      {"xla",
       [](const Element& x, double atol, double rtol) {
         return x.exact_gap() <= atol || x.exact_gap() <= rtol * std::abs(x.expected);
       },
       [](Elements bad, const Elements& all, double atol, double rtol) {
         const auto relative = [](const Element& x) {
           return x.exact_gap() / std::abs(x.expected);
         };
         std::ranges::sort(bad, std::greater{}, relative);
         std::string text = fmt::format(
             "Mismatch count {} (1%) in shape {}[{}] ({} elements), abs bound {}, rel bound {}\n",
             bad.size(), name_of(bad[0].dtype), all.size(), all.size(), atol, rtol);
         bad.resize(std::min<size_t>(bad.size(), 5), bad[0]);
         const int digits = std::array{17, 9, 5, 4}.at(static_cast<size_t>(bad[0].dtype));
         for (const Element& x : bad) {
           text += fmt::format(
               "  actual {:.{}g}, expected {:.{}g}, index {{0}}, rel error {:.3g}, abs error "
               "{:.3g}\n",
               x.actual, digits, x.expected, digits, relative(x), x.exact_gap());
         }
         return text;
       }},
      {"EXPECT_NEAR", [](const Element& x, double atol, double) { return x.exact_gap() <= atol; },
       [](const Elements& bad, const Elements&, double atol, double) {
         return fmt::format(
             "The difference between a and b is {:.17g}, which exceeds {}, where\na evaluates to "
             "{:.17g},\nb evaluates to {:.17g}, and\n{} evaluates to {:.17g}.",
             bad[0].exact_gap(), atol, bad[0].actual, bad[0].expected, atol, atol);
       },
       true},
      {"approx crate",
       [](const Element& x, double atol, double rtol) {
         return x.gap() <= x.in_type(atol) || x.gap() <= x.times(rtol, x.larger());
       },
       [](const Elements& bad, const Elements&, double atol, double rtol) {
         return fmt::format(
             "assert_relative_eq!(a, b, epsilon = {}, max_relative = {})\n    left  = {}\n    "
             "right = {}",
             atol, rtol, bad[0].rust(bad[0].actual), bad[0].rust(bad[0].expected));
       },
       true},
      {"pytest.approx",
       [](const Element& x, double atol, double rtol) {
         return x.exact_gap() <= std::max(atol, rtol * std::abs(x.expected));
       },
       [](const Elements& bad, const Elements&, double atol, double rtol) {
         return fmt::format("assert {:#} == {:#} ± {:.1e}", bad[0].actual, bad[0].expected,
                            std::max(atol, rtol * std::abs(bad[0].expected)));
       },
       true},
      {"places", [](const Element& x, double atol, double) { return x.exact_gap() < atol; },
       [](const Elements& bad, const Elements&, double atol, double) {
         return fmt::format("AssertionError: {:#} != {:#} within {:.0f} places", bad[0].actual,
                            bad[0].expected, std::ceil(-std::log10(atol)));
       },
       true},
      {"Catch2",
       [](const Element& x, double atol, double rtol) {
         return x.exact_gap() <= std::max(atol, rtol * std::abs(x.expected));
       },
       [](const Elements& bad, const Elements&, double atol, double rtol) {
         return fmt::format(
             "CHECK( a == Approx(b).epsilon({}).margin({}) )\nwith expansion:\n  {:.10f} == "
             "Approx( {:.10f} )",
             rtol, atol, bad[0].actual, bad[0].expected);
       },
       true},
      {"doctest",
       [](const Element& x, double, double rtol) {
         return x.exact_gap() < rtol * (1 + x.larger());
       },
       [](const Elements& bad, const Elements&, double, double rtol) {
         return fmt::format(
             "CHECK( a == Approx(b).epsilon({}) ) is NOT correct!\n  values: CHECK( {:g} == "
             "Approx( {:g} ) )",
             rtol, bad[0].actual, bad[0].expected);
       },
       true}};
}

/// Values over a few decades, a few ULPs off, with some at or near zero.
Elements make_data(Dtype dtype, int count) {
  const int exponent = between(-12, 6);
  Elements elements;
  for (int i = 0; i < count; ++i) {
    const double drawn = between(0, 15) == 0
                             ? 0
                             : std::ldexp(between(-99999, 99999) / 1e5, exponent - between(0, 5));
    const double expected = round_to(drawn, dtype);
    const double step =
        ulp(between(0, 7) == 0 || expected == 0 ? std::ldexp(1.0, exponent - 3) : expected, dtype);
    elements.push_back({round_to(expected + between(-4, 4) * step, dtype), expected, dtype});
  }
  return elements;
}

TEST(Sufficient, AdviceFromThePrintedMessagePassesOnTheHiddenData) {
  for (const Framework& framework : frameworks()) {
    for (const Dtype dtype : {Dtype::f64, Dtype::f32, Dtype::f16, Dtype::bf16}) {
      int replayed = 0;
      const std::string title = fmt::format("{} in {}", framework.name, name_of(dtype));
      const bool holds = rc::check(title, [&] {
        const Elements all = make_data(dtype, framework.is_scalar ? 1 : between(1, 12));
        const double rtol = round_up_tidy(epsilon(dtype) / 8);
        const double atol = round_up_tidy(epsilon(dtype) * std::ldexp(1.0, between(-24, -10)));
        Elements bad = all;
        std::erase_if(bad, [&](const Element& x) {
          return x.exact_gap() == 0 || framework.passes(x, atol, rtol);
        });
        if (bad.empty()) return;
        const std::string log = pytest_failure(fmt::format("test_sum[{}]", python_name(dtype)),
                                               framework.print(bad, all, atol, rtol));
        RC_LOG() << log;
        const Report report = analysed(log);
        const Suggestion* advice = report.findings.at(0).suggestion();
        if (advice == nullptr || advice->guarantee != Guarantee::sufficient) return;
        ++replayed;
        RC_LOG() << advice->change;
        for (const Element& x : all) {
          RC_ASSERT(framework.passes(x, advice->tolerance.atol.value_or(0),
                                     advice->tolerance.rtol.value_or(0)));
        }
      });
      EXPECT_TRUE(holds) << title;
      EXPECT_GT(replayed, 20) << title;
    }
  }
}

}  // namespace
}  // namespace nearmiss
