#include "source/file.hpp"

#include <algorithm>

namespace nearmiss::source {

size_t File::line_at(size_t offset) const {
  return static_cast<size_t>(std::ranges::upper_bound(line_starts, offset) - line_starts.begin());
}

std::string_view File::line(size_t number) const {
  std::string_view rest = before(std::string_view(text).substr(line_starts[number - 1]), "\n");
  consume_suffix(rest, "\r");
  return rest;
}

std::string_view File::indent_at(size_t offset) const {
  std::string_view rest = std::string_view(text).substr(start_of_line(offset));
  return consume_while(rest, [](char c) { return c == ' ' || c == '\t'; });
}

Span File::tokens_on(size_t number) const {
  const auto first_from = [&](size_t index) {
    if (index >= line_starts.size()) return tokens.size();
    return static_cast<size_t>(
        std::ranges::lower_bound(tokens, line_starts[index], {}, &Token::offset) - tokens.begin());
  };
  return number == 0 ? Span{this} : Span{this, first_from(number - 1), first_from(number)};
}

std::string_view File::line_ending() const {
  return line_starts.size() > 1 && line_starts[1] > 1 && text[line_starts[1] - 2] == '\r' ? "\r\n"
                                                                                          : "\n";
}

std::optional<Language> language_of(std::string_view path) {
  const std::string_view extension = after_last(path, ".");
  if (extension == "py") return Language::python;
  if (extension == "rs") return Language::rust;
  if (is_one_of(extension, {"cc", "cpp", "cxx", "c++", "C", "cu", "hip", "mm", "h", "hh", "hpp",
                            "hxx", "cuh", "inc", "inl", "ipp", "tpp"}))
    return Language::cpp;
  return std::nullopt;
}

Result<std::unique_ptr<const File>> read_file(std::string path, std::string text,
                                              Language language) {
  Result<std::vector<Token>> tokens = tokenise(text, language);
  if (!tokens) return tokens.error();
  auto file = std::make_unique<File>();
  file->path = std::move(path);
  file->text = std::move(text);
  file->language = language;
  file->tokens = std::move(*tokens);
  for (size_t at = 0; at != kNotFound; at = file->text.find('\n', at))
    file->line_starts.push_back(file->line_starts.empty() ? 0 : ++at);
  file->outline.read(file->all());
  return std::unique_ptr<const File>(std::move(file));
}

bool starts_line(const Span& span) {
  const size_t at = span.offset();
  return span.file->start_of_line(at) + span.file->indent_at(at).size() == at;
}

}  // namespace nearmiss::source
