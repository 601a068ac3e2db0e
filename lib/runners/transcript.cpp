#include "runners/transcript.hpp"

#include <algorithm>
#include <utility>

#include "runners/halts.hpp"

namespace nearmiss {
namespace {

constexpr uint64_t kUnterminatedLines = 80;

}  // namespace

void cut_middle(Sighting& sighting) {
  std::string& text = sighting.text;
  constexpr size_t kHead = limits::kFailureTextBytes / 4;
  constexpr size_t kTail = limits::kFailureTextBytes / 8;
  const size_t from = std::min(text.rfind('\n', kHead), kHead - 1) + 1;
  const size_t to = text.find('\n', text.size() - kTail);
  text.replace(from, to - from, kCutMark);
  sighting.text_is_cut = true;
}

Session& Transcript::session() {
  recognised_ = true;
  if (!session_) session_ = std::make_shared<Session>(Session{.line = line_});
  return *session_;
}

void Transcript::describe(Sighting& sighting, std::string_view runner, std::string_view test) {
  session();
  sighting.runner = runner;
  sighting.test = test;
  if (!suite().empty()) sighting.suite = suite();
  if (!stream_.empty()) sighting.stream = stream_;
  sighting.session = session_;
  sighting.line = line_;
}

Sighting Transcript::sighting(std::string_view runner, std::string_view test) {
  if (!in_session_of(runner)) end_noted_session();
  Sighting sighting;
  describe(sighting, runner, test);
  return sighting;
}

Sighting Transcript::wrapper_sighting(std::string_view runner, std::string_view test) {
  recognised_ = true;
  return {.runner = runner, .test = std::string(test), .is_wrapper = true, .line = line_};
}

void Transcript::report_cause(Sighting sighting, std::string_view cause) {
  sighting.role = Role::summary;
  sighting.text = cause;
  report(std::move(sighting));
}

void Transcript::pass(std::string_view test, bool after_retry) {
  lead_in_.clear();
  events_.passed({suite(), test, &session(), after_retry, stream_, line_});
}

void Transcript::pass_wrapper(std::string_view test, bool after_retry) {
  recognised_ = true;
  lead_in_.clear();
  events_.passed({{}, test, nullptr, after_retry, {}, line_});
}

void Transcript::keep_spare(std::string text) {
  constexpr size_t kLargestSpare = size_t{128} * 1024;
  if (text.capacity() <= kLargestSpare) spare_text_ = std::move(text);
}

void Transcript::discard() {
  if (!block_) return;
  spare_name_ = std::move(block_->test);
  keep_spare(std::move(block_->text));
  block_.reset();
}

Sighting& Transcript::open_blank() {
  close();
  lead_in_.clear();
  lines_left_.reset();
  spare_text_.clear();
  return block_.emplace();
}

void Transcript::open(Sighting&& sighting, Role role) {
  Sighting& block = open_blank() = std::move(sighting);
  block.role = role;
  if (block.text.empty()) block.text = std::move(spare_text_);
}

Sighting& Transcript::open_presumed(std::string_view runner, std::string_view test) {
  Sighting& block = open_blank();
  block.test = std::move(spare_name_);
  block.text = std::move(spare_text_);
  describe(block, runner, test);
  block.role = Role::report;
  block.standing = Standing::presumed;
  return block;
}

void Transcript::open_unterminated(Sighting sighting, Role role) {
  open(std::move(sighting), role);
  lines_left_ = kUnterminatedLines;
}

void Transcript::open_check(Sighting sighting, std::string_view location) {
  open_unterminated(std::move(sighting));
  append(std::string(location) + ": Failure");
}

void Transcript::open_unnamed(std::string_view runner) {
  Sighting unnamed = sighting(runner, "");
  unnamed.standing = Standing::presumed;
  unnamed.is_annotation = is_annotation_;
  unnamed.text = std::move(lead_in_);
  open_unterminated(std::move(unnamed));
}

void Transcript::begin_failed_check(std::string_view runner) {
  if (Sighting* running = block_of(runner); running != nullptr && !running->test.empty()) {
    running->standing = Standing::failed;
  } else if (!block_) {
    open_unnamed(runner);
  }
  keep_open();
}

void Transcript::keep_open() {
  if (lines_left_) lines_left_ = kUnterminatedLines;
}

void Transcript::append_to_lead_in(std::string_view text) {
  if (lead_in_.size() + text.size() < limits::kLineBytes) lead_in_.append(text) += '\n';
}

void Transcript::append_to_block(std::string_view text) {
  block_->text.append(text) += '\n';
  if (block_->text.size() > limits::kFailureTextBytes) cut_middle(*block_);
  if (lines_left_ && --*lines_left_ == 0) close();
}

void Transcript::close() {
  if (!block_) return;
  // The sighting gets a copy of just the right size, and the grown buffer stays.
  keep_spare(std::exchange(block_->text, std::string(block_->text)));
  events_.saw(std::move(*block_));
  block_.reset();
}

void Transcript::close_test() {
  if (block_ && !block_->is_wrapper) close();
}

void Transcript::add_to_variant(std::string_view text) {
  if (session().variant.size() < limits::kNameBytes) session_->variant += text;
}

void Transcript::report_none_found(std::string_view line) {
  Halt halt = halt_at(GapKind::not_run, line_, line, recent_);
  halt.may_be_harmless = is_wrapped();
  events_.halted(std::move(halt));
}

void Transcript::leave_session(uint64_t last_line) {
  if (!session_) return;
  session_->is_wrapped = is_wrapped();
  if (session_->started && !session_->ended)
    session_->last_lines = recent_.text_between(session_->line - 1, last_line);
  events_.left_session(std::exchange(session_, nullptr));
}

void Transcript::pass_on_remarks() {
  std::string remarks;
  for (const RecentLines::Kept& line : recent_.between(end_of_red_session_, line_ - 1)) {
    // These are the build tool's own lines about the failure, and about what it runs next.
    if (!line.is_annotation && !starts_with_any(line.text, {" ", "error", "warning", "make"}))
      remarks.append(line.text) += '\n';
  }
  if (!remarks.empty()) events_.saw_script_output(remarks);
  end_of_red_session_ = 0;
}

void Transcript::begin_session(std::string_view runner) {
  close_test();
  lead_in_.clear();
  leave_session(line_ - 1);
  if (end_of_red_session_ != 0) pass_on_remarks();
  suite_.clear();
  session() = {.runner = runner, .line = line_, .started = true};
}

void Transcript::note_totals(std::string_view runner, uint64_t failed, uint64_t passed) {
  if ((session().started || session_->ended) && session_->runner != runner) {
    close_test();
    leave_session(line_ - 1);
  }
  Session& ending = session();
  ending.runner = runner;
  ending.line = line_;
  ending.ended = true;
  ending.failed = failed;
  ending.passed = passed;
  end_of_last_session_ = line_;
  if (failed > 0) end_of_red_session_ = line_;
}

void Transcript::end_noted_session() {
  if (!session_ || !session_->ended) return;
  close_test();
  lead_in_.clear();
  leave_session(line_);
  suite_.clear();
}

void Transcript::end_session(std::string_view runner, uint64_t failed, uint64_t passed) {
  note_totals(runner, failed, passed);
  end_noted_session();
}

void Transcript::expect_quiet_totals(std::string_view runner) {
  if (session().started) {
    // What this run has reported so far has the same session.
    std::shared_ptr<Session> own = std::exchange(session_, std::make_shared<Session>(*session_));
    leave_session(line_ - 1);
    session_ = std::move(own);
  }
  session_->runner = runner;
  session_->started = true;
}

void Transcript::end_wrapper_session(std::string_view runner, uint64_t failed, uint64_t passed) {
  recognised_ = true;
  events_.left_session(std::make_shared<Session>(Session{.runner = runner,
                                                         .line = line_,
                                                         .is_wrapper = true,
                                                         .ended = true,
                                                         .failed = failed,
                                                         .passed = passed}));
}

void Transcript::finish() {
  close();
  leave_session(line_);
  suite_.clear();
  wrapper_.clear();
}

void Transcript::report_unrecognised() {
  if (recognised_ || lead_in_.empty()) return;
  const std::string text = std::move(lead_in_);
  events_.saw({.standing = Standing::presumed, .role = Role::report, .line = 1, .text = text});
}

}  // namespace nearmiss
