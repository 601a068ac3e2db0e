// `go test`, with or without -v, and with -json.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "input/go_event.hpp"
#include "runners/go_packages.hpp"
#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

bool is_go_test(std::string_view name) {
  return starts_with_any(name, {"Test", "Example", "Fuzz", "Benchmark"});
}

GoResult go_result_named(std::string_view word) {
  if (is_one_of(word, {"PASS", "pass", "ok"})) return GoResult::pass;
  if (is_one_of(word, {"FAIL", "fail"})) return GoResult::fail;
  return is_one_of(word, {"SKIP", "skip"}) ? GoResult::skip : GoResult::unknown;
}

/// `a_test.go:12: …`, or a line of testify's. Pastes lose the indentation that marks them.
bool is_go_message(std::string_view text) {
  return contains(before(text, " "), ".go:") ||
         starts_with_any(text, {"Error Trace:", "Error: ", "Error:\t", "Test: ", "Messages:"});
}

struct GoStatus {
  GoResult result;
  std::string_view test;
};

/// `--- FAIL: TestSum (0.00s)`. A test's output in front of it need not end in a line feed.
std::optional<GoStatus> parse_go_status(std::string_view text) {
  if (!contains(text, "--- ")) return std::nullopt;
  // A line that a test logs is whole, so it only quotes a result.
  const bool is_logged =
      is_space(text.front()) ? is_go_message(trim(text)) : contains(before(text, " "), ".go:");
  text = trim(text);
  if (!text.starts_with("--- ") && (is_logged || !text.ends_with("s)"))) return std::nullopt;
  text = after_last(text, "--- ");
  const GoStatus status{go_result_named(before(text, ": ")), trim(before(after(text, ": "), " ("))};
  return status.result != GoResult::unknown && is_go_test(status.test) ? std::optional(status)
                                                                       : std::nullopt;
}

class Go : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"=== ", "--- ", "ok ", "PASS", "FAIL", "{\"", "panic: ", "Error Trace:"}};
  }
  bool wants_every_line() const override { return current_ != nullptr; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (const auto event = body.starts_with("{\"") ? parse_go_event(body) : std::nullopt)
      return read_event(*event);
    const size_t indent = line.text.size() - body.size();
    if (read_start(body) || read_status(line.text, indent) || read_end(body)) return true;
    if (!is_running_ && current_ != nullptr) find_owner(body, indent);
    if (current_ == nullptr && body.starts_with("panic: ") && out().is_free()) turn_to({});
    if (current_ == nullptr) {
      if (body.starts_with("Error Trace:")) out().begin_failed_check(kGo);
      return false;
    }
    packages_.append(*current_, std::string(line.text) + '\n');
    // A panic outside the tests may be any program's.
    return !current_->test.empty();
  }

  void finish() override {
    // A test binary that is run by itself names no package.
    if (last_word_ != GoResult::unknown) packages_.end({}, {}, last_word_);
    packages_.abandon();
    leave_package();
  }

 private:
  void turn_to(std::string_view test) { current_ = &packages_.test_named({}, test); }

  void leave_package() {
    current_ = nullptr;
    is_running_ = false;
    last_word_ = GoResult::unknown;
    failed_above_.clear();
  }

  /// Without -v, a test's lines are indented below its result, also after those of its subtests.
  void find_owner(std::string_view text, size_t indent) {
    while (failed_above_.size() > 1 && indent > 0 && indent <= failed_above_.back().first) {
      failed_above_.pop_back();
      turn_to(failed_above_.back().second);
    }
    // An example's output is not indented.
    const bool is_unrelated = indent == 0 && !is_go_message(text) && !is_go_crash(text) &&
                              !current_->crashed && !current_->test.starts_with("Example");
    if (is_unrelated || text.starts_with("panic: test timed out")) current_ = nullptr;
  }

  bool read_start(std::string_view text) {
    if (!starts_with_any(text, {"=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE "})) return false;
    const std::string_view name = trim(after(after(text, " "), " "));
    if (!is_go_test(name)) return false;
    // The binary before this one has ended.
    if (last_word_ != GoResult::unknown) finish();
    if (out().is_idle()) out().begin_session(kGo);
    turn_to(name);
    is_running_ = true;
    return true;
  }

  bool read_status(std::string_view text, size_t indent) {
    const std::optional<GoStatus> status = parse_go_status(text);
    if (!status) return false;
    if (last_word_ != GoResult::unknown) finish();
    out().close_test();
    packages_.conclude({}, status->test, status->result);
    is_running_ = false;
    current_ = nullptr;
    if (status->result != GoResult::fail) return true;
    turn_to(status->test);
    std::erase_if(failed_above_, [&](const auto& above) { return above.first >= indent; });
    failed_above_.emplace_back(indent, status->test);
    return true;
  }

  bool read_end(std::string_view text) {
    if (is_one_of(text, {"PASS", "FAIL"}) && packages_.has({}) && !is_running_) {
      last_word_ = go_result_named(text);
      out().let_others_in(kGo);
      current_ = nullptr;
      return true;
    }
    static const Pattern kEnd(
        R"(^(ok|FAIL)\s+(\S+)\s+(?:\d+\.\d{3}s|\(cached\)|\[((?:build|setup) failed)\]))");
    const Match end = starts_with_any(text, {"ok", "FAIL"}) ? kEnd.find(text) : Match{};
    if (!end) return false;
    packages_.append(packages_.test_named({}, {}), end[3]);
    packages_.end({}, end[2], go_result_named(end[1]));
    leave_package();
    return true;
  }

  bool read_event(const GoEvent& event) {
    if (out().is_idle()) out().begin_session(kGo);
    current_ = nullptr;
    const GoResult result = go_result_named(event.action);
    const bool is_a_banner = starts_with_any(trim_left(event.output), {"=== ", "--- "});
    if (result != GoResult::unknown && event.test.empty()) {
      packages_.end(event.package, event.package, result);
    } else if (result != GoResult::unknown) {
      packages_.conclude(event.package, event.test, result);
    } else if (const auto status = is_a_banner ? std::nullopt : parse_go_status(event.output)) {
      // No event of its own follows a result in the middle of a line.
      packages_.conclude(event.package, status->test, status->result);
    } else if (event.action == "run" || (event.action == "output" && !is_a_banner)) {
      packages_.append(packages_.test_named(event.package, event.test), event.output);
    }
    return true;
  }

  GoPackages packages_{out()};
  Sighting* current_ = nullptr;  ///< The test that the next lines belong to.
  bool is_running_ = false;      ///< So its own output need not be indented.
  /// The failed test that was named last and its parents, each with its indentation.
  std::vector<std::pair<size_t, std::string>> failed_above_;
  GoResult last_word_ = GoResult::unknown;  ///< The bare PASS or FAIL that a binary ends with.
};

}  // namespace

std::unique_ptr<Runner> make_go(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Go>(transcript);
}

}  // namespace nearmiss
