#include "explain/hunk_search.hpp"

#include <algorithm>
#include <bit>
#include <deque>

#include "explain/narrowing.hpp"

namespace nearmiss::explain {
namespace {

using change::Hunk;

/// Hunks that are tried together.
struct HunkBlock {
  std::span<const Hunk> hunks;
  bool has_waited = false;  ///< It was broken, and may have lacked what came after it.
};

Pieces edits_of(std::span<const Hunk> hunks) {
  Pieces all;
  for (const Hunk& hunk : hunks) all.insert(hunk.pieces.begin(), hunk.pieces.end());
  return all;
}

/// Splits between two files if that costs no further run, since a file's hunks often need each
/// other.
size_t where_to_halve(std::span<const Hunk> hunks) {
  const size_t middle = hunks.size() / 2;
  const size_t most = std::bit_ceil(hunks.size()) / 2;
  for (size_t off = 0; middle + off <= most; ++off) {
    for (const size_t at : {middle - off, middle + off}) {
      if (at > 0 && at < hunks.size() && hunks.size() - at <= most &&
          hunks[at - 1].file != hunks[at].file)
        return at;
    }
  }
  return middle;
}

class Search {
 public:
  Search(std::span<const Hunk> hunks, std::span<const SoughtTest> tests,
         StateRunner<Pieces> experiments)
      : hunks_(hunks.begin(), hunks.end()),
        tests_(tests),
        outcomes_(tests, edits_of(hunks), std::move(experiments)),
        causes_(tests.size()) {
    // The code is then judged by the tests as they are now, new ones included.
    std::ranges::stable_partition(hunks_, &Hunk::is_in_a_test);
  }

  std::vector<Causes> find() && {
    add_harmless_hunks();
    if (is_good(harmless_ + all_of(broken_))) harmless_ = harmless_ + all_of(broken_);
    for (size_t i = 0; i < tests_.size(); ++i) add_joint_cause(tests_[i], causes_[i].all);
    outcomes_.repeat(harmless_);
    const Pieces blamed = edits_of(hunks_) - harmless_;
    for (const Pieces* state :
         {&blamed, &std::as_const(harmless_), &blamed, &std::as_const(harmless_)}) {
      if (outcomes_.has_a_run_to_spare()) outcomes_.repeat(*state);
    }
    for (size_t i = 0; i < tests_.size(); ++i) {
      if (!outcomes_.is_flaky(tests_[i]))
        narrow({hunks_, harmless_, blamed}, tests_[i], outcomes_, causes_[i].all);
      if (tests_[i].before.kind == Outcome::Kind::absent)
        causes_[i].where_it_passes = state_in_which_it_passes(tests_[i], causes_[i].all);
      if (outcomes_.is_flaky(tests_[i])) causes_[i] = {.is_flaky = true};
    }
    return std::move(causes_);
  }

 private:
  bool is_good(const Pieces& applied) {
    return !outcomes_.has(Health::bad, applied) && !outcomes_.has(Health::broken, applied);
  }

  std::optional<Pieces> state_in_which_it_passes(const SoughtTest& test,
                                                 const std::vector<Cause>& causes) {
    for (const Cause& cause : causes) {
      for (const Pieces* state : {&std::as_const(harmless_), &cause.context}) {
        if (outcomes_.outcome(test, *state).kind == Outcome::Kind::passed) return *state;
      }
    }
    return std::nullopt;
  }

  void add_harmless_hunks() {
    std::deque<HunkBlock> waiting{{hunks_}};
    const auto halve = [&](std::span<const Hunk> hunks) {
      const size_t half = where_to_halve(hunks);
      waiting.insert(waiting.begin(), {{hunks.first(half)}, {hunks.subspan(half)}});
    };
    for (size_t found = 0, sorted = 0; !waiting.empty() && !outcomes_.is_time_up();) {
      const HunkBlock block = waiting.front();
      waiting.pop_front();
      const Pieces tried = harmless_ + edits_of(block.hunks);
      // Among many bugs, a block that likely holds one is not worth a run.
      if (found >= 3 && block.hunks.size() > 1 && block.hunks.size() * found >= sorted) {
        halve(block.hunks);
        continue;
      }
      if (is_good(tried)) {
        harmless_ = tried;
        sorted += block.hunks.size();
      } else if (!outcomes_.has(Health::bad, tried) && !block.has_waited) {
        waiting.push_back({block.hunks, true});
      } else if (block.hunks.size() > 1) {
        halve(block.hunks);
      } else if (!outcomes_.has(Health::bad, tried)) {
        broken_.push_back(block.hunks.front().pieces);
      } else {
        blame(block.hunks.front().pieces);
        ++sorted;
        // Most changes have one bug, and blocks that were broken may only need each other.
        if (++found == 1 || std::ranges::any_of(waiting, &HunkBlock::has_waited))
          try_at_once(waiting);
      }
    }
  }

  void try_at_once(std::deque<HunkBlock>& waiting) {
    Pieces tried = harmless_;
    for (const HunkBlock& block : waiting) tried.merge(edits_of(block.hunks));
    if (!is_good(tried)) return;
    harmless_ = tried;
    waiting.clear();
  }

  void blame(const Pieces& hunk) {
    for (size_t i = 0; i < tests_.size(); ++i) {
      const Outcome outcome = outcomes_.outcome(tests_[i], harmless_ + hunk);
      if (health_of(tests_[i], outcome) == Health::bad)
        causes_[i].all.push_back({{hunk}, harmless_, outcome});
    }
  }

  /// Finds a cause made of several hunks, none of which builds or runs alone.
  void add_joint_cause(const SoughtTest& test, std::vector<Cause>& causes) {
    const auto is_bad = [&](const Pieces& more) {
      return outcomes_.health(test, harmless_ + more) == Health::bad;
    };
    std::vector<Pieces> parts = broken_;
    if (!is_bad(all_of(parts))) {
      if (!causes.empty()) return;
      // They need a hunk that is another test's cause.
      parts = parts_outside(hunks_, harmless_);
    }
    if (is_bad({})) return;
    parts = minimal_subset(parts, is_bad);
    if (!outcomes_.is_time_up())
      causes.push_back({parts, harmless_, outcomes_.outcome(test, harmless_ + all_of(parts))});
  }

  std::vector<Hunk> hunks_;
  std::span<const SoughtTest> tests_;
  OutcomeCache outcomes_;
  std::vector<Causes> causes_;
  Pieces harmless_;
  std::vector<Pieces> broken_;
};

}  // namespace

std::vector<Causes> find_causes(std::span<const Hunk> hunks, std::span<const SoughtTest> tests,
                                StateRunner<Pieces> experiments) {
  return Search(hunks, tests, std::move(experiments)).find();
}

}  // namespace nearmiss::explain
