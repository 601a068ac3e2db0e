#include "fix/write/saving.hpp"

#include <chrono>
#include <filesystem>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "fix/write/diff.hpp"
#include "fix/write/merge.hpp"
#include "input/byte_source.hpp"
#include "support/limits.hpp"
#include "support/output_file.hpp"

namespace nearmiss::fix {
namespace {

std::string spell_lines(const std::vector<size_t>& lines) {
  return fmt::format("line{} {}", lines.size() == 1 ? "" : "s", fmt::join(lines, ", "));
}

/// Python's bytecode cache takes a file of the same size and the same second for unchanged.
void wait_for_a_new_second(const std::string& path) {
  using std::chrono::seconds;
  std::error_code missing;
  const auto next =
      std::chrono::floor<seconds>(std::filesystem::last_write_time(path, missing)) + seconds(1);
  const auto now = std::filesystem::file_time_type::clock::now();
  // The kernel stamps files from a clock that lags by a tick.
  constexpr std::chrono::milliseconds kTick(20);
  if (!missing && next + kTick > now && next - now <= seconds(1))
    std::this_thread::sleep_for(next + kTick - now);
}

}  // namespace

MaybeError write_edit(const std::string& root, const EditedFile& change) {
  const std::string path = root + "/" + change.path;
  auto file = FileSource::open(path);
  const Result<std::string> now =
      file ? read_all(**file, limits::kSourceBytes, "a source file") : file.error();
  if (!now) return Error{path + ": " + now.error().message};
  const auto text = merged(change, *now);
  if (!text)
    return Error{fmt::format("{}: something else has changed {} meanwhile", path,
                             spell_lines(text.error()))};
  if (*text == *now) return std::nullopt;
  return replace_file(path, [&](const Sink& sink) { sink(*text); });
}

MaybeError write_edit_between_runs(const std::string& root, const EditedFile& change) {
  if (change.path.ends_with(".py")) wait_for_a_new_second(root + "/" + change.path);
  return write_edit(root, change);
}

OpenRound::OpenRound(std::string root, const std::vector<EditedFile>& files, Tell tell)
    : root_(std::move(root)), files_(files), tell_(std::move(tell)) {}

OpenRound::~OpenRound() {
  // An exception that is on its way will end the process with the round unconfirmed.
  if (watcher_ && std::uncaught_exceptions() == 0) watcher_->channel().send(0);
}

MaybeError OpenRound::write() {
  if (!watcher_) {
    auto watcher = HelperProcess::start([&](const Channel& owner) {
      // Apart from the job, which may be killed as a whole.
      setsid();
      if (owner.receive()) return;
      const std::vector<Error> errors = take_back();
      for (const Error& error : errors) tell_(error.message);
      if (errors.empty()) tell_("edits that no run has confirmed were taken back");
    });
    if (!watcher) return watcher.error();
    watcher_ = std::move(*watcher);
  }
  for (const EditedFile& file : files_) {
    if (MaybeError error = write_edit_between_runs(root_, file)) return error;
  }
  return std::nullopt;
}

std::vector<Error> OpenRound::take_back() const {
  std::vector<Error> errors;
  for (const EditedFile& file : files_) {
    const MaybeError error = write_edit_between_runs(root_, {file.path, file.after, file.before});
    if (!error) continue;
    std::vector<size_t> lines;
    for (const Block& block : blocks_of(lines_of(file.before), lines_of(file.after)))
      lines.push_back(block.new_begin + 1);
    errors.push_back(
        {fmt::format("{}. The file is left as it is: look at {}, where edits that no run has "
                     "confirmed were made",
                     error->message, spell_lines(lines))});
  }
  return errors;
}

}  // namespace nearmiss::fix
