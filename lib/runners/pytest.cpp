// pytest, with xdist, reruns and subtests.

#include <algorithm>
#include <string>
#include <utility>

#include "runners/pytest_ids.hpp"
#include "runners/pytest_line_style.hpp"
#include "runners/pytest_words.hpp"
#include "runners/runner.hpp"
#include "support/brackets.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kPytest = "pytest";

enum class Section : uint8_t { progress, failures, reruns, harmless, summary };

struct QuietRun {
  uint64_t passed = 0;
  bool is_green = true;
  bool is_done = false;
};

class Pytest : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"=", "_", "―", "---", "!!!", "[gw", "0", "no tests", "t", "FAILED", "ERROR", "PASSED",
             "RERUN", "SKIPPED", "SUBFAIL", "XFAIL", "XPASS", "Fatal Python"},
            {"]", "FAILED", "ERROR", "+++", "=="}};
  }
  bool wants_every_line() const override {
    return section_ != Section::progress || !running_.empty() || !wrapped_id_.empty() ||
           out().in_session_of(kPytest);
  }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (!wrapped_id_.empty() && read_wrapped_id(line)) return true;
    switch (body.front()) {
      case '=':
        if (read_banner(title_between(body, "="))) return true;
        break;
      case '_':
        return read_header(title_between(body, "_"));
      case '\xE2':  // pytest-sugar
        return read_header(title_between(body, "―"));
      case '-':
      case '!':
        return read_divider(title_between(body, body.substr(0, 1)));
      case '[':
        if (section_ == Section::failures && body.starts_with("[XPASS")) break;
        return captured_ ? read_in_captured(line) : read_worker_status(body);
      default:
        break;
    }
    if ((is_digit(body.front()) || body.front() == 'n') && (!captured_ || nested_ == 0) &&
        is_totals(body)) {
      if (!quiet_) out().expect_quiet_totals(kPytest);
      return end_session(body);
    }
    if (captured_) return read_in_captured(line);
    if (is_upper(body.front()) && (read_summary(body) || read_late_status(body))) return true;
    if (section_ == Section::failures) return read_in_failures(line);
    return read_progress(body);
  }

  bool owns_the_stream() const override { return captured_; }

  void finish() override {
    // With -qq, the last percent is all the end that a green run has.
    if (quiet_ && quiet_->is_done && quiet_->is_green && out().in_session_of(kPytest))
      out().end_session(kPytest, 0, quiet_->passed);
    quiet_.reset();
    if (!running_.empty() && out().in_session_of(kPytest)) {
      Sighting sighting = sighting_of(running_);
      sighting.crashed = true;
      out().report(std::move(sighting));
    }
    enter(Section::progress);
    nested_ = 0;
  }

 private:
  void enter(Section section) {
    section_ = section;
    captured_ = has_headers_ = false;
    line_style_.reset();
    wrapped_id_.clear();
    running_.clear();
  }

  bool read_banner(std::string_view title) {
    if (title.empty()) return false;
    // A test that runs pytest itself has a whole session in its captured output.
    if (captured_ && title == "test session starts") ++nested_;
    if (nested_ > 0) {
      if (is_totals(title)) --nested_;
      return true;
    }
    if (is_totals(title)) return end_session(title);
    if (title == "test session starts") {
      finish();
      has_workers_ = may_run_none_ = false;
      out().begin_session(kPytest);
      return true;
    }
    if (is_one_of(title, {"FAILURES", "ERRORS"})) {
      enter(Section::failures);
    } else if (title == "RERUNS") {
      enter(Section::reruns);
    } else if (title.ends_with("test summary info")) {
      enter(Section::summary);
    } else if (is_one_of(title, {"PASSES", "XFAILURES", "XPASSES", "tests coverage"}) ||
               starts_with_any(title, {"warnings summary", "slowest "})) {
      enter(Section::harmless);
    } else {
      return false;
    }
    out().close();
    return true;
  }

  bool end_session(std::string_view totals) {
    enter(Section::progress);
    quiet_.reset();
    // A test that fails and then errors in teardown is in both counts.
    const uint64_t failed =
        std::max(count_before(totals, " failed"), count_before(totals, " error"));
    out().note_skips(count_before(totals, " skipped") + count_before(totals, " deselected"));
    out().end_session(kPytest, failed, count_before(totals, " passed"));
    // pytest itself fails then, with status 4 or 5.
    if (!std::exchange(may_run_none_, false) &&
        !contains_any(totals, {"passed", "failed", "error", "skipped", " collected"}))
      out().report_none_found(totals);
    return true;
  }

  bool read_divider(std::string_view title) {
    if (title.empty() || nested_ > 0) return false;
    const bool captured = title.starts_with("Captured ");
    if (!captured &&
        !starts_with_any(title, {"coverage:", "generated ", "Interrupted", "stopping"})) {
      return false;
    }
    if (!captured) line_style_.reset();
    if (!line_style_.is_open()) out().close();
    captured_ = captured;
    return true;
  }

  bool read_header(std::string_view header) {
    if (header.empty() || header.starts_with("_ ") || nested_ > 0) return false;
    const bool expected =
        (section_ == Section::failures || section_ == Section::reruns) && !captured_;
    if (!expected && !names_a_test(header)) return false;
    out().close();
    has_headers_ = true;
    line_style_.reset();
    // Whatever follows the header of a test that passed is quoted output.
    captured_ = section_ == Section::harmless;
    if (captured_) return true;
    if (section_ != Section::reruns) section_ = Section::failures;
    const std::string_view test = test_in_header(header);
    Sighting sighting = out().sighting(kPytest, test);
    sighting.parameters = trim(header.substr(offset_in(header, test) + test.size()));
    sighting.may_be_short = true;
    if (section_ == Section::reruns) sighting.standing = Standing::retried;
    out().open(std::move(sighting));
    return true;
  }

  bool read_in_failures(const Line& line) {
    // Old versions leave out the underscores around a name that fills the line.
    if (line.text.starts_with(" test") && line.body.ends_with(']') &&
        is_identifier(before(line.body, "["))) {
      return read_header(line.body);
    }
    if (const std::string_view id = id_in_worker_crash(line.body); !id.empty()) {
      // Its header names only the file.
      if (has_headers_) out().discard();
      Sighting sighting = sighting_of(id);
      sighting.crashed = true;
      out().open(std::move(sighting));
      return claim_as_text(line);
    }
    if (has_headers_) return line.body.front() == 'E' && claim_as_text(line);
    return line_style_.read(line, false);
  }

  bool read_in_captured(const Line& line) {
    if (!line_style_.is_open()) return false;
    line_style_.read(line, true);
    captured_ = line_style_.is_open();
    return true;
  }

  /// The block is open under the first part of its id, and keeps that if no more is found.
  bool read_wrapped_id(const Line& line) {
    constexpr uint64_t kMostLines = 8;
    Sighting* block = out().block_of(kPytest);
    if (block == nullptr || line.number > block->line + kMostLines || line.body.front() == '=' ||
        is_failing_status(before(line.body, " "))) {
      wrapped_id_.clear();
      return false;
    }
    const std::optional<std::string_view> message = continue_id(wrapped_id_, line.body);
    if (!message) return false;
    out().discard();
    return open_summary(std::exchange(wrapped_id_, {}), *message);
  }

  /// An exception's text may quote any runner.
  bool claim_as_text(const Line& line) {
    out().append(line.text);
    return true;
  }

  Sighting sighting_of(std::string_view id) {
    Sighting sighting = out().sighting(kPytest, id);
    sighting.short_name = header_of_node(id);
    return sighting;
  }

  /// `FAILED id - message`, also with a duration or a subtest's parameters before the id.
  bool read_summary(std::string_view text) {
    const std::string_view status = consume_while(text, is_upper);
    const bool failed = is_failing_status(status);
    if (!failed && !is_one_of(status, {"PASSED", "XFAIL", "XPASS", "SKIPPED"})) return false;
    while (starts_with_any(trim_left(text), {"(", "["})) {
      text = trim_left(text);
      const size_t close = closing_bracket(text, 0);
      if (close == kNotFound) return false;
      text.remove_prefix(close + 1);
    }
    if (!consume(text, " ")) return false;
    if (failed && is_node_id(text) && is_unfinished_id(text) && !contains(text, " - ")) {
      wrapped_id_ = text;
      return open_summary(text, "");
    }
    const std::string_view id = consume_node_id(text);
    const bool listed = section_ == Section::summary && (text.empty() || text.starts_with("- "));
    if (!listed && !is_node_id(id)) return false;
    if (!listed && !contains(id, "::") && !text.empty() && !text.starts_with("- ")) return false;
    out().close();
    if (failed && consume(text, "- ")) return open_summary(id, text);
    conclude(id, status);
    return true;
  }

  bool open_summary(std::string_view id, std::string_view message) {
    Sighting sighting = sighting_of(id);
    sighting.crashed = message.starts_with("worker 'gw");
    out().open_unterminated(std::move(sighting), Role::summary);
    out().append(message);
    return true;
  }

  bool conclude(std::string_view id, std::string_view text) {
    consume(text, "('");
    const std::string_view status = consume_while(text, is_upper);
    if (status == "PASSED") {
      out().pass(id);
    } else if (is_failing_status(status)) {
      // A logger's level after the id is the test's own output.
      if (status == "ERROR" && !text.empty() && !text.ends_with(']')) return false;
      Sighting sighting = sighting_of(id);
      if (status == "RERUN") sighting.standing = Standing::retried;
      // A paste may have the failure's text right under its status.
      out().open_unterminated(std::move(sighting),
                              section_ == Section::summary ? Role::summary : Role::status);
    } else if (!starts_with_any(status, {"SKIP", "XFAIL", "XPASS", "SUB"})) {
      return false;
    }
    running_.clear();
    return true;
  }

  /// xdist: `[gw0] [ 50%] FAILED id`.
  bool read_worker_status(std::string_view text) {
    if (!consume(text, "[gw")) return false;
    text = after(text, "] ");
    if (text.starts_with('[')) text = after(text, "] ");
    // With `console_output_style = times`, a duration stands in place of the percentage.
    consume_while(text, [](char c) { return !is_upper(c); });
    running_.clear();
    return read_summary(text);
  }

  /// With -q, `..s. [ 40%]` is the first sign of a run.
  bool read_quiet_progress(std::string_view text) {
    if (!text.ends_with("%]") || section_ != Section::progress) return false;
    const std::string_view marks = before(text, " ");
    if (marks.find_first_not_of(".sxXFER") != kNotFound || !trim(after(text, " ")).starts_with('['))
      return false;
    if (!quiet_ || quiet_->is_done) {
      finish();
      out().begin_session(kPytest);
      quiet_.emplace();
    }
    quiet_->passed += static_cast<uint64_t>(std::ranges::count(marks, '.'));
    quiet_->is_green = quiet_->is_green && marks.find_first_of("FE") == kNotFound;
    quiet_->is_done = text.ends_with("100%]");
    return true;
  }

  /// The lines below the banner.
  bool read_setting(std::string_view text) {
    if (text.starts_with("run-last-failure: ")) {
      may_run_none_ = true;
      out().note_rerun();
    }
    if (text.starts_with("created: ") || text.starts_with("gw0 ")) has_workers_ = true;
    if (!starts_with_any(text, {"platform ", "rootdir: ", "cachedir: ", "configfile: "}) ||
        !out().in_session_of(kPytest))
      return false;
    out().add_to_variant(text);
    return true;
  }

  /// With -v: `id PASSED [ 50%]`. Without capture the status follows on a later line.
  bool read_progress(std::string_view text) {
    if (is_one_of(text.substr(0, 1), {"p", "r", "c", "g"}) && read_setting(text)) return true;
    if (text.back() == '=' && text.front() != '=' && contains(text, "= test session starts =")) {
      // The run before was killed in the middle of its line, or its test has started this one.
      running_.clear();
      return read_banner("test session starts");
    }
    if ((quiet_ || !out().in_session_of(kPytest)) && read_quiet_progress(text)) return true;
    const size_t colon = text.find(':');
    const std::string_view path = text.substr(0, colon);
    if (text.back() == '+' || path.ends_with("Fatal Python error")) return read_crash(text);
    if (colon == kNotFound || !path.ends_with(".py") || !text.substr(colon).starts_with("::") ||
        contains(path, " ") || section_ != Section::progress) {
      return false;
    }
    const std::string_view id = consume_node_id(text);
    // A summary that was pasted without its status column.
    if (consume(text, "- ") && contains(before(text, ":"), "Error")) return open_summary(id, text);
    if (consume(text, "<- ")) text = after(text, " ");
    out().close_test();
    if (conclude(id, text) || conclude(id, after_last(before(text, " ["), " "))) return true;
    if (!has_workers_) running_ = id;
    read_crash(text);
    return true;
  }

  bool read_late_status(std::string_view body) {
    return !running_.empty() && conclude(std::string(running_), body);
  }

  /// The interpreter's last words, and pytest-timeout's. Their stack names the test.
  bool read_crash(std::string_view text) {
    const bool fatal = contains(text, "Fatal Python error: ");
    const bool timeout = text.ends_with("+++") && contains(text, "+ Timeout +");
    if ((!fatal && !timeout) || has_workers_) return false;
    Sighting sighting = running_.empty() ? out().sighting(kPytest, "") : sighting_of(running_);
    sighting.crashed = true;
    out().open_unterminated(std::move(sighting));
    out().append(fatal ? text.substr(text.find("Fatal")) : "Timeout");
    running_.clear();
    return true;
  }

  Section section_ = Section::progress;
  std::optional<QuietRun> quiet_;
  LineStyle line_style_{out(), kPytest};
  std::string running_;
  std::string wrapped_id_;
  bool has_headers_ = false;
  bool has_workers_ = false;
  bool may_run_none_ = false;  ///< It runs only the tests that failed last time.
  bool captured_ = false;
  int nested_ = 0;
};

}  // namespace

std::unique_ptr<Runner> make_pytest(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Pytest>(transcript);
}

}  // namespace nearmiss
