#include "support/shell.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/output_file.hpp"

extern char** environ;

namespace nearmiss {
namespace {

constexpr std::array kInterrupting{SIGINT, SIGTERM, SIGHUP};

std::atomic<int> received = 0;
std::atomic<pid_t> running = 0;

/// A command that outlives the first signal is killed by the second.
void pass_on(int signal) {
  const bool is_repeated = received.exchange(signal) != 0;
  if (const pid_t group = running) kill(-group, is_repeated ? SIGKILL : signal);
}

/// Starts the shell in a process group of its own, so that a signal reaches all that it starts.
int spawn(const std::string& command, int output, pid_t& child) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::array<std::string, 3> words{"sh", "-c", command};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int error = posix_spawn(&child, "/bin/sh", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

Interruptions::Interruptions() {
  for (const int signal : kInterrupting) {
    // Under nohup, a signal that was ignored stays so.
    if (std::signal(signal, pass_on) == SIG_IGN) (void)std::signal(signal, SIG_IGN);
  }
}

Interruptions::~Interruptions() {
  for (const int signal : kInterrupting) {
    if (std::signal(signal, SIG_DFL) == SIG_IGN) (void)std::signal(signal, SIG_IGN);
  }
  if (const int signal = received.exchange(0)) (void)std::raise(signal);
}

bool Interruptions::have_come() {
  return received != 0;
}

std::string CommandOutput::last_bytes(size_t count) const {
  const int descriptor = fileno(text.get());
  const off_t size = lseek(descriptor, 0, SEEK_END);
  std::string bytes(std::min(count, static_cast<size_t>(std::max<off_t>(size, 0))), '\0');
  const ssize_t got =
      pread(descriptor, bytes.data(), bytes.size(), size - static_cast<off_t>(bytes.size()));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

Result<CommandOutput> run_in_shell(const std::string& command) {
  // A file, where a pipe would stay open for as long as any server that the tests leave behind.
  CommandOutput output;
  output.text.reset(std::tmpfile());
  if (!output.text) return system_error("a temporary file");
  pid_t child = 0;
  errno = spawn(command, fileno(output.text.get()), child);
  if (errno != 0) return system_error("/bin/sh");
  running = child;
  if (received != 0) kill(-child, received);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  running = 0;
  output.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  lseek(fileno(output.text.get()), 0, SEEK_SET);
  return output;
}

}  // namespace nearmiss
