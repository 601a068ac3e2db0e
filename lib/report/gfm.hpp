#pragma once

#include <string>
#include <string_view>

/// Untrusted text in GitHub-flavoured Markdown. Only a code span or a fence keeps it from becoming
/// markup, a link or a mention.
namespace nearmiss::gfm {

std::string code_span(std::string_view text);

std::string fenced(std::string_view text, std::string_view language = "text");

/// One of the report's sentences: its own words escaped, and what is between backticks as code.
std::string sentence(std::string_view text);

/// Markdown as a table's cell, where a bar splits even a code span.
std::string cell(std::string_view markdown);

/// A folded section. The summary must be the program's own words.
std::string details(std::string_view summary, std::string_view markdown);

}  // namespace nearmiss::gfm
