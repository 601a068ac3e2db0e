#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "support/result.hpp"

namespace nearmiss {

/// While one lives, SIGINT, SIGTERM and SIGHUP stop a running command and are otherwise put off,
/// so that files are left whole. Its end delivers the signal.
class Interruptions {
 public:
  Interruptions();
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;
  ~Interruptions();

  static bool have_come();
};

struct CommandOutput {
  int status = 0;  ///< As the shell gives it.
  /// Standard output and standard error together, in a file that has no name.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> text{nullptr, std::fclose};

  std::string last_bytes(size_t count) const;
};

/// Runs it with `sh -c` and no input, and waits for its end.
Result<CommandOutput> run_in_shell(const std::string& command);

}  // namespace nearmiss
