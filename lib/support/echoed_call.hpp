#pragma once

#include <string_view>
#include <vector>

/// Calls as a log echoes them: in any language, among other text, and often cut short. Whole source
/// files are read by `lib/source/`.
namespace nearmiss {

/// The views point into the searched text.
struct EchoedCall {
  std::string_view name;
  std::vector<std::string_view> arguments;  ///< Those that are shown.
  bool is_whole = false;

  /// All of `keyword=value`; empty if it is not there.
  std::string_view by_keyword(std::string_view keyword) const;
  std::string_view value_of(std::string_view keyword) const;
};

/// The text starts with the bracket, and so the call has no name.
EchoedCall call_in_brackets(std::string_view text);

/// Of a function or a macro, in the order of the text.
std::vector<EchoedCall> calls_of(std::string_view name, std::string_view text);

/// It has no arguments if there is none.
EchoedCall first_call_of(std::string_view name, std::string_view text);

/// The two sides of `keyword=value`. An argument by position has only a value.
std::string_view keyword_of(std::string_view argument);
std::string_view value_in(std::string_view argument);

}  // namespace nearmiss
