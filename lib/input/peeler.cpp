#include "input/peeler.hpp"

#include <utility>

#include "input/escapes.hpp"
#include "input/prefixes.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

// Text that is copied from a web page has these in place of spaces.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr uint64_t kLongestPaste = 1000;

/// GitHub echoes each step's script in bold cyan before running it.
bool is_in_bold_cyan(const RawLine& raw) {
  return raw.has_escapes && contains({raw.text.data(), raw.text.size()}, "[36;1m");
}

}  // namespace

std::string_view Peeler::compose(std::string text) {
  return block_->composed.emplace_back(std::move(text));
}

std::string_view Peeler::clean(const RawLine& raw) {
  std::string_view text(raw.text.data(), raw.text.size());
  if (raw.has_escapes) text = strip_escapes(raw.text);
  if (raw.number <= kLongestPaste && contains(text, kNoBreakSpace))
    text = compose(replace_all(text, kNoBreakSpace, " "));
  text = trim_right(text);
  if (raw.is_cut && !text.empty() && (is_digit(text.back()) || text.back() == '.'))
    text = compose(std::string(text).append(kCutMark));
  return text;
}

inline void Peeler::peel_job_columns(Line& line) {
  // After a time stamp, tabs are the program's own.
  if (std::string_view rest = line.text; columns_.empty() && consume_github_stamp(rest)) return;
  // The later lines of a message have no time stamp, but the same columns.
  if (!columns_.empty() && consume(line.text, columns_)) return;
  if (!columns_.empty() && line.text == trim(columns_)) {
    line.text = {};
  } else if (std::string_view columns = consume_job_columns(line.text); !columns.empty()) {
    consume(columns, kByteOrderMark);
    columns_ = columns;
    line.job = before(columns, "\t");
    line.is_boundary = true;
  }
}

inline bool Peeler::peel_stamp(Line& line) {
  if (!consume_stamp(line.text)) return false;
  if (consume_gitlab_stream(line.text, line.continues)) line.from_gitlab = true;
  return true;
}

bool Peeler::peel_workflow_tag(Line& line) {
  const std::string_view tag = consume_workflow_tag(line.text);
  if (tag.empty()) return false;
  line.has_tag = true;
  line.is_boundary = line.is_boundary || tag == "section" ||
                     (tag == "group" && line.text.starts_with("Run ")) ||
                     line.text.starts_with("Process completed with exit code");
  in_step_header_ = tag == "group" && line.is_boundary;
  return true;
}

inline bool Peeler::peel_stream_tag(Line& line) {
  const std::string_view name = consume_stream_tag(line.text);
  if (name.empty()) return false;
  line.stream =
      line.stream.empty() ? name : compose(std::string(line.stream).append("/").append(name));
  return true;
}

/// pytest marks a source line with `>` and at least three spaces. That is a quote only where the
/// line before was quoted as deep.
bool Peeler::peel_quote(Line& line) {
  std::string_view rest = line.body.substr(1);
  if (!rest.empty() && !consume(rest, " ")) return false;
  if (rest.starts_with("  ") && quotes_ >= quotes_before_) return false;
  ++quotes_;
  line.text = rest;
  return true;
}

/// The first byte rules out most shapes.
inline bool Peeler::peel_known(Line& line) {
  const char first = line.body.front();
  if (first == '>') return peel_quote(line);
  if (first == '[') return peel_stamp(line);
  if (line.body.size() < line.text.size()) return false;
  if (is_digit(first)) return peel_stamp(line) || peel_stream_tag(line);
  if (first == '#' && peel_workflow_tag(line)) return true;
  return consume(line.text, kByteOrderMark) || peel_stream_tag(line);
}

/// A paste is short, so all of it is searched; in a long log only a runner's first line is.
inline bool Peeler::peel_learned(Line& line) {
  if (learned_.is_known() && learned_.consume_from(line.text)) return true;
  return (line.number <= kLongestPaste || may_open_a_run(line.text)) &&
         learned_.learn_from(line.text);
}

/// Prefixes nest. Each round removes one, and the bound only spares a line of nothing else.
inline void Peeler::peel_prefixes(Line& line) {
  constexpr int kMostPrefixes = 12;
  bool has_peeled_learned = false;
  for (int round = 0; round < kMostPrefixes && !line.body.empty(); ++round) {
    if (!peel_known(line) && (std::exchange(has_peeled_learned, true) || !peel_learned(line)))
      break;
    line.body = trim_left(line.text);
  }
  if (line.body.starts_with("```")) line.is_boundary = true;
}

void Peeler::peel(LineBlock& block) {
  block_ = &block;
  block.lines.clear();
  block.composed.clear();
  for (const RawLine& raw : block.raw_lines) {
    const bool is_echoed_script = in_step_header_ && is_in_bold_cyan(raw);
    Line& line = block.lines.emplace_back();
    const bool is_clean = !raw.has_escapes && !raw.is_cut && raw.number > kLongestPaste;
    line.text = is_clean ? trim_right({raw.text.data(), raw.text.size()}) : clean(raw);
    line.number = raw.number;
    if (raw.has_tab) peel_job_columns(line);
    consume_github_stamp(line.text);
    line.body = trim_left(line.text);
    quotes_ = 0;
    peel_prefixes(line);
    // A quoted paste may have blank lines that are not quoted.
    if (!line.text.empty() || quotes_ > 0) quotes_before_ = quotes_;
    if (is_echoed_script && !line.is_boundary) block.lines.pop_back();
  }
}

}  // namespace nearmiss
