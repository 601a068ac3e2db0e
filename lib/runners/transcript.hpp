#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "input/line.hpp"
#include "runners/events.hpp"
#include "runners/recent_lines.hpp"
#include "support/limits.hpp"
#include "support/unicode.hpp"

namespace nearmiss {

/// Shortens a text that is past the limit. Some runners print the message first and some last, so
/// it is the middle that goes.
void cut_middle(Sighting& sighting);

/// What the runners of one stream share: the session, the suite, and the one open block, which
/// collects every line that no runner claims.
class Transcript {
 public:
  Transcript(Events& events, const RecentLines& recent, std::string_view stream)
      : events_(events), recent_(recent), stream_(stream) {}

  void move_to(const Line& line) {
    line_ = line.number;
    is_annotation_ = line.is_annotation;
  }

  /// A mention of this test, here and now.
  Sighting sighting(std::string_view runner, std::string_view test);
  Sighting wrapper_sighting(std::string_view runner, std::string_view test);
  void report(Sighting sighting) { events_.saw(std::move(sighting)); }
  /// Reports a result with the cause that its runner gives.
  void report_cause(Sighting sighting, std::string_view cause);
  void pass(std::string_view test, bool after_retry = false);
  void pass_wrapper(std::string_view test, bool after_retry = false);

  /// Closes the open block and starts one that a runner will close.
  void open(Sighting&& sighting, Role role = Role::report);
  /// The same for a test that may yet pass.
  Sighting& open_presumed(std::string_view runner, std::string_view test);
  /// The same for a block whose end nothing marks: it closes unless it is kept open.
  void open_unterminated(Sighting sighting, Role role = Role::report);
  /// An unterminated block for one failed check, whose text starts with its place.
  void open_check(Sighting sighting, std::string_view location);
  /// An unterminated block for a message that no header introduced.
  void open_unnamed(std::string_view runner);
  /// A failed check starts here: the runner's running test has failed, or else one with no name.
  void begin_failed_check(std::string_view runner);
  void keep_open();
  void append(std::string_view text) {
    if (block_) return append_to_block(text);
    if (line_ <= kLeadInLines) return append_to_lead_in(text);
    lead_in_.clear();
  }
  void close();
  /// Closes the open block unless it is a wrapper's, which outlasts the tests inside it.
  void close_test();
  /// Closes the open block if this runner opened it.
  void close_block_of(std::string_view runner) {
    if (block_of(runner) != nullptr) close();
  }
  void discard();

  size_t text_bytes() const { return block_ ? block_->text.size() : 0; }

  Sighting* block() { return block_ ? &*block_ : nullptr; }
  /// The open block if this runner opened it.
  Sighting* block_of(std::string_view runner) {
    return block_ && block_->runner == runner ? &*block_ : nullptr;
  }
  /// Whether no test has a claim to the lines that come now.
  bool is_free() const { return !block_ || block_->is_wrapper || block_->test.empty(); }

  /// Whether another runner is in the middle of its run or of a test, whose output may look like
  /// anything.
  bool is_taken_from(std::string_view runner) const {
    return (session_ && session_->started && session_->runner != runner) ||
           (!is_free() && block_->runner != runner && block_->standing == Standing::presumed);
  }

  void begin_session(std::string_view runner);
  /// The runner's tests are over, and its totals may never come.
  void let_others_in(std::string_view runner) {
    if (in_session_of(runner)) session_->started = false;
  }
  void end_session(std::string_view runner, uint64_t failed, uint64_t passed);
  /// Totals after which the runner may print more reports, and newer totals.
  void note_totals(std::string_view runner, uint64_t failed, uint64_t passed);
  /// The runner has skipped this many tests, or filtered them out.
  void note_skips(uint64_t count) {
    if (count > 0) events_.saw_skips();
  }
  /// Ends the session if it has had its totals.
  void end_noted_session();
  /// The totals that come next are of a run that prints no first line, so they end none that did.
  void expect_quiet_totals(std::string_view runner);
  /// The runner's own word that it runs only the tests that failed before.
  void note_rerun() { events_.announced_retry(); }
  uint64_t end_of_last_session() const { return end_of_last_session_; }
  void end_wrapper_session(std::string_view runner, uint64_t failed, uint64_t passed);
  bool in_session_of(std::string_view runner) const {
    return session_ && session_->runner == runner;
  }
  bool is_in_a_run() const { return (session_ && session_->started) || is_wrapped(); }
  bool is_idle() const { return !session_ && !block_; }
  void set_expected_failures(uint64_t count) { session().expected = count; }
  void add_to_variant(std::string_view text);
  /// A setting that holds for the tests that follow, such as their folder.
  void set(std::string_view name, std::string_view value) { events_.set(name, value); }
  /// The runner's line says that it has found no test to run.
  void report_none_found(std::string_view line);

  void set_suite(std::string_view suite) { suite_ = shorten(suite, limits::kNameBytes); }
  /// A wrapper's name for what runs inside it; it takes precedence over the runner's own.
  void set_wrapper(std::string_view test) { wrapper_ = shorten(test, limits::kNameBytes); }
  bool is_wrapped() const { return !wrapper_.empty(); }

  /// Closes whatever is open, at the end of a step or a stream.
  void finish();
  /// Reports the text of a short log in which nothing at all was recognised.
  void report_unrecognised();

 private:
  // A paste often starts in the middle of a failure, so its first lines belong to the first
  // message.
  static constexpr uint64_t kLeadInLines = 120;

  void append_to_block(std::string_view text);
  void append_to_lead_in(std::string_view text);
  void describe(Sighting& sighting, std::string_view runner, std::string_view test);
  void keep_spare(std::string text);
  Sighting& open_blank();
  Session& session();
  void leave_session(uint64_t last_line);
  void pass_on_remarks();
  std::string_view suite() const { return wrapper_.empty() ? suite_ : wrapper_; }

  Events& events_;
  const RecentLines& recent_;
  std::string stream_;
  uint64_t line_ = 0;
  bool is_annotation_ = false;
  uint64_t end_of_last_session_ = 0;
  uint64_t end_of_red_session_ = 0;  ///< Its line, until the next session begins.
  std::shared_ptr<Session> session_;
  std::string suite_;
  std::string wrapper_;
  std::optional<Sighting> block_;
  std::optional<uint64_t> lines_left_;
  std::string lead_in_;  ///< The unclaimed lines at the top of the log.
  // Most blocks are a passing test's, and their memory is used again.
  std::string spare_name_;
  std::string spare_text_;
  bool recognised_ = false;
};

}  // namespace nearmiss
