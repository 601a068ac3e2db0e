#include "source/lexer.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace nearmiss {
namespace {

/// What starts at one place in the source. Plain code has no length.
struct Token {
  size_t length = 0;
  bool is_comment = false;
};

size_t length_through(std::string_view text, std::string_view end, size_t from) {
  const size_t at = text.find(end, from);
  return at == kNotFound ? text.size() : at + end.size();
}

/// A literal in which a backslash protects the next character.
Token escaped_literal(std::string_view text, std::string_view quote, bool spans_lines) {
  for (size_t i = quote.size(); i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text.substr(i).starts_with(quote)) {
      return {i + quote.size()};
    } else if (text[i] == '\n' && !spans_lines) {
      return {i};
    }
  }
  return {text.size()};
}

Token line_comment(std::string_view text) {
  return {before(text, "\n").size(), true};
}

Token lex_python(std::string_view /*earlier*/, std::string_view text) {
  if (text.front() == '#') return line_comment(text);
  if (starts_with_any(text, {R"(""")", "'''"}))
    return escaped_literal(text, text.substr(0, 3), true);
  if (text.front() == '"' || text.front() == '\'')
    return escaped_literal(text, text.substr(0, 1), false);
  return {};
}

/// The letters and digits that stand just before a token.
std::string_view prefix_in(std::string_view earlier) {
  size_t start = earlier.size();
  while (start > 0 && is_word(earlier[start - 1])) --start;
  return earlier.substr(start);
}

Token lex_cpp(std::string_view earlier, std::string_view text) {
  if (text.starts_with("//")) return line_comment(text);
  if (text.starts_with("/*")) return {length_through(text, "*/", 2), true};
  if (text.front() != '"' && text.front() != '\'') return {};
  const std::string_view prefix = prefix_in(earlier);
  if (text.front() == '"' && is_one_of(prefix, {"R", "LR", "uR", "UR", "u8R"})) {
    return {length_through(text, ")" + std::string(before(text.substr(1), "(")) + "\"", 1)};
  }
  const bool separates_digits =
      text.front() == '\'' && !prefix.empty() && (is_digit(prefix.front()));
  return separates_digits ? Token{1} : escaped_literal(text, text.substr(0, 1), false);
}

Token nested_comment(std::string_view text) {
  std::string_view rest = text;
  int depth = 0;
  do {
    if (consume(rest, "/*")) {
      ++depth;
    } else if (consume(rest, "*/")) {
      --depth;
    } else {
      rest.remove_prefix(1);
    }
  } while (depth > 0 && !rest.empty());
  return {text.size() - rest.size(), true};
}

Token lex_rust(std::string_view earlier, std::string_view text) {
  if (text.starts_with("//")) return line_comment(text);
  if (text.starts_with("/*")) return nested_comment(text);
  if ((text.front() == '#' || text.front() == '"') &&
      is_one_of(prefix_in(earlier), {"r", "br", "cr"})) {
    std::string_view rest = text;
    const std::string hashes(consume_while(rest, [](char c) { return c == '#'; }));
    if (rest.starts_with('"')) return {length_through(text, "\"" + hashes, hashes.size() + 1)};
  }
  if (text.front() == '"') return escaped_literal(text, "\"", true);
  if (text.front() != '\'') return {};
  const bool is_lifetime = text.size() > 2 && is_word(text[1]) && text[2] != '\'';
  return is_lifetime ? Token{1} : escaped_literal(text, "'", false);
}

}  // namespace

std::string mask_source(std::string_view source, Language language) {
  auto* lex = lex_python;
  if (language == Language::cpp) lex = lex_cpp;
  if (language == Language::rust) lex = lex_rust;
  std::string masked(source);
  for (size_t at = 0; at < source.size();) {
    const Token token = lex(source.substr(0, at), source.substr(at));
    masked.replace(at, token.length, token.length, token.is_comment ? ' ' : '_');
    at += std::max<size_t>(token.length, 1);
  }
  return masked;
}

}  // namespace nearmiss
