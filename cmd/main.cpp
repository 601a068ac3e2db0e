#include <csignal>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>

#include <unistd.h>

#include "diagnostics.hpp"
#include "options.hpp"
#include "support/output_file.hpp"

namespace {

/// An exception would abort where a thread or a destructor allocates, so the process ends here.
[[noreturn]] void end_for_lack_of_memory() {
  static std::mutex first_thread;
  first_thread.lock();
  constexpr std::string_view kMessage =
      "nearmiss: error: out of memory; give it more, fewer inputs at a time, or fewer --jobs\n";
  nearmiss::discard_draft();
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  std::_Exit(static_cast<int>(nearmiss::ExitCode::trouble));
}

}  // namespace

int main(int argc, char** argv) {
  // A closed pipe and an oversized file then come back as errors from the write.
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
  std::set_new_handler(end_for_lack_of_memory);
  try {
    const nearmiss::Command command = nearmiss::parse_command_line({argv + 1, argv + argc});
    return static_cast<int>(
        std::visit([](const auto& chosen) { return nearmiss::run(chosen); }, command));
  } catch (const std::exception& error) {
    nearmiss::report_error(error.what());
    return static_cast<int>(nearmiss::ExitCode::trouble);
  }
}
