#include "report/html/markup.hpp"

#include <fmt/format.h>

#include "report/html/assets.hpp"
#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss::html {
namespace {

/// A browser would break a line after the minus of an exponent.
std::string with_whole_figures(std::string_view escaped) {
  static const Pattern kFigure(
      R"(\b(?:(?:abs|rel|atol|rtol) \d[\d.]{0,20}(?:e-?\d+)?|\d[\d.]{0,20}[eE]-\d+))");
  return kFigure.replace_all(escaped, R"(<span class="n">\0</span>)");
}

/// The same with tabs and carriage returns kept, for text that must be copied as it is.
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

}  // namespace

std::string text(std::string_view untrusted) {
  return verbatim(printable(untrusted));
}

std::string code(std::string_view untrusted) {
  // A long name breaks between its parts.
  static const Pattern kJoint(R"(::|/)");
  return "<code>" + with_whole_figures(kJoint.replace_all(text(untrusted), "\\0<wbr>")) + "</code>";
}

std::string sentence(std::string_view words) {
  std::string markup;
  bool is_code = false;
  for (const std::string_view part : split(words, "`")) {
    markup += is_code ? code(part) : with_whole_figures(text(part));
    is_code = !is_code;
  }
  return markup;
}

std::string excerpt(std::string_view untrusted) {
  return "<pre>" + with_whole_figures(text(untrusted)) + "</pre>";
}

std::string marked_lines(std::string_view diff) {
  std::string page;
  for (const std::string_view line : split(diff, "\n")) {
    std::string_view tag = line.starts_with('+') ? "ins" : line.starts_with('-') ? "del" : "span";
    if (starts_with_any(line, {"+++ b/", "--- a/"})) tag = "b";
    page += fmt::format("<{0}>{1}\n</{0}>", tag, with_whole_figures(verbatim(line)));
  }
  return page;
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

}  // namespace nearmiss::html
