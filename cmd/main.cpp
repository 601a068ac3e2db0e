#include <csignal>
#include <exception>

#include "diagnostics.hpp"
#include "options.hpp"

int main(int argc, char** argv) {
  // A closed pipe and an oversized file then come back as errors from the write.
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
  try {
    const nearmiss::Command command = nearmiss::parse_command_line({argv + 1, argv + argc});
    return static_cast<int>(
        std::visit([](const auto& chosen) { return nearmiss::run(chosen); }, command));
  } catch (const std::exception& error) {
    nearmiss::report_error(error.what());
    return static_cast<int>(nearmiss::ExitCode::trouble);
  }
}
