#include "evidence/join.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <ranges>
#include <span>
#include <unordered_map>

#include "runners/dialect.hpp"

namespace nearmiss {
namespace {

/// `test_x` of `Class.test_x[1]`: all that a traceback knows of a test.
std::string_view function_of(std::string_view short_name) {
  return after_last(before(short_name, "["), ".");
}

/// Whether one path is the other, seen from another folder.
bool is_same_path(std::string_view a, std::string_view b) {
  consume_all(a, "../");
  consume_all(b, "../");
  if (a.size() < b.size()) std::swap(a, b);
  return consume_suffix(a, b) && (a.empty() || a.ends_with('/'));
}

bool tells_of_an_attempt(const Mention* mention) {
  const Sighting& seen = mention->sighting;
  return seen.standing == Standing::retried ||
         (!seen.runner.empty() && seen.role == Role::report && !mention->comparisons.empty());
}

/// A mention is weighed against at most this many tests of its name, which keeps the work linear.
constexpr size_t kMostRivals = 256;

template <class T>
std::span<const T> latest(const std::vector<T>& items) {
  return std::span(items).last(std::min(items.size(), kMostRivals));
}

class Joiner {
 public:
  explicit Joiner(const HashSet& passes) : passes_(passes) {}

  std::vector<JoinedTest> join(std::deque<Mention>& mentions) && {
    for (Index* index : {&by_name_, &by_short_name_}) index->reserve(mentions.size() / 2);
    std::vector<Mention*> short_named;
    std::vector<Mention*> presumed;
    for (Mention& mention : mentions) {
      const Sighting& seen = mention.sighting;
      has_summary_ = has_summary_ || (seen.session && seen.session->ended);
      if (seen.standing == Standing::presumed) {
        presumed.push_back(&mention);
      } else if (seen.may_be_short) {
        short_named.push_back(&mention);
      } else {
        add_fully_named(mention);
      }
    }
    for (Mention* mention : short_named) {
      if (!attach(*mention)) orphans_[mention->sighting.session.get()].push_back(mention);
    }
    std::erase_if(presumed, [&](Mention* mention) {
      if (mention->sighting.in_summary_order)
        orphans_[mention->sighting.session.get()].push_back(mention);
      return mention->sighting.in_summary_order || attach(*mention);
    });
    place_orphans();
    place_presumed(presumed);
    merge_into_suites();
    std::ranges::stable_sort(entries_, {},
                             [](const JoinedTest& entry) { return entry.mentions.front()->order; });
    return std::move(entries_);
  }

 private:
  using Index = std::unordered_map<uint64_t, std::vector<size_t>>;

  /// More tests of one name than a mention is weighed against.
  struct Crowd {
    Index by_file;
    size_t first_unreported = 0;
  };

  struct SessionTests {
    size_t count = 0;
    std::list<size_t> maybe_unreported;
  };

  static const std::vector<size_t>& lookup(const Index& index, uint64_t key) {
    static const std::vector<size_t> kNone;
    const auto found = index.find(key);
    return found == index.end() ? kNone : found->second;
  }

  void add_entry(Mention& mention) {
    const Sighting& seen = mention.sighting;
    if (!seen.test.empty()) by_name_[test_hash(seen.suite, seen.test)].push_back(entries_.size());
    if (!seen.short_name.empty() && !seen.may_be_short) {
      by_short_name_[test_hash(seen.suite, seen.short_name)].push_back(entries_.size());
      by_function_[test_hash(seen.suite, function_of(seen.short_name))].push_back(entries_.size());
    }
    SessionTests& tests = by_session_[seen.session.get()];
    ++tests.count;
    if (!seen.is_wrapper) tests.maybe_unreported.push_back(entries_.size());
    entries_.emplace_back(JoinedTest{seen.test, seen.suite}).add(mention);
  }

  void add_fully_named(Mention& mention) {
    const Sighting& seen = mention.sighting;
    if (attach_by_name(mention)) return;
    // xdist spells ids from the root folder, and the summary from the current one.
    for (const size_t index :
         latest(lookup(by_short_name_, test_hash(seen.suite, seen.short_name)))) {
      JoinedTest& entry = entries_[index];
      if (entry.first().session == seen.session && !entry.has(seen.role) &&
          is_same_path(entry.test, seen.test)) {
        entry.add(mention);
        return;
      }
    }
    add_entry(mention);
  }

  bool attach_by_name(Mention& mention) {
    const Sighting& seen = mention.sighting;
    for (const size_t index : latest(lookup(by_name_, test_hash(seen.suite, seen.test)))) {
      JoinedTest& entry = entries_[index];
      // With no summary, two files' tests of the same name differ only in their frames.
      const std::vector<Frame>& known = entry.mentions.front()->frames;
      const bool in_another_file =
          dialect_of(seen.runner).short_names_omit_file && entry.first().may_be_short &&
          !known.empty() && !mention.frames.empty() && known.front().function.starts_with("test") &&
          mention.frames.front().function.starts_with("test") &&
          known.front().file != mention.frames.front().file;
      if (in_another_file || (!seen.runner.empty() && seen.runner != entry.first().runner))
        continue;
      entry.add(mention);
      return true;
    }
    return false;
  }

  bool attach(Mention& mention) {
    const Sighting& seen = mention.sighting;
    if (seen.test.empty()) return false;
    const uint64_t key = test_hash(seen.suite, seen.short_name);
    const std::vector<size_t>* candidates = &lookup(by_short_name_, key);
    if (candidates->empty() && (seen.standing == Standing::presumed || seen.crashed)) {
      candidates = &lookup(by_function_, key);
    }
    if (!seen.may_be_short || candidates->empty()) return attach_by_name(mention);
    JoinedTest& entry = entries_[best_fit(mention, *candidates)];
    // An annotation only repeats what the runner itself has told of an attempt.
    if (!seen.runner.empty() || std::ranges::none_of(latest(entry.mentions), tells_of_an_attempt))
      entry.add(mention);
    return true;
  }

  /// Of many tests of one name, those in one of the files. Failing that, those that are next in
  /// turn, as reports come in the order of their tests.
  std::span<const size_t> rivals_among(const std::vector<size_t>& candidates,
                                       const std::vector<std::string>& files) {
    if (candidates.size() <= kMostRivals) return candidates;
    auto& [by_file, next] = crowds_[&candidates];
    if (by_file.empty()) {
      for (const size_t index : candidates) {
        std::string_view file = before(entries_[index].test, "::");
        consume_all(file, "../");
        by_file[stable_hash(file)].push_back(index);
      }
    }
    for (const std::string& file : files) {
      for (std::string_view path = file; !path.empty(); path = after(path, "/")) {
        const std::vector<size_t>& in_file = lookup(by_file, stable_hash(path));
        if (!in_file.empty()) return latest(in_file);
      }
    }
    while (next + kMostRivals < candidates.size() && entries_[candidates[next]].has(Role::report))
      ++next;
    return std::span(candidates).subspan(next, kMostRivals);
  }

  size_t best_fit(const Mention& mention, const std::vector<size_t>& candidates) {
    if (candidates.size() == 1) return candidates.front();
    std::vector<std::string> files;
    files.reserve(mention.frames.size());
    for (const Frame& frame : mention.frames) files.push_back(replace_all(frame.file, "\\", "/"));
    const auto in_session = [&](const Mention* other) {
      return other->sighting.session == mention.sighting.session;
    };
    return *std::ranges::max_element(rivals_among(candidates, files), {}, [&](size_t index) {
      const JoinedTest& entry = entries_[index];
      const auto is_its_file = [&](std::string_view file) {
        return is_same_path(file, before(entry.test, "::"));
      };
      return std::tuple(std::ranges::any_of(files, is_its_file),
                        std::ranges::any_of(latest(entry.mentions), in_session),
                        !entry.has(Role::report));
    });
  }

  /// The session's first tests that have no report yet. Two tell "none" and "one" from "more".
  std::vector<size_t> lacking_a_report(const Session* session, size_t most = 2) {
    std::list<size_t>& tests = by_session_[session].maybe_unreported;
    std::vector<size_t> lacking;
    for (auto test = tests.begin(); test != tests.end() && lacking.size() < most;) {
      if (entries_[*test].has(Role::report)) {
        test = tests.erase(test);
      } else {
        lacking.push_back(*test++);
      }
    }
    return lacking;
  }

  /// A test has a line in the summary, and a report, for each of its subtests that fails.
  std::vector<size_t> once_per_summary_line(const std::vector<size_t>& tests,
                                            const Session* session) const {
    std::map<size_t, size_t> by_order;
    for (const size_t test : tests) {
      for (const Mention* mention : entries_[test].mentions) {
        if (mention->sighting.role == Role::summary && mention->sighting.session.get() == session)
          by_order[mention->order] = test;
      }
    }
    const auto lines = std::views::values(by_order);
    return {lines.begin(), lines.end()};
  }

  /// pytest prints reports in the order of its summary. That places those whose header matches no
  /// id, as a plugin's may, and those that have no header.
  void place_orphans() {
    std::vector<Mention*> left;
    for (const auto& [session, orphans] : orphans_) {
      std::vector<size_t> lacking = lacking_a_report(session, orphans.size() + 1);
      const size_t tests = lacking.size();
      if (tests < orphans.size()) lacking = once_per_summary_line(lacking, session);
      const bool in_order = session != nullptr && session->ended &&
                            dialect_of(session->runner).reports_in_summary_order &&
                            lacking.size() == orphans.size() &&
                            session->failed <= by_session_[session].count + lacking.size() - tests;
      for (size_t i = 0; i < orphans.size(); ++i) {
        if (in_order) {
          entries_[lacking[i]].add(*orphans[i]);
        } else {
          left.push_back(orphans[i]);
        }
      }
    }
    std::ranges::sort(left, {}, &Mention::order);
    for (Mention* mention : left) {
      if (mention->sighting.test.empty() &&
          !lacking_a_report(mention->sighting.session.get()).empty())
        continue;
      if (!attach_by_name(*mention)) add_entry(*mention);
    }
  }

  /// Whether the runner's own account of the session leaves room for one more message.
  bool has_room(const Session* session) {
    if (session == nullptr || !session->ended) return true;
    const auto [known, added] = has_room_.try_emplace(session);
    if (added) {
      known->second =
          by_session_[session].count < session->failed || !lacking_a_report(session).empty();
    }
    return known->second;
  }

  bool is_plausible(const Mention& mention) {
    const Sighting& seen = mention.sighting;
    if (passes_.contains(test_hash(seen.suite, seen.test)) || !has_room(seen.session.get()))
      return false;
    if (!mention.comparisons.empty()) return true;
    return mention.shows_failure && (!seen.test.empty() || (!has_summary_ && entries_.empty()) ||
                                     lacking_a_report(seen.session.get()).size() == 1);
  }

  void place_presumed(const std::vector<Mention*>& presumed) {
    std::vector<std::vector<Mention*>> unnamed;
    size_t last_order = 0;
    for (Mention* mention : presumed) {
      const Sighting& seen = mention->sighting;
      if (!is_plausible(*mention)) continue;
      if (!seen.test.empty()) {
        if (!attach_by_name(*mention)) add_entry(*mention);
        continue;
      }
      if (unnamed.empty() || mention->order != last_order + 1) unnamed.emplace_back();
      unnamed.back().push_back(mention);
      last_order = mention->order;
    }
    for (const std::vector<Mention*>& messages : unnamed)
      place_unnamed(messages, unnamed.size() == 1);
  }

  /// Unnamed messages belong to the one test that lacks any, or else to the wrapper around them.
  void place_unnamed(const std::vector<Mention*>& messages, bool are_the_only_ones) {
    const Sighting& seen = messages.front()->sighting;
    std::vector<size_t> owners =
        are_the_only_ones ? lacking_a_report(seen.session.get()) : std::vector<size_t>{};
    if (owners.size() != 1) owners = lookup(by_name_, test_hash("", seen.suite));
    auto rest = messages.begin();
    if (owners.size() != 1) {
      owners = {entries_.size()};
      add_entry(**rest++);
    }
    for (; rest != messages.end(); ++rest) entries_[owners.front()].add(**rest);
  }

  /// Build tools repeat the end of a log outside the stream that named its suite.
  void merge_into_suites() {
    Index in_suites;
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (!entries_[i].suite.empty()) in_suites[stable_hash(entries_[i].test)].push_back(i);
    }
    for (JoinedTest& entry : entries_) {
      const std::vector<size_t>& homes = lookup(in_suites, stable_hash(entry.test));
      if (!entry.suite.empty() || entry.test.empty() || entry.first().is_wrapper ||
          homes.size() != 1)
        continue;
      for (Mention* mention : entry.mentions) entries_[homes.front()].add(*mention);
      entry.mentions.clear();
    }
    std::erase_if(entries_, [](const JoinedTest& entry) { return entry.mentions.empty(); });
  }

  const HashSet& passes_;
  std::vector<JoinedTest> entries_;
  Index by_name_;
  Index by_short_name_;
  Index by_function_;
  std::map<const Session*, SessionTests> by_session_;
  std::map<const std::vector<size_t>*, Crowd> crowds_;
  std::map<const Session*, std::vector<Mention*>> orphans_;
  std::map<const Session*, bool> has_room_;
  bool has_summary_ = false;
};

}  // namespace

std::vector<JoinedTest> join_mentions(std::deque<Mention>& mentions, const HashSet& passes) {
  return Joiner(passes).join(mentions);
}

}  // namespace nearmiss
