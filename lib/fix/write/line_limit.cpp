#include "fix/write/line_limit.hpp"

#include <algorithm>

#include "support/pattern.hpp"

namespace nearmiss::fix {
namespace {

std::string configuration(source::Checkout& checkout, const source::File& file, Literals names) {
  std::string all;
  for (const std::string_view name : names)
    all += join(checkout.texts_above(file.path, name), "\n") + "\n";
  return all;
}

/// Without a configuration, a wide line that a formatter would have broken shows a wider limit.
size_t habitual_limit(const source::File& file, size_t usual) {
  size_t widest = 0;
  for (size_t line = 1; line <= file.line_starts.size(); ++line) {
    const source::Span tokens = file.tokens_on(line);
    if (tokens.mentions({","}) && !contains_any(file.line(line), {"\"", "'", "#", "//"}))
      widest = std::max(widest, file.line(line).size());
  }
  return widest <= usual ? usual : widest <= 100 ? 100 : 120;
}

}  // namespace

size_t line_limit_of(source::Checkout& checkout, const source::File& file) {
  static const Pattern kLimit(
      R"((?m)^\s*(?:(?:max-)?line[-_]length|max_width|ColumnLimit)\s*[=:]\s*(\d+))");
  const auto limit_in = [](const std::string& text, size_t otherwise) {
    const size_t limit = parse_count(kLimit.find(text)[1]).value_or(otherwise);
    // clang-format takes 0 for no limit.
    return limit == 0 ? kNotFound / 2 : limit;
  };
  if (file.language == Language::python) {
    const std::string text = configuration(
        checkout, file,
        {"ruff.toml", ".ruff.toml", "pyproject.toml", "setup.cfg", ".flake8", "tox.ini"});
    return limit_in(text, habitual_limit(file, 88));
  }
  if (file.language == Language::cpp)
    return limit_in(configuration(checkout, file, {".clang-format", "_clang-format"}),
                    habitual_limit(file, 80));
  return limit_in(configuration(checkout, file, {"rustfmt.toml", ".rustfmt.toml"}), 100);
}

}  // namespace nearmiss::fix
