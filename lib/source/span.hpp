#pragma once

#include <compare>
#include <cstddef>
#include <string_view>
#include <vector>

#include "source/tokens.hpp"
#include "support/text.hpp"

namespace nearmiss::source {

struct File;
/// Has no text. A span that stands for nothing points to it, so that every question has an answer.
const File* no_file();

/// A run of a file's tokens. Indexes count from its start, and searches skip what is in brackets.
struct Span {
  const File* file = no_file();
  size_t begin = 0;
  size_t end = 0;

  auto operator<=>(const Span&) const = default;
  explicit operator bool() const { return begin < end; }
  size_t size() const { return end - begin; }
  Language language() const;

  /// One token's text; empty past the end.
  std::string_view operator[](size_t index) const;
  bool has(size_t index, TokenKind kind) const;
  /// Whether it is one token, of this kind.
  bool is(TokenKind kind) const { return size() == 1 && has(0, kind); }
  bool holds(const Span& other) const {
    return begin < end && file == other.file && begin <= other.begin && other.end <= end;
  }
  /// Whether one of its tokens, at any depth, is among these.
  bool mentions(Literals words) const;

  // Where it stands in the file's text. Comments between its tokens are part of it.
  std::string_view text() const;
  size_t offset() const;
  size_t end_offset() const;
  size_t line() const;
  size_t last_line() const;

  Span from(size_t index) const;
  Span upto(size_t index) const;
  /// The token at this index, or the whole group if it is a bracket.
  Span tree(size_t index) const;
  Span last_tree() const { return tree(size() - 1); }
  std::vector<Span> trees() const;
  /// The trees next to it in the file; a bracket that it stands in is none.
  Span previous() const;
  Span next() const;
  /// From its start to the end of `last`.
  Span through(const Span& last) const { return {file, begin, last.end}; }

  /// Whether it is one pair of these brackets with their content.
  bool is_group(std::string_view opening) const;
  Span inside() const { return from(1).upto(size() - 2); }
  /// The innermost group that it stands in; empty if there is none.
  Span group() const;

  size_t find(Literals words) const;
  size_t find_last(Literals words) const;
  /// A separator at the end starts no further part.
  std::vector<Span> split(Literals separators) const;
};

}  // namespace nearmiss::source
