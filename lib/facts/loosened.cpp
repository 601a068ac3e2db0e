#include "facts/loosened.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "evidence/recorded_tests.hpp"
#include "facts/counterparts.hpp"
#include "facts/margin_pair.hpp"
#include "facts/same_data.hpp"

namespace nearmiss {
namespace {

using SourceLine = std::pair<std::string_view, uint64_t>;

SourceLine line_of(const RecordedAssertion& assertion) {
  return {assertion.frames.front().file, assertion.frames.front().line};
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
        if (const auto worst = worst_iteration(run, {earlier[k], pairs[k][i]}, {&test, &assertion}))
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

  static std::optional<MarginPair> worst_iteration(const Run& run, RecordedMargin before,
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
    if (run.has_baseline) comparer.add(run);
  }
  all.loosened = comparer.loosened(families);
  all.dropped = comparer.dropped();
}

}  // namespace nearmiss
