#include "source/span.hpp"

#include <algorithm>

#include "source/file.hpp"

namespace nearmiss::source {

const File* no_file() {
  static const File kEmpty{.line_starts = {0}};
  return &kEmpty;
}

Language Span::language() const {
  return file->language;
}

std::string_view Span::operator[](size_t index) const {
  if (index >= size()) return {};
  const Token& token = file->tokens[begin + index];
  return std::string_view(file->text).substr(token.offset, token.length);
}

bool Span::has(size_t index, TokenKind kind) const {
  return index < size() && file->tokens[begin + index].kind == kind;
}

bool Span::mentions(Literals words) const {
  for (size_t i = 0; i < size(); ++i) {
    if (is_one_of((*this)[i], words)) return true;
  }
  return false;
}

std::string_view Span::text() const {
  return *this ? std::string_view(file->text).substr(offset(), end_offset() - offset()) : "";
}

size_t Span::offset() const {
  return begin < file->tokens.size() ? file->tokens[begin].offset : file->text.size();
}

size_t Span::end_offset() const {
  return *this ? file->tokens[end - 1].offset + file->tokens[end - 1].length : offset();
}

size_t Span::line() const {
  return file->line_at(offset());
}

size_t Span::last_line() const {
  return file->line_at(end_offset());
}

Span Span::from(size_t index) const {
  return {file, begin + std::min(index, size()), end};
}

Span Span::upto(size_t index) const {
  return {file, begin, begin + std::min(index, size())};
}

Span Span::tree(size_t index) const {
  if (index >= size()) return from(index);
  const size_t at = begin + index;
  const uint32_t partner = file->tokens[at].partner;
  const size_t other = partner == kNoToken ? at : partner;
  return {file, std::min(at, other), std::max(at, other) + 1};
}

std::vector<Span> Span::trees() const {
  std::vector<Span> all;
  for (size_t i = 0; i < size(); i = all.back().end - begin) all.push_back(tree(i));
  return all;
}

Span Span::previous() const {
  if (begin == 0 || file->tokens[begin - 1].kind == TokenKind::open) return upto(0);
  return file->all().tree(begin - 1);
}

Span Span::next() const {
  if (file->all().has(end, TokenKind::close)) return from(size());
  return file->all().tree(end);
}

bool Span::is_group(std::string_view opening) const {
  return has(0, TokenKind::open) && (*this)[0] == opening && tree(0) == *this;
}

Span Span::group() const {
  return *this ? file->all().tree(file->tokens[begin].parent) : *this;
}

size_t Span::find(Literals words) const {
  for (size_t i = 0; i < size(); i = tree(i).end - begin) {
    if (!has(i, TokenKind::open) && is_one_of((*this)[i], words)) return i;
  }
  return kNotFound;
}

size_t Span::find_last(Literals words) const {
  size_t last = kNotFound;
  for (size_t i = 0; i < size(); i = tree(i).end - begin) {
    if (!has(i, TokenKind::open) && is_one_of((*this)[i], words)) last = i;
  }
  return last;
}

std::vector<Span> Span::split(Literals separators) const {
  std::vector<Span> parts;
  for (Span rest = *this; rest; rest = rest.from(parts.back().size() + 1))
    parts.push_back(rest.upto(rest.find(separators)));
  return parts;
}

}  // namespace nearmiss::source
