#include "facts/loosened.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "evidence/recorded_tests.hpp"
#include "facts/counterparts.hpp"
#include "facts/margins.hpp"
#include "facts/measure.hpp"
#include "facts/movement.hpp"
#include "facts/same_data.hpp"

namespace nearmiss {
namespace {

using SourceLine = std::pair<std::string_view, uint64_t>;

SourceLine line_of(const RecordedAssertion& assertion) {
  return {assertion.frames.front().file, assertion.frames.front().line};
}

/// One round of one assertion, now and in the baseline.
struct MarginPair {
  const Run* run;
  RecordedMargin before;
  RecordedMargin now;

  const Tolerance& old_tolerance() const { return tolerance_of(*before.assertion, *before.margin); }
  const Tolerance& new_tolerance() const { return tolerance_of(*now.assertion, *now.margin); }
  double old_allowance() const {
    return allowed_by(old_tolerance(), *before.assertion, *now.margin);
  }
  double new_allowance() const { return allowed_by(new_tolerance(), *now.assertion, *now.margin); }
  /// Infinite from 0, and 1 where both are 0.
  double growth_of(std::optional<double> Tolerance::* knob) const {
    const double figure = (new_tolerance().*knob).value_or(0);
    const double old = (old_tolerance().*knob).value_or(0);
    return figure == old ? 1 : figure / old;
  }
};

bool looks_written(const Tolerance& tolerance) {
  const auto has_few_digits = [](std::optional<double> figure) {
    const double value = figure.value_or(0);
    return std::abs(parse_number(fmt::format("{:.3g}", value)).value_or(0) - value) <=
           1e-12 * value;
  };
  return has_few_digits(tolerance.atol) && has_few_digits(tolerance.rtol);
}

bool allows_more(const MarginPair& pair) {
  if (pair.old_tolerance() == Tolerance{}) return false;  // It is not known.
  // A computed tolerance moves a little with its data.
  constexpr double kClearly = 1.1;
  const auto [least, most] =
      std::minmax({pair.growth_of(&Tolerance::atol), pair.growth_of(&Tolerance::rtol)});
  // An array's small elements are held to its atol alone.
  const bool has_grown = pair.new_allowance() > kClearly * pair.old_allowance() ||
                         (most > kClearly && least >= 1 && pair.now.margin->total > 1);
  if (!has_grown) return false;
  const double size = pair.now.margin->size;
  const bool has_other_data = pair.now.margin->is_unseeded || pair.before.margin->is_unseeded ||
                              std::abs(size - pair.before.margin->size) > size / 100;
  constexpr double kBeyondChance = 100;
  return !has_other_data || most > kBeyondChance ||
         (looks_written(pair.old_tolerance()) && looks_written(pair.new_tolerance()));
}

/// Empty where the record has too little of an array to tell.
std::optional<bool> would_have_failed(const MarginPair& pair) {
  const Margin& now = *pair.now.margin;
  const Margin& before = *pair.before.margin;
  if (now.error > pair.old_allowance()) return true;
  const Tolerance& old = pair.old_tolerance();
  const auto [least, most] =
      std::minmax({pair.growth_of(&Tolerance::atol), pair.growth_of(&Tolerance::rtol)});
  if (now.total == 1 || now.error <= old.atol.value_or(0) || now.over * most <= 1) return false;
  if (old.atol.value_or(0) == 0) return now.relative > old.rtol.value_or(0);
  if (now.over * least > 1) return true;
  const bool has_grown = now.error > before.error || now.relative > before.relative;
  return has_grown ? std::nullopt : std::optional(false);
}

void add_failure(Loosened& loosened, const MarginPair& pair, const Families& families) {
  // A large error must not make the values pass for residuals.
  Margin margin = *pair.now.margin;
  const bool is_residual = is_a_residual(*pair.before.margin);
  margin.is_all_noise = is_residual;
  Comparison comparison = as_comparison(*pair.now.assertion, margin);
  comparison.tolerance = pair.old_tolerance();
  comparison.rule = pair.before.assertion->rule;
  if (!is_residual) comparison.magnitudes = {pair.before.margin->size};
  loosened.failure = std::make_shared<const Failure>(
      Failure{.test = loosened.test, .comparisons = {std::move(comparison)}});

  const Comparison& kept = loosened.failure->comparisons.front();
  const Dtype dtype = pair.before.assertion->dtype.value_or(Dtype::f64);
  Measurement measured = measure(kept, families.syntax(kept.family),
                                 InferredDtype{dtype, DtypeSource::record}, OpKind::unknown, false);
  measured.movement = loosened.movement;
  measured.movement->has_the_same_tolerance = true;
  loosened.failure_facts = {.run = pair.run,
                            .failure = loosened.failure.get(),
                            .dtype = dtype,
                            .comparisons = {{&kept, std::move(measured), dtype}},
                            .baseline_pass = BaselinePass::named};
}

Loosened loosened_of(const MarginPair& pair, const Families& families) {
  // Another platform's rounding seldom moves a result by more than this many times its noise.
  constexpr double kReach = 4;
  const Margin& now = *pair.now.margin;
  const Margin& before = *pair.before.margin;
  Loosened loosened{.test = pair.now.test->test,
                    .location = &pair.now.assertion->frames.front(),
                    .before = pair.old_tolerance(),
                    .now = pair.new_tolerance(),
                    .times = pair.new_allowance() / pair.old_allowance(),
                    .movement = move_since(pair.before, now)};
  const double of_atol = pair.growth_of(&Tolerance::atol);
  const double of_rtol = pair.growth_of(&Tolerance::rtol);
  if (const double most = std::max(of_atol, of_rtol); most > 1 && std::isfinite(most)) {
    loosened.knob = of_rtol >= of_atol ? "rtol" : "atol";
    loosened.times = most;
  }
  const double floor = epsilon(loosened.movement.dtype) * before.size;
  const double reach = before.noise ? before.error + kReach * std::max(*before.noise, floor) : 0;
  loosened.noise_could_fail_it =
      reach > pair.old_allowance() || before.over + kReach * before.over_noise > 1;
  // The noise of a small element is known only as a share of the old tolerance.
  const double of_elements =
      (before.over + kReach * before.over_noise) / std::max(of_atol, of_rtol);
  loosened.times_its_need = 1 / std::max({now.over, reach / pair.new_allowance(), of_elements});

  const std::optional<bool> fails = would_have_failed(pair);
  loosened.is_sure_to_fail = fails == true;
  if (fails != false) add_failure(loosened, pair, families);
  return loosened;
}

/// The case that shows most of what a loosening may hide.
auto gravity_of(const MarginPair& pair) {
  const Movement movement = move_since(pair.before, *pair.now.margin);
  return std::pair(would_have_failed(pair) != false,
                   movement.distance / movement.noise.value_or(pair.now.margin->size + 1e-300));
}

bool is_as_it_was(const RecordedAssertion& now, const RecordedAssertion& before) {
  const auto source_of = [](const Frame& frame) { return std::string_view(frame.source); };
  return now.tolerance == before.tolerance &&
         std::ranges::equal(now.frames, before.frames, {}, source_of, source_of) &&
         std::ranges::equal(now.margins, before.margins, {}, &Margin::tolerance,
                            &Margin::tolerance);
}

/// An assertion that was rewritten, as `==` into `approx`, is known by the size of its values.
void pair_the_rewritten(const RecordedTest& test, const RecordedTest& earlier,
                        std::vector<const RecordedAssertion*>& pairs) {
  std::vector<const RecordedAssertion*> left;
  const std::set<const RecordedAssertion*> taken(pairs.begin(), pairs.end());
  for (const RecordedAssertion& old : earlier.assertions) {
    if (!taken.contains(&old) && !old.margins.empty()) left.push_back(&old);
  }
  const bool is_in_step = std::ranges::count(pairs, nullptr) == std::ssize(left);
  for (size_t i = 0; i < pairs.size() && !left.empty(); ++i) {
    if (pairs[i] != nullptr || test.assertions[i].margins.empty()) continue;
    const Margin& now = test.assertions[i].margins.front();
    const auto same = std::ranges::find_if(left, [&](const RecordedAssertion* old) {
      const Margin& before = old->margins.front();
      return (is_in_step || now.size > 0) && now.total == before.total &&
             std::abs(now.size - before.size) <= now.error + before.error + kSizeSlack * now.size;
    });
    if (same == left.end()) continue;
    pairs[i] = *same;
    left.erase(same);
  }
}

/// Each test's cases, by its name.
using CasesByTest = std::map<std::string_view, std::vector<const RecordedTest*>>;

CasesByTest cases_in(const Run& run) {
  CasesByTest all;
  for (const Recording& recording : run.recordings) {
    if (recording.recorder >= Recorder::messages) continue;
    for (const RecordedTest& test : recording.tests)
      all[without_its_case(test.test)].push_back(&test);
  }
  return all;
}

class RecordComparer {
 public:
  explicit RecordComparer(const Evidence& evidence) : baseline_(evidence.baseline.runs) {
    for (const Run& run : baseline_) {
      earlier_.push_back({.cases = cases_in(run)});
      earlier_.back().by_name.add(run.recordings);
    }
  }

  void add(const Run& run) {
    for (const Recording& recording : run.recordings) {
      if (recording.recorder < Recorder::messages) is_whole_ = is_whole_ && recording.is_whole;
    }
    for (const auto& [name, cases] : cases_in(run)) {
      std::vector<std::vector<const RecordedTest*>> same(cases.size());
      for (const EarlierRun& earlier : earlier_) {
        const std::vector<const RecordedTest*> found = find_cases(name, cases, earlier);
        for (size_t i = 0; i < cases.size(); ++i) {
          if (found[i] != nullptr) same[i].push_back(found[i]);
        }
      }
      for (size_t i = 0; i < cases.size(); ++i) add(run, *cases[i], same[i]);
    }
  }

  std::vector<Loosened> loosened(const Families& families) const {
    std::vector<Loosened> all;
    for (const auto& [line, pairs] : loosened_) {
      all.push_back(loosened_of(std::ranges::max(pairs, {}, gravity_of), families));
      std::set<std::string_view> tests;
      for (const MarginPair& pair : pairs) tests.insert(pair.now.test->test);
      all.back().tests = tests.size();
    }
    return all;
  }

  std::vector<DroppedAssertion> dropped() const {
    std::vector<DroppedAssertion> all;
    std::set<SourceLine> listed = still_run_;
    std::set<std::string_view> with_lost_cases;
    for (const RecordedTest* test : expected_tests()) {
      if (lost_cases_.contains(test) && !have_run_.contains(test) && !test->assertions.empty()) {
        const std::vector<Frame>& frames = test->assertions.front().frames;
        if (!frames.empty() && with_lost_cases.insert(without_its_case(test->test)).second)
          all.push_back({test->test, &frames.front(), false});
        continue;
      }
      for (const RecordedAssertion& old : test->assertions) {
        // Its test may only have another name.
        if (old.frames.empty() || new_statements_.contains(old.frames.front().source) ||
            !listed.insert(line_of(old)).second)
          continue;
        all.push_back({test->test, &old.frames.front(), have_run_.contains(test)});
      }
    }
    return all;
  }

 private:
  struct EarlierRun {
    CasesByTest cases;
    RecordedTests by_name;
  };

  std::vector<const RecordedTest*> find_cases(std::string_view name,
                                              const std::vector<const RecordedTest*>& cases,
                                              const EarlierRun& earlier) {
    std::vector<const RecordedTest*> named;
    for (const RecordedTest* test : cases) {
      const std::vector<const RecordedTest*> all = earlier.by_name.named(test->test);
      named.push_back(all.empty() ? nullptr : all.front());
      have_run_.insert(all.begin() + (all.empty() ? 0 : 1), all.end());  // It ran several times.
      // Its name there may have other folders.
      if (!all.empty()) name = without_its_case(all.front()->test);
    }
    const auto old = earlier.cases.find(name);
    if (old == earlier.cases.end()) return named;
    // Where there are as many as before, one that is missing was only edited.
    if (cases.size() < old->second.size())
      lost_cases_.insert(old->second.begin(), old->second.end());
    return same_cases(cases, named, old->second);
  }

  void add(const Run& run, const RecordedTest& test,
           const std::vector<const RecordedTest*>& earlier) {
    files_.insert(before(test.test, "::"));
    std::vector<std::vector<const RecordedAssertion*>> pairs;
    for (const RecordedTest* old : earlier) {
      have_run_.insert(old);
      pairs.push_back(counterparts_in(test, *old));
    }
    for (size_t i = 0; i < test.assertions.size(); ++i) {
      const RecordedAssertion& assertion = test.assertions[i];
      if (assertion.frames.empty()) continue;
      // A tolerance may differ by platform, so it must exceed that of each earlier run.
      std::vector<MarginPair> grown;
      size_t known = 0;
      for (size_t k = 0; k < earlier.size(); ++k) {
        if (pairs[k][i] == nullptr) continue;
        ++known;
        if (const auto worst = worst_round(run, {earlier[k], pairs[k][i]}, {&test, &assertion}))
          grown.push_back(*worst);
      }
      if (known == 0) new_statements_.insert(assertion.frames.front().source);
      if (known > 0 && grown.size() == known)
        loosened_[line_of(assertion)].push_back(std::ranges::min(grown, {}, gravity_of));
    }
  }

  std::vector<const RecordedAssertion*> counterparts_in(const RecordedTest& test,
                                                        const RecordedTest& old) {
    std::vector<const RecordedAssertion*> pairs;
    if (std::ranges::equal(test.assertions, old.assertions, is_as_it_was)) {
      for (const RecordedAssertion& same : old.assertions) pairs.push_back(&same);
    } else {
      pairs = counterparts_of(test, old);
      pair_the_rewritten(test, old, pairs);
    }
    for (const RecordedAssertion* same : pairs) {
      if (same != nullptr && !same->frames.empty()) still_run_.insert(line_of(*same));
    }
    // A test that fails has stopped early, and is reported as it is.
    for (const RecordedAssertion& later :
         test.error.empty() ? std::span<const RecordedAssertion>{} : old.assertions) {
      if (!later.frames.empty()) still_run_.insert(line_of(later));
    }
    return pairs;
  }

  static std::optional<MarginPair> worst_round(const Run& run, RecordedMargin before,
                                               RecordedMargin now) {
    std::optional<MarginPair> worst;
    const std::vector<const Margin*> rounds = same_rounds(*now.assertion, *before.assertion);
    for (size_t i = 0; i < rounds.size(); ++i) {
      now.margin = &now.assertion->margins[i];
      before.margin = rounds[i];
      const MarginPair pair{&run, before, now};
      if (before.margin != nullptr && before.margin->over <= 1 && allows_more(pair) &&
          (!worst || gravity_of(pair) > gravity_of(*worst)))
        worst = pair;
    }
    return worst;
  }

  /// A shard or a selection lacks whole files, and a run that broke off may lack anything.
  std::vector<const RecordedTest*> expected_tests() const {
    constexpr double kNearlyAll = 0.8;
    std::vector<const RecordedTest*> tests;
    for (const Run& run : baseline_) {
      for (const Recording& recording : run.recordings) {
        for (const RecordedTest& test : recording.tests) tests.push_back(&test);
      }
    }
    const bool is_whole_suite =
        static_cast<double>(have_run_.size()) >= kNearlyAll * static_cast<double>(tests.size());
    std::erase_if(tests, [&](const RecordedTest* test) {
      const bool is_missed =
          is_whole_ && (is_whole_suite || files_.contains(before(test->test, "::")));
      return !test->error.empty() || !(have_run_.contains(test) || is_missed);
    });
    return tests;
  }

  const std::vector<Run>& baseline_;
  std::vector<EarlierRun> earlier_;
  bool is_whole_ = true;
  std::map<SourceLine, std::vector<MarginPair>> loosened_;
  std::set<SourceLine> still_run_;            ///< The baseline's lines.
  std::set<const RecordedTest*> have_run_;    ///< The baseline's tests.
  std::set<const RecordedTest*> lost_cases_;  ///< Those of tests that have fewer cases now.
  std::set<std::string_view> files_;
  std::set<std::string_view> new_statements_;
};

}  // namespace

void find_loosened(Facts& all, const Families& families) {
  // Experiments record only a few tests, and name an edit to a test themselves.
  if (std::ranges::any_of(all.evidence->runs, was_explained)) return;
  RecordComparer comparer(*all.evidence);
  for (const Run& run : all.evidence->runs) {
    if (run.was_compared) comparer.add(run);
  }
  all.loosened = comparer.loosened(families);
  all.dropped = comparer.dropped();
}

}  // namespace nearmiss
