#include "triage/words.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace nearmiss {
namespace {

bool starts_a_word(std::string_view name, size_t at) {
  if (!is_upper(name[at])) return false;
  const char previous = name[at - 1];
  const bool lower_follows = at + 1 < name.size() && is_lower(name[at + 1]);
  if (is_digit(previous)) return name[at] != 'D' || lower_follows;
  if (previous == 'D' && at >= 2 && is_digit(name[at - 2])) return true;
  if (previous == 'B' && name.substr(at).starts_with("Float")) return false;
  return is_lower(previous) || lower_follows;
}

/// `test_x (module.Class)`, with or without the method repeated.
void parse_unittest_name(std::string_view id, TestName& name) {
  name.function = before(id, " ");
  std::string_view owner = after_last(id, "(");
  consume_suffix(owner, ")");
  name.scopes = split(owner, ".");
  if (name.scopes.back() == name.function) name.scopes.pop_back();
}

/// `Prefix/Suite/0.Name/3`
void parse_dotted_name(std::string_view id, TestName& name) {
  name.scopes = split(id, ".");
  name.function = before(name.scopes.back(), "/");
  if (name.parameters.empty()) name.parameters = after(name.scopes.back(), "/");
  name.scopes.pop_back();
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  words.reserve(name.size() / 4);
  size_t start = 0;
  for (size_t at = 0; at <= name.size(); ++at) {
    const bool separates = at == name.size() || !(is_letter(name[at]) || is_digit(name[at]));
    if (!separates && (at == start || !starts_a_word(name, at))) continue;
    if (at > start) words.push_back(lower(name.substr(start, at - start)));
    start = separates ? at + 1 : at;
  }
  return words;
}

bool has_phrase(const std::vector<std::string>& words, std::string_view phrase) {
  return !std::ranges::search(words, words_of(phrase)).empty();
}

std::string_view TestName::innermost_scope() const {
  const auto scope = std::find_if(scopes.rbegin(), scopes.rend(), [](std::string_view name) {
    return !is_one_of(name, {"tests", "test"});
  });
  return scope == scopes.rend() ? std::string_view{} : *scope;
}

TestName parse_test_name(const Failure& failure) {
  TestName name;
  std::string_view id = failure.test;
  if (contains(id, " (") && id.ends_with(')') && is_identifier(before(id, " ")) &&
      failure.runner == "unittest") {
    parse_unittest_name(id, name);
    return name;
  }
  if (const size_t open = id.find_first_of("[(="); open != 0 && open != kNotFound) {
    name.parameters = id.substr(open);
    id = trim(id.substr(0, open));
  }
  if (contains(id, ".rs - ")) id = after(id, " - ");
  if (contains(id, "::")) {
    name.scopes = split(id, "::");
    if (contains(name.scopes.front(), ".")) {
      name.file = name.scopes.front();
      name.scopes.erase(name.scopes.begin());
    }
    // rstest and test-case put each case in a module named after the function.
    if (name.scopes.size() > 1 && name.scopes.back().starts_with("case_")) name.scopes.pop_back();
    name.function = name.scopes.back();
    name.scopes.pop_back();
  } else if (id.starts_with("//") || id.ends_with(".py")) {
    name.function = before(after_last(file_name(id), ":"), ".");
  } else if (contains(id, " ")) {
    name.function = id;
  } else {
    parse_dotted_name(id, name);
  }
  return name;
}

std::string test_body(const Failure& failure) {
  const TestName name = parse_test_name(failure);
  // Rust macros expand one body into many modules, and only the innermost is the body's own.
  std::string_view scope;
  for (const std::string_view part : split(name.innermost_scope(), "/")) {
    if (!is_all_digits(part)) scope = part;
  }
  return std::string(name.file).append(":").append(scope).append(":").append(name.function);
}

}  // namespace nearmiss
