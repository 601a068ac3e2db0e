#include "evidence/collector.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "evidence/arguments.hpp"
#include "evidence/expected.hpp"
#include "evidence/join.hpp"
#include "runners/dialect.hpp"
#include "secrets/masker.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

bool says_nothing(const Mention& mention) {
  const Sighting& seen = mention.sighting;
  return mention.comparisons.empty() && !mention.shows_failure && !seen.is_wrapper &&
         !seen.in_summary_order && (seen.test.empty() || seen.may_be_short);
}

/// Too little to overrule runners that are all green: a listing of source or figures under no
/// runner, or an annotation that names no test.
bool is_weak_evidence(const Mention& mention) {
  const Sighting& seen = mention.sighting;
  return seen.standing == Standing::presumed && !seen.is_wrapper &&
         ((seen.runner.empty() && !mention.shows_failure) ||
          (seen.is_annotation && seen.test.empty()));
}

}  // namespace

void Collector::saw(Sighting sighting) {
  if (tally_.refusal()) return;
  Mention mention = mention_of(std::move(sighting));
  const Sighting& seen = mention.sighting;
  const size_t text_bytes = seen.text.size();
  if (seen.text_is_cut) {
    run_.warnings.push_back(fmt::format(
        "the text at line {} is longer than the limit of {} MiB for one failure, so its middle "
        "was cut",
        seen.line, limits::kFailureTextBytes / limits::kMiB));
  }
  // Only the text can tell whose failure this is, or whether it is one.
  if (seen.standing == Standing::presumed || seen.test.empty()) read_text(mention, families_);
  if (seen.standing == Standing::presumed && says_nothing(mention)) return;
  if (mentioned_.insert(test_hash(seen.suite, seen.test)))
    ++(seen.may_be_short ? tally_.short_names : tally_.full_names);
  ++tally_.mentions;
  tally_.assertions += mention.comparisons.size();
  tally_.text_bytes += text_bytes;
  mention.order = ++order_;
  mention.setup = setup_of(seen.session.get());
  waiting_bytes_ += seen.text.size();
  Mention& kept = mentions_.emplace_back(std::move(mention));
  if (!kept.sighting.text.empty()) waiting_.push_back(&kept);
  constexpr size_t kFewestToShare = 4;
  if (waiting_bytes_ > limits::kMiB && waiting_.size() >= kFewestToShare) read_waiting_texts();
}

void Collector::read_waiting_texts() {
  for_each_in_parallel(waiting_.size(), [&](size_t i) { read_text(*waiting_[i], families_); });
  for (const Mention* mention : waiting_) tally_.assertions += mention->comparisons.size();
  waiting_.clear();
  waiting_bytes_ = 0;
}

void Collector::store_last_pass() {
  constexpr size_t kMostCaseBytes = 16 * limits::kMiB;
  if (!last_pass_ || !passes_.insert(*last_pass_)) return;
  ++tally_.passes;
  if (!last_case_.empty() && passed_cases_.size() < kMostCaseBytes)
    passed_cases_.append(last_case_) += '\n';
}

void Collector::passed(const Pass& pass) {
  // Each pass is stored one late, by when its place in the set has reached the cache.
  store_last_pass();
  const uint64_t test = test_hash(pass.suite, pass.test);
  passes_.prefetch(test);
  last_pass_ = test;
  pass.session == nullptr ? totals_.count_wrapper_pass() : commands_.count_named_pass();
  last_case_ = pass.test.ends_with(']') ? pass.test : "";
  ++order_;
  if (!run_.halts.empty()) run_.went_on();
  if (pass.after_retry || mentioned_.contains(test)) {
    if (!later_passes_.contains(test)) ++tally_.mentions;
    LaterPass& later = later_passes_[test];
    later = {order_,
             pass.session,
             setup_of(pass.session),
             later.after_retry || pass.after_retry,
             std::string(pass.stream),
             pass.line,
             last_red_wrapper_};
  }
}

void Collector::left_session(const std::shared_ptr<const Session>& session) {
  run_.has_tests = run_.has_tests || session->started || session->ended;
  commands_.count(*session);
  totals_.count(session);
  if (session->is_wrapper && session->failed > 0) last_red_wrapper_ = ++order_;
  if (session->passed + session->failed > 0) run_.went_on();
  constexpr size_t kMostKept = 10'000;
  if (run_.ran_under.size() < kMostKept)
    run_.ran_under.insert(setup_of(session->is_wrapper ? nullptr : session.get()));
}

void Collector::saw_possible_secret(std::string_view line) {
  constexpr size_t kMostSecrets = 100'000;
  // A job lists its environment again at each step.
  if (run_.secrets.size() >= kMostSecrets || !revealing_lines_.insert(stable_hash(line)).second)
    return;
  if (revealing_lines_.size() > kMostSecrets) revealing_lines_.clear();
  std::vector<std::string> values = secrets::values_in(line);
  move_to_end(run_.secrets, values);
}

void Collector::saw_platform_clue(PlatformClue clue) {
  constexpr size_t kMostClues = 32;
  if (run_.clues.size() < kMostClues && std::ranges::find(run_.clues, clue) == run_.clues.end()) {
    run_.clues.push_back(std::move(clue));
  }
}

/// A wrapper's test has no session, and its name says which program it is.
AttemptSetup Collector::setup_of(const Session* session) {
  return setup_.now(session == nullptr ? "wrapper" : session->variant);
}

bool Collector::is_flaky(const JoinedTest& entry) const {
  const Mention* last = last_failure_of(entry);
  const uint64_t test = test_hash(entry.suite, entry.test);
  if (last == nullptr) return passes_.contains(test) || entry.first().session->ended;
  return (last->sighting.repeated && passes_.contains(test)) ||
         retry_of(entry, *last, later_passes_) != nullptr;
}

/// `make test` fails in the same words as a build, and a step fails with its tests. So a halt is no
/// news where a test of its step has failed, and has not yet passed again.
void Collector::drop_explained_halts(const std::vector<FailedTest>& failed) {
  const auto explains = [&](const FailedTest& test, const Halt& halt) {
    const auto is_before = [&](const Mention* mention) {
      return mention->sighting.line > halt.step_line && mention->sighting.line <= halt.gap.line;
    };
    if (std::ranges::none_of(test.entry->mentions, is_before)) return false;
    const Mention* last = last_failure_of(*test.entry);
    if (!test.is_flaky || (last != nullptr && last->sighting.repeated)) return true;
    const LaterPass* pass = last == nullptr ? nullptr : retry_of(*test.entry, *last, later_passes_);
    return pass != nullptr && pass->line > halt.gap.line;
  };
  const std::vector<const Session*> red = totals_.red_sessions();
  std::erase_if(run_.halts, [&](const Halt& halt) {
    if (halt.is_from_service || halt.gap.kind == GapKind::not_run) return false;
    if (halt.is_breakdown && totals_.has_green_wrapper()) return true;
    if (failed.empty()) {
      return std::ranges::any_of(red, [&](const Session* session) {
        return session->line > halt.step_line && session->line <= halt.gap.line;
      });
    }
    return std::ranges::any_of(failed, [&](const FailedTest& it) { return explains(it, halt); });
  });
}

/// A runner that counts failures which the log does not show has one unnamed failure. So has one
/// that fails outside its tests, as in a global teardown.
void Collector::add_unnamed_failure() {
  const std::vector<const Session*> red = totals_.red_sessions();
  const auto breakdown = std::ranges::find(run_.halts, true, &Halt::is_breakdown);
  if (run_.failures.empty() && !red.empty()) {
    apply_dialect(run_.failures.emplace_back(
        Failure{.runner = std::string(red.front()->runner), .log_line = red.front()->line}));
  } else if (!is_red(run_) && breakdown != run_.halts.end()) {
    run_.failures.push_back({.log_line = breakdown->gap.line, .message = breakdown->gap.cause});
    run_.has_tests = true;
    const uint64_t step = breakdown->step_line;
    std::erase_if(run_.halts, [&](const Halt& halt) {
      return halt.step_line == step && halt.gap.kind == GapKind::failed_step;
    });
  }
  run_.failed_under.resize(run_.failures.size());
}

void Collector::add_failures(const std::vector<FailedTest>& failed) {
  run_.failures.resize(failed.size());
  run_.failed_under.resize(failed.size());
  std::vector<std::vector<std::string>> secrets(failed.size());
  for_each_in_parallel(failed.size(), [&](size_t i) {
    run_.failures[i] = failure_of(*failed[i].entry);
    run_.failures[i].flaky = failed[i].is_flaky;
    const std::vector<Mention*>& mentions = failed[i].entry->mentions;
    run_.failed_under[i] = std::ranges::max(mentions, {}, &Mention::order)->setup;
    // Frees them for the next failures. Assigning `{}` would keep the strings' buffers.
    for (Mention* mention : mentions) std::exchange(*mention, {});
    secrets[i] = drop_unused_arguments(run_.failures[i]);
  });
  for (std::vector<std::string>& found : secrets) move_to_end(run_.secrets, found);
}

void Collector::keep_passed_siblings() {
  if (passed_cases_.empty()) return;
  std::unordered_set<std::string_view> bodies;
  for (const Failure& failure : run_.failures) bodies.insert(without_its_case(failure.test));
  for (std::string_view rest = passed_cases_; !rest.empty(); rest = after(rest, "\n")) {
    const std::string_view name = before(rest, "\n");
    if (bodies.contains(without_its_case(name))) run_.passed_siblings.push_back(printable(name));
  }
}

LogRun Collector::finish() {
  store_last_pass();
  read_waiting_texts();
  std::vector<std::string> doubts = drop_expected_failures(mentions_);
  move_to_end(run_.warnings, doubts);
  constexpr size_t kMostWarnings = 10;
  if (const size_t count = run_.warnings.size(); count > kMostWarnings + 1) {
    run_.warnings.resize(kMostWarnings);
    run_.warnings.push_back(fmt::format("{} more warnings of these kinds", count - kMostWarnings));
  }
  if (totals_.has_summary() && totals_.red_sessions().empty())
    std::erase_if(mentions_, is_weak_evidence);
  std::vector<JoinedTest> entries = join_mentions(mentions_, passes_);
  run_.gaps = totals_.gaps(entries, !entries.empty() || !passes_.empty());
  place_in_wrappers(entries);
  std::vector<FailedTest> failed(entries.size());
  for_each_in_parallel(entries.size(),
                       [&](size_t i) { failed[i] = {&entries[i], is_flaky(entries[i])}; });
  drop_explained_halts(failed);
  drop_explained_wrappers(failed);
  add_failures(failed);
  add_unnamed_failure();
  HashSet failed_hashes;
  for (const FailedTest& test : failed)
    failed_hashes.insert(test_hash(test.entry->suite, test.entry->test));
  mentions_.clear();
  keep_passed_siblings();
  run_.commands = commands_.finish();
  // A test that failed in this job is no evidence of where it passes.
  run_.passes = std::move(passes_).sorted();
  std::erase_if(run_.passes, [&](uint64_t test) { return failed_hashes.contains(test); });
  run_.has_tests = run_.has_tests || !entries.empty() || !run_.passes.empty();
  run_.passed =
      std::max<uint64_t>(totals_.passed(), totals_.has_summary() ? 0 : run_.passes.size());
  run_.last_program = setup_.now({}).program;
  return std::move(run_);
}

}  // namespace nearmiss
