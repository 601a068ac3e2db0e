#include "support/echoed_call.hpp"

#include <algorithm>

#include "support/brackets.hpp"
#include "support/text.hpp"

namespace nearmiss {

std::string_view EchoedCall::by_keyword(std::string_view keyword) const {
  const auto found = std::ranges::find(arguments, keyword, keyword_of);
  return keyword.empty() || found == arguments.end() ? std::string_view{} : *found;
}

std::string_view EchoedCall::value_of(std::string_view keyword) const {
  return value_in(by_keyword(keyword));
}

EchoedCall call_in_brackets(std::string_view text) {
  const size_t close = closing_bracket(text, 0);
  return {{}, split_outside_brackets(text.substr(0, close).substr(1), ","), close != kNotFound};
}

std::vector<EchoedCall> calls_of(std::string_view name, std::string_view text) {
  std::vector<EchoedCall> calls;
  for (size_t at = find_word(text, name); at != kNotFound; at = find_word(text, name, at + 1)) {
    std::string_view rest = text.substr(at + name.size());
    if (consume(rest, "::<")) rest = rest.substr(std::min(rest.find('('), rest.size()));
    consume(rest, "!");
    rest = trim_left(rest);
    if (!rest.starts_with('(')) continue;
    calls.push_back(call_in_brackets(rest));
    calls.back().name = text.substr(at, name.size());
  }
  return calls;
}

EchoedCall first_call_of(std::string_view name, std::string_view text) {
  std::vector<EchoedCall> calls = calls_of(name, text);
  return calls.empty() ? EchoedCall{} : std::move(calls.front());
}

std::string_view keyword_of(std::string_view argument) {
  const std::string_view name = consume_while(argument, is_word);
  argument = trim_left(argument);
  return argument.starts_with('=') && !argument.starts_with("==") ? name : std::string_view{};
}

std::string_view value_in(std::string_view argument) {
  return keyword_of(argument).empty() ? argument : trim_left(after(argument, "="));
}

}  // namespace nearmiss
