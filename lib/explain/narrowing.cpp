#include "explain/narrowing.hpp"

#include <algorithm>

#include "support/lists.hpp"

namespace nearmiss::explain {
namespace {

using change::Hunk;

class Narrowing {
 public:
  Narrowing(const SortedHunks& hunks, const SoughtTest& test, OutcomeCache& outcomes,
            std::vector<Cause>& causes)
      : hunks_(hunks), test_(test), outcomes_(outcomes), causes_(causes) {}

  void run() {
    if (causes_.empty()) return;
    drop_what_cancels();
    drop_rounding_beside_a_bug();
    if (!fails_as_at_the_end(hunks_.blamed)) {
      for (Cause& cause : causes_) add_what_it_needs(cause);
      add_what_moves_the_error();
    }
    for (Cause& cause : causes_) {
      cut_down_to_lines(cause);
      put_the_likeliest_first(cause.parts);
    }
  }

 private:
  Health health(const Pieces& applied) { return outcomes_.health(test_, applied); }
  bool fails_like(const Outcome& model, const Pieces& applied) {
    return health(applied) == Health::bad &&
           are_alike(outcomes_.outcome(test_, applied), model, test_.has_steady_figures);
  }
  bool fails_as_at_the_end(const Pieces& applied) { return fails_like(test_.after, applied); }

  const Hunk& hunk_of(const Pieces& part) const {
    return *std::ranges::find_if(hunks_.all,
                                 [&](const Hunk& it) { return it.pieces.contains(*part.begin()); });
  }
  bool is_in_a_test(const Pieces& part) const { return hunk_of(part).is_in_a_test; }

  /// One hunk may double a value that another halves, or a test's expected value may follow the
  /// code.
  void drop_what_cancels() {
    const Pieces& harmless = hunks_.harmless;
    if (causes_.size() < 2) return;
    std::vector<Cause> kept = causes_;
    std::erase_if(
        kept, [&](const Cause& it) { return health(harmless + all_of(it.parts)) == Health::good; });
    if (!kept.empty()) causes_ = std::move(kept);
    if (causes_.size() < 3) return;
    const auto is_the_only_one = [&](const Cause& it) {
      return are_alike(it.alone, test_.after, test_.has_steady_figures) &&
             health(harmless + hunks_.blamed - all_of(it.parts)) == Health::good;
    };
    if (const auto only = std::ranges::find_if(causes_, is_the_only_one); only != causes_.end())
      causes_ = {Cause(*only)};
    while (causes_.size() >= 3 && drop_a_pair_that_cancels()) {
    }
  }

  bool drop_a_pair_that_cancels() {
    for (auto one = causes_.begin(); one != causes_.end(); ++one) {
      for (auto other = one + 1; other != causes_.end(); ++other) {
        if (health(hunks_.harmless + all_of(one->parts) + all_of(other->parts)) != Health::good)
          continue;
        causes_.erase(other);
        causes_.erase(one);
        return true;
      }
    }
    return false;
  }

  /// A test that allows no error fails for harmless hunks too.
  void drop_rounding_beside_a_bug() {
    const auto is_rounding = [](const Cause& it) { return it.alone.verdict == Verdict::rounding; };
    if (std::ranges::all_of(causes_, is_rounding)) return;
    std::erase_if(causes_, [&](const Cause& it) {
      return is_rounding(it) && !is_in_a_test(it.parts.front());
    });
  }

  void add_what_it_needs(Cause& cause) {
    const Pieces own = all_of(cause.parts);
    const auto is_bad = [&](const Pieces& more) { return health(own + more) == Health::bad; };
    if (is_bad({})) return;
    std::vector<Pieces> needed = minimal_subset(
        parts_outside(hunks_.all, hunks_.harmless + hunks_.blamed - cause.context), is_bad);
    const Pieces whole = own + all_of(needed);
    outcomes_.repeat(whole);
    if (outcomes_.is_time_up()) return;
    tried_.insert(whole.begin(), whole.end());
    // If a new test passes once a needed hunk is left out, that hunk is to blame, and not the one
    // that adds the test.
    std::vector<Pieces> deciding = needed;
    std::erase_if(deciding, [&](const Pieces& it) {
      return is_in_a_test(it) || outcomes_.outcome(test_, whole - it).kind != Outcome::Kind::passed;
    });
    const bool is_new = test_.before.kind == Outcome::Kind::absent;
    const bool only_brings_the_test =
        outcomes_.outcome(test_, whole - own).kind != Outcome::Kind::passed;
    if (is_new && !deciding.empty() && only_brings_the_test) {
      cause.parts = deciding;
    } else {
      std::erase_if(needed, [&](const Pieces& it) {
        return is_in_a_test(it) &&
               outcomes_.outcome(test_, whole - it).kind != Outcome::Kind::passed;
      });
      cause.parts.insert(cause.parts.end(), needed.begin(), needed.end());
    }
    cause.context = whole - all_of(cause.parts);
    cause.alone = outcomes_.outcome(test_, whole);
  }

  /// A second bug may be too small to fail the test alone, or have come before the test did.
  void add_what_moves_the_error() {
    Pieces known = tried_;
    for (const Cause& cause : causes_) known = known + all_of(cause.parts);
    const auto is_enough = [&](const Pieces& more) { return fails_as_at_the_end(known + more); };
    const bool has_figures = test_.has_steady_figures && !test_.after.misses.empty();
    const bool is_new = test_.before.kind == Outcome::Kind::absent;
    if (!(has_figures || is_new) || health(known) != Health::bad || is_enough({})) return;
    const std::vector<Pieces> more = minimal_subset(parts_outside(hunks_.all, known), is_enough);
    const Pieces whole = known + all_of(more);
    for (const Pieces& part : more) {
      if (health(whole - part) == Health::bad && !is_in_a_test(part) && !outcomes_.is_time_up())
        causes_.push_back({{part}, whole - part, outcomes_.outcome(test_, whole), true});
    }
  }

  void cut_down_to_lines(Cause& cause) {
    for (Pieces& part : cause.parts) {
      std::vector<Pieces> lines;
      for (const size_t piece : part) lines.push_back({piece});
      const Pieces others = cause.context + all_of(cause.parts) - part;
      const Pieces least = all_of(minimal_subset(
          lines, [&](const Pieces& it) { return fails_like(cause.alone, others + it); }));
      // Some lines alone may break what the whole hunk keeps right.
      if (least == part || health(others + part - least) == Health::broken) continue;
      if (!fails_like(cause.alone, others + part - least)) part = least;
    }
  }

  void put_the_likeliest_first(std::vector<Pieces>& parts) const {
    prefer(parts, [&](const Pieces& it) { return !hunk_of(it).only_imports; });
    std::ranges::stable_sort(parts, {}, [&](const Pieces& it) {
      return std::pair(is_in_a_test(it), hunk_of(it).only_renames);
    });
  }

  const SortedHunks& hunks_;
  const SoughtTest& test_;
  OutcomeCache& outcomes_;
  std::vector<Cause>& causes_;
  Pieces tried_;  ///< The causes with all that they need to run.
};

}  // namespace

std::vector<Pieces> parts_outside(std::span<const Hunk> hunks, const Pieces& pieces) {
  std::vector<Pieces> parts;
  for (const Hunk& hunk : hunks) {
    if (!pieces.contains(*hunk.pieces.begin())) parts.push_back(hunk.pieces);
  }
  return parts;
}

void narrow(const SortedHunks& hunks, const SoughtTest& test, OutcomeCache& outcomes,
            std::vector<Cause>& causes) {
  Narrowing(hunks, test, outcomes, causes).run();
}

}  // namespace nearmiss::explain
