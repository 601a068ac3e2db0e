#include "explain/narrowing.hpp"

#include <algorithm>

#include "support/lists.hpp"

namespace nearmiss::explain {
namespace {

using change::Hunk;

class Narrowing {
 public:
  Narrowing(const SortedHunks& hunks, const SoughtTest& test, Trials& trials,
            std::vector<Cause>& causes)
      : hunks_(hunks), test_(test), trials_(trials), causes_(causes) {}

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
  Health health(const Edits& applied) { return trials_.health(test_, applied); }
  bool fails_like(const Outcome& model, const Edits& applied) {
    return health(applied) == Health::bad &&
           are_alike(trials_.outcome(test_, applied), model, test_.has_steady_figures);
  }
  bool fails_as_at_the_end(const Edits& applied) { return fails_like(test_.after, applied); }

  const Hunk& hunk_of(const Edits& part) const {
    return *std::ranges::find_if(hunks_.all,
                                 [&](const Hunk& it) { return it.edits.contains(*part.begin()); });
  }
  bool is_in_a_test(const Edits& part) const { return hunk_of(part).is_in_a_test; }

  /// One hunk may double a value that another halves, or a test's expected value may follow the
  /// code.
  void drop_what_cancels() {
    const Edits& harmless = hunks_.harmless;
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
    const Edits own = all_of(cause.parts);
    const auto is_bad = [&](const Edits& more) { return health(own + more) == Health::bad; };
    if (is_bad({})) return;
    std::vector<Edits> needed = least_of(
        parts_outside(hunks_.all, hunks_.harmless + hunks_.blamed - cause.context), is_bad);
    const Edits whole = own + all_of(needed);
    trials_.repeat(whole);
    if (trials_.is_time_up()) return;
    tried_.insert(whole.begin(), whole.end());
    // A new test that passes without some hunk only shows that hunk's fault.
    std::vector<Edits> deciding = needed;
    std::erase_if(deciding, [&](const Edits& it) {
      return is_in_a_test(it) || trials_.outcome(test_, whole - it).kind != Outcome::Kind::passed;
    });
    const bool is_new = test_.before.kind == Outcome::Kind::absent;
    const bool only_brings_the_test =
        trials_.outcome(test_, whole - own).kind != Outcome::Kind::passed;
    if (is_new && !deciding.empty() && only_brings_the_test) {
      cause.parts = deciding;
    } else {
      std::erase_if(needed, [&](const Edits& it) {
        return is_in_a_test(it) && trials_.outcome(test_, whole - it).kind != Outcome::Kind::passed;
      });
      cause.parts.insert(cause.parts.end(), needed.begin(), needed.end());
    }
    cause.context = whole - all_of(cause.parts);
    cause.alone = trials_.outcome(test_, whole);
  }

  /// A second bug may be too small to fail the test alone, or have come before the test did.
  void add_what_moves_the_error() {
    Edits known = tried_;
    for (const Cause& cause : causes_) known = known + all_of(cause.parts);
    const auto is_enough = [&](const Edits& more) { return fails_as_at_the_end(known + more); };
    const bool has_figures = test_.has_steady_figures && !test_.after.misses.empty();
    const bool is_new = test_.before.kind == Outcome::Kind::absent;
    if (!(has_figures || is_new) || health(known) != Health::bad || is_enough({})) return;
    const std::vector<Edits> more = least_of(parts_outside(hunks_.all, known), is_enough);
    const Edits whole = known + all_of(more);
    for (const Edits& part : more) {
      if (health(whole - part) == Health::bad && !is_in_a_test(part) && !trials_.is_time_up())
        causes_.push_back({{part}, whole - part, trials_.outcome(test_, whole), true});
    }
  }

  void cut_down_to_lines(Cause& cause) {
    for (Edits& part : cause.parts) {
      std::vector<Edits> lines;
      for (const size_t edit : part) lines.push_back({edit});
      const Edits others = cause.context + all_of(cause.parts) - part;
      const Edits least = all_of(
          least_of(lines, [&](const Edits& it) { return fails_like(cause.alone, others + it); }));
      // Some lines alone may break what the whole hunk keeps right.
      if (least == part || health(others + part - least) == Health::broken) continue;
      if (!fails_like(cause.alone, others + part - least)) part = least;
    }
  }

  void put_the_likeliest_first(std::vector<Edits>& parts) const {
    prefer(parts, [&](const Edits& it) { return !hunk_of(it).only_imports; });
    std::ranges::stable_sort(parts, {}, [&](const Edits& it) {
      return std::pair(is_in_a_test(it), hunk_of(it).only_renames);
    });
  }

  const SortedHunks& hunks_;
  const SoughtTest& test_;
  Trials& trials_;
  std::vector<Cause>& causes_;
  Edits tried_;  ///< The causes with all that they need to run.
};

}  // namespace

std::vector<Edits> parts_outside(std::span<const Hunk> hunks, const Edits& edits) {
  std::vector<Edits> parts;
  for (const Hunk& hunk : hunks) {
    if (!edits.contains(*hunk.edits.begin())) parts.push_back(hunk.edits);
  }
  return parts;
}

void narrow(const SortedHunks& hunks, const SoughtTest& test, Trials& trials,
            std::vector<Cause>& causes) {
  Narrowing(hunks, test, trials, causes).run();
}

}  // namespace nearmiss::explain
