#include "change/git.hpp"

#include <fmt/format.h>

#include "change/files.hpp"
#include "support/command.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss::change {

Result<std::string> Git::output(const std::vector<std::string>& words,
                                const Options& options) const {
  const fs::path input = notes_ / "git-input";
  const fs::path printed = notes_ / "git-output";
  write_bytes(input, options.input);
  // Each of these would write to the repository, or start a program of the user's.
  const std::string settings =
      "-c core.fsmonitor=false -c core.hooksPath=/dev/null -c core.splitIndex=false -c "
      "index.sparse=false -c gc.auto=0";
  const Result<CommandResult> result = run_command(
      {.text = fmt::format(
           "{}unset GIT_DIFF_OPTS; {} git {} {} <{} >{}", kLeaveTheHooksRepository,
           options.index.empty() ? "" : "GIT_INDEX_FILE=" + shell_words({options.index.string()}),
           settings, shell_words(words), shell_words({input.string()}),
           shell_words({printed.string()})),
       .folder = folder_.string(),
       .environment = {{"GIT_OPTIONAL_LOCKS", "0"}, {"GIT_NO_LAZY_FETCH", "1"}}});
  if (!result) return result.error();
  if (result->end != CommandResult::End::by_itself) return Error{"git was stopped"};
  constexpr size_t kLongestCause = 400;
  if (result->status > options.highest_status)
    return Error{printable(one_line(result->last_bytes(kLongestCause)))};
  return read_bytes(printed);
}

std::string Git::answer(const std::vector<std::string>& words) const {
  const Result<std::string> text = output(words, {});
  return text ? std::string(before(*text, "\n")) : "";
}

Result<std::vector<std::string>> Git::list(const std::vector<std::string>& words,
                                           const fs::path& index) const {
  const Result<std::string> text = output(words, {.index = index});
  if (!text) return text.error();
  const std::vector<std::string_view> items = split(*text, std::string_view("\0", 1));
  return std::vector<std::string>(items.begin(), items.end() - 1);
}

}  // namespace nearmiss::change
