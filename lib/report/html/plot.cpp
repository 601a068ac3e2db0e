#include "report/html/plot.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "report/html/markup.hpp"
#include "report/wording.hpp"
#include "summary/causes.hpp"
#include "verdict/limits.hpp"

namespace nearmiss::html {
namespace {

// The frame, in the units of the view box. Right of `kEnd` stand the tests with no tolerance.
constexpr double kLeft = 60;
constexpr double kEnd = 366;
constexpr double kRight = 420;
constexpr double kTop = 10;
constexpr double kBottom = 270;

// Past this many, the Tab key skips the points; the list below leads to the same tests.
constexpr size_t kMostStops = 40;

struct Point {
  const Finding* finding;
  double over;  ///< Infinite if the comparison is exact, or the log gives no tolerance.
  double epsilons;
};

std::string power_label(int exponent) {
  if (exponent >= 0 && exponent <= 3) return fmt::format("{:.0f}", std::pow(10.0, exponent));
  return exponent == -1 ? "0.1" : fmt::format("1e{}", exponent);
}

class Panel {
 public:
  Panel(const Report& report, Dtype dtype, std::vector<Point> points)
      : report_(report),
        dtype_(dtype),
        points_(std::move(points)),
        highest_(static_cast<int>(std::ceil(-std::log10(epsilon(dtype)))) + 1) {
    constexpr int kMostDecades = 16;
    for (const Point& point : points_) {
      if (std::isfinite(point.over))
        widest_ = std::clamp(static_cast<int>(std::ceil(std::log10(std::max(point.over, 1.0)))),
                             widest_, kMostDecades);
    }
  }

  std::string render() const {
    return fmt::format(
        R"(<figure><figcaption><b>{0}</b> {1}</figcaption><svg viewBox="0 0 430 316" role="group" )"
        R"(aria-label="Errors in {0}">{2}{3}{4}</svg></figure>)",
        name_of(dtype_), counted(points_.size(), "test function"), regions(), axes(), marks());
  }

 private:
  double x_of(double over) const {
    constexpr double kInset = 8;
    if (!std::isfinite(over)) return (kEnd + kRight) / 2;
    const double share = std::clamp(std::log10(std::max(over, 1.0)) / widest_, 0.0, 1.0);
    return kLeft + kInset + share * (kEnd - kLeft - 2 * kInset);
  }

  double y_of(double epsilons) const {
    constexpr double kInset = 6;
    const double share = std::clamp((std::log10(epsilons) + 1) / (highest_ + 1), 0.0, 1.0);
    return kBottom - kInset - share * (kBottom - kTop - 2 * kInset);
  }

  std::string regions() const {
    const double limit = budget(dtype_);
    const auto at = [&](double share) { return y_of(share / epsilon(dtype_)); };
    const double far = std::max(at(kFarBudgets * wide_budget(dtype_)), at(gross_error(limit)));
    return fmt::format(
        R"(<path class="region rounding" d="M{0} {1}V{4:.1f}H{2}V{1}Z"/>)"
        R"(<path class="region suspect" d="M{0} {3}V{5:.1f}H{6:.1f}V{7:.1f}H{2}V{3}Z"/>)"
        R"(<text class="name" x="{8}" y="{9}">rounding</text>)"
        R"(<text class="name" x="{8}" y="{10}">bug</text>)",
        kLeft, kBottom, kRight, kTop, at(limit), at(gross_error(limit)), x_of(kFarOver), far,
        kEnd - 6, kBottom - 7, kTop + 15);
  }

  std::string axes() const {
    constexpr int kMostTicks = 6;
    std::string svg = fmt::format(
        R"(<path class="frame" d="M{0} {1}V{2}H{3}"/><path class="parting" d="M{4} {1}V{2}"/>)",
        kLeft, kTop, kBottom, kRight, kEnd);
    for (int power = 0; power <= widest_; power += (widest_ + kMostTicks - 1) / kMostTicks) {
      svg += fmt::format(
          R"(<path class="frame" d="M{0:.1f} {1}v4"/><text x="{0:.1f}" y="{2}">{3}</text>)",
          x_of(std::pow(10.0, power)), kBottom, kBottom + 18, power_label(power));
    }
    for (int power = 0; power <= highest_; power += (highest_ + kMostTicks - 1) / kMostTicks) {
      const double y = y_of(std::pow(10.0, power));
      svg += fmt::format(
          R"(<path class="frame" d="M{0} {1:.1f}h-4"/><text class="side" x="{2}" y="{3:.1f}">{4}</text>)",
          kLeft, y, kLeft - 7, y + 4, power_label(power));
    }
    return svg +
           fmt::format(
               R"svg(<text x="{0}" y="{1}">exact</text><text x="{2}" y="{3}">times over its tolerance</text>)svg"
               R"svg(<text transform="translate(12 {4}) rotate(-90)">error in epsilons</text>)svg",
               x_of(HUGE_VAL) + 4, kBottom + 18, (kLeft + kRight) / 2, kBottom + 40,
               (kTop + kBottom) / 2);
  }

  std::string marks() const {
    // A triangle, a diamond and a circle, for the first three verdicts.
    constexpr auto kShapes = std::to_array<std::string_view>(
        {"m0-8 7.5 13h-15z", "m0-6 6 6-6 6-6-6z", "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"});
    constexpr double kCell = 3;
    std::set<std::tuple<long, long, Verdict>> taken;
    std::string svg;
    for (const auto& [finding, over, epsilons] : points_) {
      const Verdict verdict = finding->judgement().verdict;
      if (!taken
               .emplace(std::lround(x_of(over) / kCell), std::lround(y_of(epsilons) / kCell),
                        verdict)
               .second)
        continue;
      svg += fmt::format(
          R"(<a class="point {}" href="#{}"{}><title>{}: {}, {}</title><path d="M{:.1f} {:.1f}{}"/></a>)",
          name_of(verdict), anchor_of(*finding, report_),
          points_.size() > kMostStops ? R"( tabindex="-1")" : "", text(name_of_test(*finding)),
          lower(word_for(verdict)), describe_error(*finding), x_of(over), y_of(epsilons),
          kShapes.at(static_cast<size_t>(verdict)));
    }
    return svg;
  }

  const Report& report_;
  Dtype dtype_;
  std::vector<Point> points_;
  int highest_;  ///< The decades of each axis.
  int widest_ = 4;
};

}  // namespace

std::string plot_of(const Report& report) {
  std::map<Dtype, std::map<uint64_t, Point>> worst;
  std::set<uint64_t> without_size;
  for (const Finding& finding : report.findings) {
    // Such a case has its verdict from another, which is the one to show.
    if (finding.judgement().is_taken_over() || finding.is_repeat) continue;
    const std::optional<double> share = share_of_error(finding);

    if (!share && !finding.assessments.empty()) without_size.insert(finding.facts.function);
    if (!share) continue;
    const Measurement& measured = finding.assessments.front().facts.measured;
    const Dtype dtype = real_part(measured.precision.dtype);
    const Point point{&finding, measured.over.value_or(HUGE_VAL), *share / epsilon(dtype)};
    Point& known = worst[dtype].try_emplace(finding.facts.function, point).first->second;
    if (point.epsilons > known.epsilons) known = point;
  }
  std::string panels;
  for (const auto& [dtype, by_function] : worst) {
    std::vector<Point> points;
    for (const auto& [function, point] : by_function) {
      points.push_back(point);
      without_size.erase(function);
    }
    // The gravest are the first stops of the Tab key, or in a crowd are drawn last and so on top.
    std::ranges::sort(points, {}, [](const Point& it) {
      return std::pair(it.finding->judgement().verdict, it.finding);
    });
    if (points.size() > kMostStops) std::ranges::reverse(points);
    panels += Panel(report, dtype, std::move(points)).render();
  }
  if (panels.empty()) return {};
  return fmt::format(
      R"(<section><h2>How large the errors are</h2><p class="legend">{}{}{}</p><div class="panels">{}</div>)"
      R"(<p class="note">Each mark is a test function's worst case, and leads to it; marks that would coincide are drawn once. An error is rounding )"
      R"(if the precision explains it, or if it only just misses its tolerance. Signs of a bug and other )"
      R"(tests can outweigh the regions. “Exact” also holds those whose tolerance the log does not give.{}</p></section>)",
      badge(Verdict::suspect), badge(Verdict::unclear), badge(Verdict::rounding), panels,
      without_size.empty() ? ""
                           : fmt::format(" Not shown: {} whose error has no size, such as a NaN.",
                                         counted(without_size.size(), "function")));
}

}  // namespace nearmiss::html
