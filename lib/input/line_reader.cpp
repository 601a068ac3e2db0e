#include "input/line_reader.hpp"

#include <algorithm>
#include <array>

#include "input/escapes.hpp"
#include "input/learned_prefix.hpp"
#include "input/line_splitter.hpp"
#include "input/prefixes.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Text that is copied from a web page has these in place of spaces.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr uint64_t kLongestPaste = 1000;

/// Peels the envelopes of one log. They nest, so it loops until none is left.
class Peeler {
 public:
  /// Returns false for a line that no test printed.
  bool peel(const RawLine& raw, Line& line) {
    std::string_view text = raw.text;
    if (raw.has_escapes) {
      strip_escapes(text, clean_);
      text = clean_;
    }
    if (raw.number <= kLongestPaste && contains(text, kNoBreakSpace)) {
      text = clean_ = replace_all(text, kNoBreakSpace, " ");
    }
    text = trim_right(text);
    if (raw.is_cut && !text.empty() && (is_digit(text.back()) || text.back() == '.')) {
      text = marked_ = std::string(text).append(kCutMark);
    }

    line.number = raw.number;
    line.tag = {};
    line.is_boundary = false;
    from_gitlab_ = continues_ = false;
    stream_.clear();
    quotes_ = 0;
    bool learned = false;
    if (!columns_.empty() || !consume_github_stamp(text)) peel_job_columns(text, line);
    // Each round removes something, and the bound only spares a line of nothing but prefixes.
    constexpr int kMostEnvelopes = 12;
    for (int round = 0; round < kMostEnvelopes && !text.empty(); ++round) {
      if (peel_known(text, line)) continue;
      if (learned || !peel_learned(text, raw.number)) break;
      learned = true;
    }
    // A quoted paste may have blank lines that are not quoted.
    if (!text.empty() || quotes_ > 0) quotes_before_ = quotes_;

    line.text = text;
    line.body = trim_left(text);
    line.stream = stream_;
    line.is_boundary = line.is_boundary || line.body.starts_with("```");
    return !is_echoed_script(raw, line);
  }

  bool from_gitlab() const { return from_gitlab_; }
  bool continues_previous() const { return continues_; }

 private:
  void peel_job_columns(std::string_view& text, Line& line) {
    // The later lines of a message have no time stamp, but the same columns.
    const bool same = !columns_.empty() && (consume(text, columns_) || text == trim(columns_));
    if (same && text == trim(columns_)) text = {};
    if (!same) {
      if (const std::string_view columns = consume_job_columns(text); !columns.empty()) {
        columns_ = columns.substr(columns.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
        line.is_boundary = true;
      }
    }
    if (!columns_.empty()) line.job = before(columns_, "\t");
  }

  bool peel_known(std::string_view& text, Line& line) {
    // The first byte rules out most shapes.
    const char first = text.front();
    if (is_letter(first)) return peel_stream_tag(text);
    if (first == ' ' && !text.starts_with(" [S")) return peel_quote(text);
    if (consume(text, kByteOrderMark) || consume_github_stamp(text)) return true;
    if (consume_stamp(text)) {
      if (consume_gitlab_stream(text, continues_)) from_gitlab_ = true;
      return true;
    }
    if (const std::string_view tag = consume_workflow_tag(text); !tag.empty()) {
      line.tag = tag;
      line.is_boundary = line.is_boundary || tag == "section" ||
                         (tag == "group" && text.starts_with("Run ")) ||
                         text.starts_with("Process completed with exit code");
      return true;
    }
    return peel_stream_tag(text) || peel_quote(text);
  }

  bool peel_stream_tag(std::string_view& text) {
    const std::string_view name = consume_stream_tag(text);
    if (name.empty()) return false;
    if (!stream_.empty()) stream_ += '/';
    stream_ += name;
    return true;
  }

  /// pytest marks a source line with `>` and at least three spaces. That is a quote only where the
  /// line before was quoted as deep.
  bool peel_quote(std::string_view& text) {
    std::string_view rest = trim_left(text);
    if (!consume(rest, ">") || !(rest.empty() || consume(rest, " "))) return false;
    if (rest.starts_with("  ") && quotes_ >= quotes_before_) return false;
    ++quotes_;
    text = rest;
    return true;
  }

  /// A paste is short, so all of it is searched; in a long log only a runner's first line is.
  bool peel_learned(std::string_view& text, uint64_t number) {
    if (learned_.is_known() && learned_.consume_from(text)) return true;
    return (number <= kLongestPaste || may_open_a_run(text)) && learned_.learn_from(text);
  }

  /// GitHub echoes each step's script in bold cyan before running it.
  bool is_echoed_script(const RawLine& raw, const Line& line) {
    if (!line.tag.empty()) in_step_header_ = line.tag == "group" && line.is_boundary;
    return in_step_header_ && raw.has_escapes && contains(raw.text, "[36;1m");
  }

  std::string clean_;
  std::string marked_;
  std::string columns_;
  std::string stream_;
  LearnedPrefix learned_;
  int quotes_ = 0;
  int quotes_before_ = 0;
  bool from_gitlab_ = false;
  bool continues_ = false;
  bool in_step_header_ = false;
};

/// GitLab splits a line that was written in pieces, so each line waits for the one after it.
class HeldLine {
 public:
  void hold(const Line& line) {
    line_ = line;
    owned_ = {std::string(line.text), std::string(line.job), std::string(line.stream),
              std::string(line.tag)};
    held_ = true;
  }

  bool is_waiting() const { return held_; }

  bool extend(std::string_view text) {
    if (!held_ || owned_[0].size() > limits::kLineBytes) return false;
    // The space that ended the first piece was trimmed with the line's end.
    if (owned_[0].ends_with("...") || starts_with_any(text, {"PASSED", "FAILED", "ERROR"})) {
      owned_[0] += ' ';
    }
    owned_[0] += text;
    return true;
  }

  bool release(const std::function<bool(const Line&)>& receive) {
    if (!held_) return true;
    held_ = false;
    line_.text = owned_[0];
    line_.body = trim_left(line_.text);
    line_.job = owned_[1];
    line_.stream = owned_[2];
    line_.tag = owned_[3];
    return receive(line_);
  }

 private:
  Line line_;
  std::array<std::string, 4> owned_;
  bool held_ = false;
};

}  // namespace

LinesRead read_lines(ByteSource& source, const std::function<bool(const Line&)>& receive) {
  LineSplitter splitter(source);
  Peeler peeler;
  HeldLine held;
  Line line;
  for (RawLine raw; splitter.next(raw);) {
    if (!peeler.peel(raw, line)) continue;
    if (peeler.continues_previous() && held.extend(line.text)) continue;
    if (held.is_waiting() && !held.release(receive)) break;
    if (peeler.from_gitlab()) {
      held.hold(line);
    } else if (!receive(line)) {
      break;
    }
  }
  held.release(receive);
  return {splitter.error(), splitter.overlong_lines()};
}

}  // namespace nearmiss
