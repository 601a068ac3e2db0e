#include "source/tokens.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/limits.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss::source {
namespace {

// Each `*_length` function measures what starts its text: 0 if it is something else, and kNotFound
// if it never ends.

size_t length_through(std::string_view text, std::string_view end, size_t from) {
  const size_t at = text.find(end, from);
  return at == kNotFound ? kNotFound : at + end.size();
}

size_t nested_comment_length(std::string_view text) {
  std::string_view rest = text;
  int depth = 0;
  do {
    if (consume(rest, "/*")) {
      ++depth;
    } else if (consume(rest, "*/")) {
      --depth;
    } else if (rest.empty()) {
      return kNotFound;
    } else {
      rest.remove_prefix(1);
    }
  } while (depth > 0);
  return text.size() - rest.size();
}

size_t comment_length(std::string_view text, Language language) {
  if (text.starts_with(language == Language::python ? "#" : "//")) return before(text, "\n").size();
  if (language == Language::python || !text.starts_with("/*")) return 0;
  return language == Language::rust ? nested_comment_length(text) : length_through(text, "*/", 2);
}

size_t quoted_length(std::string_view text, size_t start, std::string_view quote, bool has_lines) {
  for (size_t i = start + quote.size(); i < text.size(); ++i) {
    if (text[i] == '\\') {
      i += text.substr(i).starts_with("\\\r\n") ? 2 : 1;
    } else if (text.substr(i).starts_with(quote)) {
      return i + quote.size();
    } else if (text[i] == '\n' && !has_lines) {
      break;
    }
  }
  return kNotFound;
}

/// With its prefix, such as `rb` or `u8R`.
size_t string_length(std::string_view text, Language language) {
  constexpr size_t kLongestPrefix = 3;
  std::string_view rest = text;
  const std::string_view prefix = consume_while(rest, is_word);
  if (prefix.size() > kLongestPrefix || prefix.find_first_not_of("rRbBfFuUtTLc8") != kNotFound ||
      prefix.starts_with('8'))
    return 0;
  if (language == Language::rust && prefix.ends_with('r')) {
    const std::string hashes(consume_while(rest, [](char c) { return c == '#'; }));
    return rest.starts_with('"') ? length_through(text, '"' + hashes, offset_in(text, rest) + 1)
                                 : 0;
  }
  if (!starts_with_any(rest, {"\"", "'"})) return 0;
  if (language == Language::python && starts_with_any(rest, {R"(""")", "'''"}))
    return quoted_length(text, prefix.size(), rest.substr(0, 3), true);
  if (language == Language::cpp && prefix.ends_with('R'))
    return length_through(text, fmt::format("){}\"", before(rest.substr(1), "(")), prefix.size());
  const bool is_lifetime = language == Language::rust && rest.front() == '\'' && rest.size() > 2 &&
                           is_word(rest[1]) && rest[2] != '\'';
  return is_lifetime ? 0
                     : quoted_length(text, prefix.size(), rest.substr(0, 1),
                                     language == Language::rust && rest.front() == '"');
}

size_t number_length(std::string_view text, Language language) {
  const auto at = [&](size_t i) { return i < text.size() ? text[i] : ' '; };
  const bool is_rust = language == Language::rust;
  if (!is_digit(at(0)) && !(at(0) == '.' && is_digit(at(1)) && !is_rust)) return 0;
  size_t length = 1;
  for (;; ++length) {
    const char c = at(length);
    const char next = at(length + 1);
    // In Rust, `1..2` is a range and `1.max(x)` a call.
    const bool is_point = c == '.' && next != '.' && !(is_rust && is_word(next) && !is_digit(next));
    const bool is_sign = (c == '-' || c == '+') && (text[length - 1] | ' ') == 'e';
    const bool is_separator = c == '\'' && language == Language::cpp && is_word(next);
    if (!is_word(c) && !is_point && !is_sign && !is_separator) return length;
  }
}

size_t name_length(std::string_view text) {
  return consume_while(text, [](char c) { return is_word(c) || c == '$' || (c & 0x80) != 0; })
      .size();
}

size_t mark_length(std::string_view text, Language language) {
  if (starts_with_any(text, {"==", "!=", "<=", ">=", "->", "+=", "-=", "*=", "/=", "|=", "<<"}))
    return 2;
  if (language == Language::python) return starts_with_any(text, {"**", "//", ":=", ">>"}) ? 2 : 1;
  return starts_with_any(text, {"::", "&&", "||", "=>", ".."}) ? 2 : 1;
}

class Tokeniser {
 public:
  Tokeniser(std::string_view text, Language language) : text_(text), language_(language) {
    if (text.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
  }

  Result<std::vector<Token>> read() && {
    while (at_ < text_.size()) {
      if (const MaybeError error = read_next(text_.substr(at_))) return *error;
    }
    if (!open_.empty()) return error_at(tokens_[open_.back()].offset, "a bracket is not closed");
    end_line();
    find_parents();
    return std::move(tokens_);
  }

 private:
  Error error_at(size_t offset, std::string_view cause) const {
    return {
        fmt::format("{} on line {}", cause, 1 + std::ranges::count(text_.substr(0, offset), '\n'))};
  }

  void add(TokenKind kind, size_t length) {
    tokens_.push_back({kind, static_cast<uint32_t>(at_), static_cast<uint32_t>(length)});
    at_ += length;
  }

  uint32_t last() const { return static_cast<uint32_t>(tokens_.size() - 1); }

  void end_line() {
    const bool ends_statement = language_ == Language::python && open_.empty() &&
                                !tokens_.empty() && tokens_.back().kind != TokenKind::line_end;
    if (ends_statement || in_define_) add(TokenKind::line_end, 0);
    in_define_ = false;
  }

  MaybeError read_next(std::string_view rest) {
    if (rest.front() == '\n') end_line();
    if (starts_with_any(rest, {"\\\n", "\\\r\n"})) {
      at_ += rest.find('\n') + 1;
    } else if (is_space(rest.front()) || rest.front() == '\f') {
      ++at_;
    } else if (const size_t comment = comment_length(rest, language_)) {
      if (comment == kNotFound) return error_at(at_, "a comment is not closed");
      at_ += comment;
    } else if (const size_t string = string_length(rest, language_)) {
      if (string == kNotFound) return error_at(at_, "a string is not closed");
      add(TokenKind::string, string);
    } else if (const size_t number = number_length(rest, language_)) {
      add(TokenKind::number, number);
    } else if (const size_t name = name_length(rest)) {
      add(TokenKind::name, name);
    } else if (rest.front() == '#' && language_ == Language::cpp) {
      read_directive(rest);
    } else {
      return read_mark(rest.substr(0, mark_length(rest, language_)));
    }
    return std::nullopt;
  }

  void read_directive(std::string_view rest) {
    static const Pattern kConstant(R"(^(# *define)\s+\w+\s[^{}\\;]*$)");
    if (const Match constant = kConstant.find(before(rest, "\n"))) {
      in_define_ = true;
      return add(TokenKind::directive, constant[1].size());
    }
    size_t end = rest.find('\n');
    while (end != kNotFound && trim_right(rest.substr(0, end)).ends_with('\\'))
      end = rest.find('\n', end + 1);
    // A block comment that starts here can go on for more lines.
    const std::string_view line = rest.substr(0, end);
    const size_t comment = line.rfind("/*");
    const bool is_open = comment != kNotFound && !contains_any(line.substr(comment), {"*/", "\""});
    add(TokenKind::directive, is_open ? comment : line.size());
  }

  MaybeError read_mark(std::string_view mark) {
    constexpr std::string_view kOpening = "([{";
    const size_t closing = std::string_view(")]}").find(mark.front());
    add(TokenKind::mark, mark.size());
    if (contains(kOpening, mark)) {
      open_.push_back(last());
      if (open_.size() > limits::kSourceDepth) return error_at(at_, "brackets nest too deeply");
    } else if (closing != kNotFound) {
      drop_angles();
      if (open_.empty() || text_[tokens_[open_.back()].offset] != kOpening[closing])
        return error_at(at_, "a bracket has no partner");
      pair_with(open_.back());
      open_.pop_back();
    } else if (language_ != Language::python) {
      match_angles(mark);
    }
    return std::nullopt;
  }

  void pair_with(uint32_t opening) {
    tokens_[opening].kind = TokenKind::open;
    tokens_[opening].partner = last();
    tokens_.back().kind = TokenKind::close;
    tokens_.back().partner = opening;
  }

  bool has_open_angle() const {
    return !angles_.empty() && (open_.empty() || angles_.back() > open_.back());
  }

  void drop_angles() {
    while (has_open_angle()) angles_.pop_back();
  }

  /// A `<` opens a template's arguments if it touches a name, and a `>` follows before anything
  /// that arguments cannot hold.
  void match_angles(std::string_view mark) {
    if (mark == "<" && tokens_.size() > 1 && angles_.size() < limits::kSourceDepth) {
      const Token& previous = tokens_[last() - 1];
      const std::string_view word = text_.substr(previous.offset, previous.length);
      const bool touches = previous.offset + previous.length == tokens_.back().offset;
      if ((previous.kind == TokenKind::name && touches) || is_one_of(word, {"::", "template"}))
        angles_.push_back(last());
    } else if (mark == ">" && has_open_angle()) {
      pair_with(angles_.back());
      angles_.pop_back();
    } else if (is_one_of(mark, {";", "&&", "||", "?", "=>", "==", "<<"})) {
      drop_angles();
    }
  }

  void find_parents() {
    uint32_t parent = kNoToken;
    for (uint32_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i].kind == TokenKind::close) parent = tokens_[parent].parent;
      tokens_[i].parent = parent;
      if (tokens_[i].kind == TokenKind::open) parent = i;
    }
  }

  std::string_view text_;
  Language language_;
  size_t at_ = 0;
  std::vector<Token> tokens_;
  std::vector<uint32_t> open_;
  std::vector<uint32_t> angles_;  ///< Each `<` that may yet turn out to be a bracket.
  bool in_define_ = false;
};

}  // namespace

Result<std::vector<Token>> tokenise(std::string_view text, Language language) {
  return Tokeniser(text, language).read();
}

}  // namespace nearmiss::source
