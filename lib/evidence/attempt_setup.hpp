#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

/// What tells a retry from another run of a test of the same name: another backend, package or
/// binary. A pass excuses a failure, so it is a retry only where the log shows reason to think so.
namespace nearmiss {

/// What the log shows of how a test was run.
struct AttemptSetup {
  uint64_t settings = 0;  ///< A hash of the variables and the folder.
  uint64_t variant =
      0;  ///< A hash of the runner's words for its interpreter or binary; 0 for none.
  uint64_t changes = 0;            ///< How often something else than before has been run.
  uint64_t program = 0;            ///< A hash of the command; 0 if the log shows none.
  uint64_t command = 0;            ///< Which of the log's commands that is.
  uint64_t notices = 0;            ///< How often a script has said that it tries again.
  bool runs_failed_tests = false;  ///< The command asks for them, as `pytest --lf` does.
  bool has_retries = false;        ///< The command is a loop or the like that tries again.

  auto operator<=>(const AttemptSetup&) const = default;
};

bool is_retry(const AttemptSetup& failed, const AttemptSetup& passed);

/// The same where each is from the file of another step.
bool is_retry_in_later_step(const AttemptSetup& failed, AttemptSetup passed);

/// Follows the commands and settings of one job.
class SetupReader {
 public:
  /// A step has its own environment.
  void begin_step() {
    variables_.clear();
    settings_ = 0;
  }
  /// A step's whole script, or one traced line.
  void run(std::string_view command);
  void set(std::string_view name, std::string_view value);
  /// What a script printed between a run that failed and the next.
  void remark(std::string_view text);
  void note_retry();

  /// `variant` is what the runner says of its interpreter or binary.
  AttemptSetup now(std::string_view variant);

 private:
  void read_commands();

  AttemptSetup current_;
  std::map<uint64_t, uint64_t> variables_;
  uint64_t settings_ = 0;  ///< Of `variables_`.
  uint64_t prefix_ = 0;    ///< Of the assignments that bash has traced ahead of their command.
  /// Each ends in a NUL. Few commands run tests, so they are read only when that is asked.
  std::string unread_;
};

}  // namespace nearmiss
