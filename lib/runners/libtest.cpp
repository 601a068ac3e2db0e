// `cargo test`.

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kCargo = "cargo";

bool is_test_path(std::string_view text) {
  std::string_view rest = text;
  consume_while(rest, [](char c) { return is_word(c) || c == ':' || c == '#'; });
  const bool doc_test = contains(text, " - ") && contains(text, "(line ") && text.ends_with(')');
  return doc_test || (rest.empty() && !text.empty() && !text.ends_with(':'));
}

/// Whether one more name may wait in a list. No real run comes near either bound.
bool has_room(size_t waiting, std::string_view name) {
  return waiting < 1024 && name.size() < 4096;
}

struct TestBinary {
  std::string name;
  std::string hash;  ///< Differs between feature sets.
};

/// `Running unittests src/lib.rs (target/debug/deps/name-0123456789abcdef.exe)`
std::optional<TestBinary> binary_in(std::string_view line) {
  constexpr size_t kHashDigits = 16;
  consume_suffix(line, ")");
  std::string_view name = before(file_name(line), ".");
  const std::string_view hash = after_last(name, "-");
  if (hash.size() != kHashDigits || hash.find_first_not_of("0123456789abcdef") != kNotFound)
    return std::nullopt;
  name.remove_suffix(hash.size());
  if (!consume_suffix(name, "-") || name.empty() || contains(name, " ")) return std::nullopt;
  return TestBinary{std::string(name), std::string(hash)};
}

class Libtest : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"test ", "thread '", "panicked at ", "process didn't", "---- ", "running ", "Running ",
             "Doc-tests ", "failures:", "successes:"},
            {" --- FAILED"}};
  }
  bool wants_every_line() const override {
    return listing_ || after_binary_line_ || !running_.empty() || !just_failed_.empty();
  }

  bool read(const Line& line) override {
    std::string_view body = line.body;
    const bool follows_binary = std::exchange(after_binary_line_, false);
    if (listing_ && read_listed(line)) return true;
    if (!just_failed_.empty()) read_bare_message(body);
    switch (body.front()) {
      case 't':
        if (consume(body, "test ")) return read_status(body);
        return body.starts_with("thread '") && read_panic(body);
      case 'p':
        if (body.starts_with("panicked at ")) return read_panic(body);
        return body.starts_with("process didn't exit successfully") && read_crash(body);
      case '-':
        return consume(body, "---- ") && consume_suffix(body, " ----") && read_header(body);
      case 'r':
        return consume(body, "running ") && read_start(body);
      case 'R':
      case 'D':
        return read_binary(body, follows_binary);
      case 'f':
      case 's':
        if ((body == "failures:" || body == "successes:") && may_speak()) {
          out().close();
          in_successes_ = body.front() == 's';
          listing_ = !in_successes_;
          return true;
        }
        break;
      default:
        break;
    }
    if (!running_.empty() && (body == "ok" || body == "FAILED")) return conclude(running_, body);
    return body.back() == 'D' && consume_suffix(body, " --- FAILED") && conclude(body, "FAILED");
  }

  void finish() override {
    // Only a test that libtest itself found slow is known to be the one that hung.
    for (const std::string& test : slow_) report_crash(test, "did not finish");
    if (!running_.empty() && out().in_session_of(kCargo)) report_crash(running_, "did not finish");
    reset();
    binaries_.clear();
  }

 private:
  bool may_speak() { return out().is_free() || out().block_of(kCargo) != nullptr; }

  bool has_failed(std::string_view test) const { return failed_.contains(stable_hash(test)); }

  void reset() {
    running_.clear();
    just_failed_.clear();
    slow_.clear();
    failed_.clear();
    listing_ = in_successes_ = crash_is_named_ = false;
  }

  /// cargo names a binary on stderr, which can overtake the results of the binaries before it.
  bool read_binary(std::string_view body, bool follows_binary) {
    if (!starts_with_any(body, {"Running ", "Doc-tests "})) return false;
    std::optional<TestBinary> binary =
        body.front() == 'R' ? binary_in(body) : TestBinary{.name = std::string(body)};
    if (!binary) return false;
    // A binary with a harness of its own never starts a session.
    if (!follows_binary && !out().in_session_of(kCargo)) binaries_.clear();
    if (has_room(binaries_.size(), body)) binaries_.push_back(std::move(*binary));
    after_binary_line_ = true;
    return true;
  }

  bool read_start(std::string_view rest) {
    const std::string_view count = consume_while(rest, is_digit);
    if (count.empty() || (rest != " tests" && rest != " test")) return false;
    reset();
    out().begin_session(kCargo);
    if (!binaries_.empty()) {
      out().set_suite(binaries_.front().name);
      out().add_to_variant(binaries_.front().hash);
      binaries_.pop_front();
    }
    return true;
  }

  bool read_status(std::string_view rest) {
    if (consume(rest, "result: ")) {
      if (!contains(rest, " passed")) return false;
      reset();
      out().note_skips(count_before(rest, " ignored") + count_before(rest, " filtered out"));
      out().end_session(kCargo, count_before(rest, " failed"), count_before(rest, " passed"));
      return true;
    }
    if (consume_suffix(rest, " has been running for over 60 seconds")) {
      if (has_room(slow_.size(), rest)) slow_.emplace(rest);
      return true;
    }
    const size_t dots = rest.find(" ...");
    if (dots == kNotFound) return false;
    std::string_view test = rest.substr(0, dots);
    const std::string_view result = trim_left(rest.substr(dots + 4));
    for (const std::string_view mode : {" - should panic", " - compile fail", " - compile"}) {
      consume_suffix(test, mode);
    }
    if (is_one_of(before(result, " "), {"ok", "FAILED", "ignored", "ignored,", "bench:"})) {
      return conclude(test, before(result, " "));
    }
    // With one thread and no capture, the test's own output comes before its result.
    if (!out().in_session_of(kCargo) && !contains(test, "::")) return false;
    running_ = test;
    out().open_presumed(kCargo, test);
    out().append(result);
    return true;
  }

  bool conclude(std::string_view test, std::string_view result) {
    if (result == "ok" && !running_.empty() && out().block_of(kCargo) != nullptr) out().discard();
    out().close_test();
    if (result == "ok") out().pass(test);
    if (result == "FAILED") {
      fail(test);
      just_failed_ = test;
    }
    if (!slow_.empty()) slow_.erase(std::string(test));
    running_.clear();
    return true;
  }

  void fail(std::string_view test) {
    failed_.insert(stable_hash(test));
    out().report(out().sighting(kCargo, test));
  }

  /// A paste may have the message right under the status, with no header and no panic line.
  void read_bare_message(std::string_view body) {
    const std::string test = std::exchange(just_failed_, {});
    if (starts_with_any(body, {"assert", "left: ", "called `", "Tensors are not "}))
      out().open_unterminated(out().sighting(kCargo, test));
  }

  bool read_listed(const Line& line) {
    const bool plausible =
        line.text.size() > line.body.size() || contains(line.body, "::") || has_failed(line.body);
    listing_ = plausible && (is_test_path(line.body) || has_failed(line.body));
    if (listing_) fail(line.body);
    return listing_;
  }

  bool read_header(std::string_view test) {
    const bool captured = consume_suffix(test, " stdout") || consume_suffix(test, " stderr");
    if (!captured && !has_failed(test)) return false;
    Sighting sighting = out().sighting(kCargo, test);
    if (in_successes_) sighting.standing = Standing::presumed;
    out().open(std::move(sighting));
    return true;
  }

  /// A test's thread bears its name. Any other thread belongs to the test around it.
  bool read_panic(std::string_view body) {
    const bool overflowed = body.ends_with("has overflowed its stack");
    if (!may_speak() || !(overflowed || contains(body, "panicked at "))) return false;
    std::string_view test = body.starts_with("thread '") ? before(after(body, "'"), "' ") : "";
    const Sighting* block = out().block_of(kCargo);
    const bool has_header = block != nullptr && block->standing == Standing::failed;
    const bool surely_a_test = contains(test, "::") || has_failed(test);
    if (!is_test_path(test) || test == "main" || (has_header && !surely_a_test)) {
      test = has_header ? block->test : running_;
    }
    if (overflowed) {
      report_crash(test, body);
      return true;
    }
    if (block != nullptr && block->test == test) {
      out().keep_open();
    } else if (test.empty()) {
      if (out().block() == nullptr) out().open_unnamed(kCargo);
      out().keep_open();
    } else {
      Sighting sighting = out().sighting(kCargo, test);
      sighting.standing = Standing::presumed;
      out().open_unterminated(std::move(sighting));
    }
    out().append(body);
    return true;
  }

  bool read_crash(std::string_view body) {
    if (!out().in_session_of(kCargo)) return false;
    const std::string cause = "the test binary died: (" + std::string(after_last(body, "` ("));
    if (!crash_is_named_) report_crash(running_, cause);
    reset();
    return true;
  }

  void report_crash(std::string_view test, std::string_view cause) {
    Sighting sighting = out().sighting(kCargo, test);
    sighting.crashed = true;
    out().report_cause(std::move(sighting), cause);
    crash_is_named_ = true;
  }

  std::deque<TestBinary> binaries_;
  std::string running_;
  std::string just_failed_;
  std::set<std::string, std::less<>> slow_;
  std::set<uint64_t> failed_;
  bool after_binary_line_ = false;
  bool listing_ = false;
  bool in_successes_ = false;
  bool crash_is_named_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_libtest(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Libtest>(transcript);
}

}  // namespace nearmiss
