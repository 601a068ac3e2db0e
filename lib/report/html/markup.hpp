#pragma once

#include <string>
#include <string_view>

#include "model/report.hpp"

/// Untrusted text in HTML, and the pieces that the page's parts share. No text of a log goes into
/// the script or the style.
namespace nearmiss::html {

/// For an element or a quoted attribute. It is made printable first.
std::string text(std::string_view untrusted);
std::string code(std::string_view untrusted);
/// One of the report's sentences, with what is between backticks as code.
std::string sentence(std::string_view words);
/// Lines of a log or of code. They wrap, but not within a number.
std::string excerpt(std::string_view untrusted);
/// A diff's lines as they are, each in the element for its kind and with a line end.
std::string marked_lines(std::string_view diff);

/// All up to and with `<main>`.
std::string start_of_page(std::string_view title);

/// A verdict's shape and word, so that its colour is not needed.
std::string badge(Verdict verdict);
std::string_view word_for(Verdict verdict);

}  // namespace nearmiss::html
