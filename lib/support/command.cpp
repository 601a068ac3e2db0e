#include "support/command.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "support/helper_process.hpp"
#include "support/interruptions.hpp"
#include "support/output_file.hpp"
#include "support/process_tree.hpp"
#include "support/tee.hpp"
#include "support/text.hpp"

extern char** environ;

namespace nearmiss {
namespace {

using namespace std::chrono_literals;

// The supervisor sends the command's status, or `errno` with a minus. It gets a signal to stop the
// command with, or this, which leaves the servers that the command has started.
constexpr int kLeaveThem = -1;

int spawn_shell(const ShellCommand& command, int input, std::array<int, 2> outputs, pid_t& shell) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (!command.is_in_front) posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, outputs[0], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, outputs[1], STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  // This program ignores these two.
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  std::array<std::string, 3> words{"sh", "-c", command.text};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int error = posix_spawn(&shell, "/bin/sh", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

/// Runs in a helper process, below which all that the command starts can be found. A process group
/// would not do: it cannot read the terminal, and `timeout` and others leave it.
void supervise(const ShellCommand& command, int input, int output, const Channel& owner) {
  process_tree::adopt_orphans();
  (void)std::signal(SIGCHLD, SIG_DFL);
  for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 1);
  if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) return owner.send(-errno);
  pid_t shell = 0;
  Tee tee(output, command.is_in_front);
  if (const int error = spawn_shell(command, input, tee.inlets(), shell)) return owner.send(-error);
  bool is_running = true;
  while (!owner.is_ready(command.is_in_front ? 0ms : 5ms)) {
    tee.copy(5ms);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended != shell) continue;
      is_running = false;
      tee.drain();
      owner.send(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    }
  }
  const int order = owner.receive().value_or(SIGTERM);
  if (order != kLeaveThem) process_tree::stop(order);
  tee.drain();
  // Where the system does not list its processes.
  if (is_running && waitpid(shell, nullptr, WNOHANG) == 0) kill(shell, SIGKILL);
}

/// A command that is killed at a password prompt leaves the terminal without its echo.
class SavedTerminal {
 public:
  SavedTerminal() : is_known_(descriptor_ >= 0 && tcgetattr(descriptor_, &settings_) == 0) {}
  SavedTerminal(const SavedTerminal&) = delete;
  SavedTerminal& operator=(const SavedTerminal&) = delete;
  ~SavedTerminal() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  void restore() const {
    if (is_known_ && tcgetpgrp(descriptor_) == getpgrp())
      tcsetattr(descriptor_, TCSANOW, &settings_);
  }

 private:
  int descriptor_ = open("/dev/tty", O_RDWR | O_NOCTTY | O_CLOEXEC);
  termios settings_{};
  bool is_known_;
};

int signal_to_pass_on() {
  // A second Ctrl-C would cut the command's own clearing up short.
  if (Interruptions::is_from_terminal()) return 0;
  return Interruptions::signal() == SIGINT ? SIGINT : SIGTERM;
}

/// Time in which the job is suspended does not count.
bool ends_within(std::chrono::milliseconds limit, const Channel& supervisor) {
  constexpr auto kStep = 20ms;
  for (auto waited = 0ms; waited < limit && !Interruptions::have_come(); waited += kStep) {
    if (supervisor.is_ready(kStep)) return true;
  }
  return false;
}

}  // namespace

std::string CommandResult::last_bytes(size_t count) const {
  const int descriptor = fileno(output.get());
  const off_t size = lseek(descriptor, 0, SEEK_END);
  std::string bytes(std::min(count, static_cast<size_t>(std::max<off_t>(size, 0))), '\0');
  const ssize_t got =
      pread(descriptor, bytes.data(), bytes.size(), size - static_cast<off_t>(bytes.size()));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

std::string shell_words(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string& word : words)
    quoted.push_back("'" + replace_all(word, "'", "'\\''") + "'");
  return join(quoted, " ");
}

std::string shell_text_of(const std::vector<std::string>& words) {
  if (words.size() == 1 && contains(words.front(), " ")) return words.front();
  return "exec env " + shell_words(words);
}

Result<CommandResult> run_command(const ShellCommand& command) {
  const Interruptions put_off;
  // A file, where a pipe would stay open for as long as any server that the tests leave behind.
  CommandResult result;
  result.output.reset(std::tmpfile());
  const decltype(result.output) input(std::tmpfile(), std::fclose);
  if (!result.output || !input ||
      pwrite(fileno(input.get()), command.input.data(), command.input.size(), 0) !=
          std::ssize(command.input))
    return system_error("a temporary file");
  const int output = fileno(result.output.get());
  const SavedTerminal terminal;
  auto supervisor = HelperProcess::start(
      [&](const Channel& owner) { supervise(command, fileno(input.get()), output, owner); });
  if (!supervisor) return supervisor.error();
  const Channel& channel = (*supervisor)->channel();

  if (ends_within(command.time_limit, channel)) {
    result.status = channel.receive().value_or(128 + SIGKILL);
  } else {
    result.end = CommandResult::End::timed_out;
  }
  if (Interruptions::have_come()) result.end = CommandResult::End::interrupted;
  const bool is_stopped = result.end != CommandResult::End::by_itself;
  channel.send(is_stopped ? signal_to_pass_on() : kLeaveThem);
  supervisor->reset();
  if (is_stopped) terminal.restore();
  if (result.status < 0) {
    errno = -result.status;
    return system_error(command.folder.empty() ? "/bin/sh" : "/bin/sh in " + command.folder);
  }
  lseek(output, 0, SEEK_SET);
  return result;
}

}  // namespace nearmiss
