#include "explain/selection.hpp"

#include <algorithm>

#include "runners/dialect.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"

namespace nearmiss::explain {
namespace {

/// Empty unless each is chosen in this way, by a name that can be passed on as it is.
std::vector<std::string> names_for(Filter filter, std::span<const Failure> tests) {
  static const Pattern kPlainName(R"(^(?:[\w./]|::)+$)");
  // Linux allows a variable or an argument 128 KiB.
  constexpr size_t kMostBytes = 100'000;
  std::vector<std::string> names;
  size_t bytes = 0;
  for (const Failure& failure : tests) {
    bytes += failure.test.size() + 3;
    if (dialect_of(failure.runner).filter != filter || !kPlainName.occurs_in(failure.test) ||
        bytes > kMostBytes)
      return {};
    names.push_back(failure.test);
  }
  sort_and_drop_repeats(names);
  return names;
}

void narrow_cargo_test(std::vector<std::string>& words, std::span<const Failure> only) {
  static const Pattern kPlainScript(R"(^cargo [\w ./=,+:-]+$)");
  if (words.size() == 1 && kPlainScript.occurs_in(words.front())) {
    const std::string script = one_line(words.front());
    const std::vector<std::string_view> parts = split(script, " ");
    words.assign(parts.begin(), parts.end());
  }
  static const Pattern kCargoTest(R"(^(?:\S*/)?cargo (?:[-+]\S+ )*t(?:est)?(?: |$))");
  if (words.size() == 1 || !kCargoTest.occurs_in(join(words, " "))) return;
  const auto has = [&](const char* word) { return has_item(words, word); };
  if (!has("--")) words.emplace_back("--");
  // One test program that fails would keep the others from running.
  if (!has("--no-fail-fast")) words.insert(std::ranges::find(words, "--"), "--no-fail-fast");
  std::vector<std::string> names = names_for(Filter::arguments, only);
  if (!names.empty() && !has("--exact")) words.emplace_back("--exact");
  move_to_end(words, names);
}

}  // namespace

ShellCommand command_for(std::vector<std::string> words, std::span<const Failure> only) {
  narrow_cargo_test(words, only);
  ShellCommand command{.text = shell_text_of(words)};
  if (const std::vector<std::string> names = names_for(Filter::variable, only); !names.empty())
    command.environment = {{"GTEST_FILTER", join(names, ":")}, {"GTEST_FAIL_FAST", "0"}};
  return command;
}

}  // namespace nearmiss::explain
