#include "diagnostics.hpp"

#include <cstdlib>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <unistd.h>

#include "report/digest.hpp"
#include "support/limits.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

void log(spdlog::level::level_enum level, std::string_view message) {
  static const auto kLogger = [] {
    const auto colour =
        wants_colour(stderr) ? spdlog::color_mode::always : spdlog::color_mode::never;
    auto logger = std::make_shared<spdlog::logger>(
        "nearmiss", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(colour));
    logger->set_pattern("%n: %^%l%$: %v");
    return logger;
  }();
  // Names in archives and replies from servers are as untrusted as logs are.
  kLogger->log(level, without_commands(printable(message)));
}

}  // namespace

void report_error(std::string_view message) {
  log(spdlog::level::err, message);
}

void report_warning(std::string_view message) {
  log(spdlog::level::warn, message);
}

void report_note(std::string_view message) {
  log(spdlog::level::info, message);
}

bool wants_colour(std::FILE* stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (no_colour == nullptr || *no_colour == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

Progress::~Progress() {
  if (is_shown_) fmt::print(stderr, "\r{:40}\r", "");
}

void Progress::add(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  bytes_ += bytes;
  if (Clock::now() < next_update_) return;
  next_update_ = Clock::now() + std::chrono::milliseconds(200);
  is_shown_ = isatty(STDERR_FILENO) != 0;
  if (is_shown_) fmt::print(stderr, "\rnearmiss: {} MiB read", bytes_ / limits::kMiB);
}

}  // namespace nearmiss
