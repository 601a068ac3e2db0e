#include "evidence/commands.hpp"

#include <utility>

#include "support/unicode.hpp"

namespace nearmiss {

void CommandLedger::begin(std::string_view command) {
  constexpr size_t kMostCommands = 64;
  if (passes_ > 0 || current_.has_failures) {
    current_.text = printable(current_.text);
    current_.hides_passes = passes_ > named_passes_;
    // Past the limit, a failure stands under a command that is unknown.
    if (commands_.size() >= kMostCommands) current_.text.clear();
    if (commands_.size() < kMostCommands ||
        (commands_.size() == kMostCommands && current_.has_failures))
      commands_.push_back(std::move(current_));
  }
  current_.text = command;
  current_.has_failures = current_.hides_passes = false;
  passes_ = named_passes_ = 0;
}

void CommandLedger::count(const Session& session) {
  if (!session.is_wrapper) passes_ += session.passed;
  current_.has_failures =
      current_.has_failures || session.failed > 0 || (session.started && !session.ended);
}

std::vector<TestCommand> CommandLedger::finish() {
  begin({});
  return std::move(commands_);
}

}  // namespace nearmiss
