#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "model/evidence.hpp"

/// What runners tell the next stage. They report each mention of a test as they meet it; deciding
/// which mentions are the same test is not their job.
namespace nearmiss {

/// One invocation of a runner.
struct Session {
  std::string_view runner;
  /// What tells this build or interpreter from others. A pass under another one is not a retry.
  std::string variant;
  uint64_t line = 0;
  bool is_wrapper = false;
  bool is_wrapped = false;
  bool started = false;  ///< The log has its first line.
  bool ended = false;    ///< The log has its totals.
  uint64_t failed = 0;
  uint64_t passed = 0;
  uint64_t expected = 0;   ///< Tests that printed a failure and were allowed to.
  std::string last_lines;  ///< If it started and did not end.
};

enum class Standing : uint8_t {
  failed,
  retried,   ///< This attempt failed and another followed.
  presumed,  ///< It reads like a failure, but no runner has said so.
  expected,  ///< The runner excuses what this test printed in this session.
};

enum class Role : uint8_t {
  status,   ///< A result alone.
  summary,  ///< A result with a message that may be shortened.
  report,   ///< The full text of an attempt.
};

/// One mention of a failing test.
struct Sighting {
  std::string_view runner;
  std::string suite;
  std::string test;  ///< Empty if this mention does not name it.
  /// The name that the runner's shorter mentions of the test use.
  std::string short_name;
  bool may_be_short = false;  ///< Another mention may give a fuller id.
  std::string parameters;

  Standing standing = Standing::failed;
  Role role = Role::status;
  bool is_wrapper = false;
  bool crashed = false;
  bool is_unfinished = false;  ///< It started, and the output ends or moves on before its result.
  bool repeated = false;  ///< The runner repeats every test, so an earlier pass counts as well.
  bool fails_if_flaky = false;    ///< The runner counts it although its retry passed.
  bool is_annotation = false;     ///< Its text starts in one.
  bool in_summary_order = false;  ///< Unnamed, but in the order in which the summary names tests.

  std::shared_ptr<const Session> session;
  /// The tag of the stream that it stands in; for a wrapper, that of the stream it wraps.
  std::string stream;
  uint64_t line = 0;
  std::string text;
  bool text_is_cut = false;
};

struct Pass {
  std::string_view suite;
  std::string_view test;
  const Session* session = nullptr;  ///< Null for a wrapper's test.
  bool after_retry = false;          ///< The runner itself calls the test flaky.
  std::string_view stream;
  uint64_t line = 0;
};

/// A line that says why a job went no further.
struct Halt {
  Gap gap;
  uint64_t step_line = 0;  ///< Its step's output starts below this line.
  /// It counts only if no test runs after it: a test may have printed it, or a build may do
  /// without.
  bool may_be_harmless = false;
  bool is_breakdown = false;     ///< A runner has failed outside its tests.
  bool is_from_service = false;  ///< The job was stopped from outside, whatever its tests did.
};

class Events {
 public:
  Events() = default;
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  virtual ~Events() = default;

  virtual void saw(Sighting sighting) = 0;
  virtual void passed(const Pass& pass) = 0;
  /// A runner says that it has skipped tests, or filtered them out.
  virtual void saw_skips() = 0;
  /// The session ended, or the log left it behind.
  virtual void left_session(const std::shared_ptr<const Session>& session) = 0;
  virtual void saw_platform_clue(PlatformClue clue) = 0;
  virtual void halted(Halt halt) = 0;
  /// The log gives these parts of the run's origin.
  virtual void saw_origin(const Origin& parts) = 0;
  /// What follows is this command's output; it is empty if the log does not show it whole.
  virtual void began(std::string_view command) = 0;

  // What can make a later run of a test something else than a retry.
  virtual void began_step() = 0;
  /// A step's whole script, or one traced line.
  virtual void ran(std::string_view command) = 0;
  virtual void set(std::string_view name, std::string_view value) = 0;
  /// What a script printed between a session that failed and the next.
  virtual void saw_script_output(std::string_view text) = 0;
  /// A runner says that it runs only the tests that failed before.
  virtual void announced_retry() = 0;

  /// The line may give a secret its name.
  virtual void saw_possible_secret(std::string_view line) = 0;
};

}  // namespace nearmiss
