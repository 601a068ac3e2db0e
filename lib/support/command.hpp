#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "support/result.hpp"

namespace nearmiss {

struct ShellCommand {
  std::string text;
  std::string folder;                              ///< Empty is the current one.
  std::map<std::string, std::string> environment;  ///< Set on top of this process's own.
  std::chrono::milliseconds time_limit = std::chrono::hours(1);
  bool is_in_front = false;  ///< It gets this process's input, and its output is passed through.
  std::string_view input;    ///< What it reads otherwise.
};

struct CommandResult {
  enum class End : uint8_t { by_itself, timed_out, interrupted };

  End end = End::by_itself;
  int status = 0;  ///< As the shell gives it, if it ended by itself.
  /// Standard output and standard error together, in a file that has no name.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output{nullptr, std::fclose};

  std::string last_bytes(size_t count) const;
};

/// Each in quotes, so that a shell takes it as it is.
std::string shell_words(const std::vector<std::string>& words);
/// For the words after `--`. One word with spaces in it is a script, as in `-- 'make && ./tests'`.
std::string shell_text_of(const std::vector<std::string>& words);

/// Runs it with `sh -c`, and waits for its end. It shares the terminal, so it can ask
/// for a password. At its time limit, at a signal that would end this process, or when this process
/// is killed, it is stopped with all that it has started.
Result<CommandResult> run_command(const ShellCommand& command);

}  // namespace nearmiss
