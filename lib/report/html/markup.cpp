#include "report/html/markup.hpp"

#include <fmt/format.h>

#include "report/html/assets.hpp"
#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss::html {

std::string verbatim(std::string_view untrusted) {
  std::string escaped;
  escaped.reserve(untrusted.size());
  for (const char c : untrusted) {
    // GitHub's runner obeys `##[command]` in a page that is printed.
    if (contains("&<>\"'\r", {&c, 1}) || (c == '[' && escaped.ends_with("##"))) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string text(std::string_view untrusted) {
  return verbatim(printable(untrusted));
}

std::string code(std::string_view untrusted) {
  // A long name breaks between its parts.
  static const Pattern kJoint(R"(::|/)");
  return "<code>" + kJoint.replace_all(text(untrusted), "\\0<wbr>") + "</code>";
}

std::string sentence(std::string_view words) {
  // A browser would break a line after the minus of an exponent.
  static const Pattern kFigure(R"(\b(?:(?:abs|rel|atol|rtol) \d[\d.]*(?:e-?\d+)?|\d[\d.]*e-\d+))");
  std::string markup;
  bool is_code = false;
  for (const std::string_view part : split(words, "`")) {
    markup +=
        is_code ? code(part) : kFigure.replace_all(text(part), R"(<span class="n">\0</span>)");
    is_code = !is_code;
  }
  return markup;
}

std::string start_of_page(std::string_view title) {
  return fmt::format(
      "<!doctype html>\n"
      R"(<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="nearmiss">)"
      R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
      R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">)"
      "<title>{}</title><style>\n{}</style></head><body><main>\n",
      text(replace_all(title, "`", "")), kStyle);
}

std::string_view word_for(Verdict verdict) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"Likely bug", "Unclear", "Rounding", "Not numeric", "No message"});
  return kWords.at(static_cast<size_t>(verdict));
}

std::string badge(Verdict verdict) {
  return fmt::format(R"(<span class="badge {}">{}</span>)", name_of(verdict), word_for(verdict));
}

std::string anchor_of(const Finding& finding, const Report& report) {
  return fmt::format("test-{}", &finding - report.findings.data() + 1);
}

}  // namespace nearmiss::html
