#include "github/step_files.hpp"

#include <filesystem>

#include "support/limits.hpp"
#include "support/output_file.hpp"

namespace nearmiss::github {

MaybeError append_step_summary(const Environment& environment,
                               const std::function<std::string(size_t room)>& page) {
  // GitHub drops a larger summary whole.
  constexpr size_t kMostSummaryBytes = limits::kMiB;
  constexpr size_t kSmallestPage = 200;
  const std::string& path = environment.step_summary;
  if (path.empty()) return Error{"there is no step summary: GITHUB_STEP_SUMMARY is not set"};
  std::error_code missing;
  const auto size = static_cast<size_t>(std::filesystem::file_size(path, missing));
  // A blank line ends whatever block the step wrote before.
  const std::string gap = missing || size == 0 ? "" : "\n\n";
  const size_t used = gap.empty() ? 0 : size + gap.size();
  if (used + kSmallestPage > kMostSummaryBytes) return Error{path + ": the step summary is full"};
  return append_to_file(path, gap + page(kMostSummaryBytes - used));
}

MaybeError append_step_outputs(const Environment& environment, const std::string& lines) {
  if (environment.step_output.empty())
    return Error{"there are no step outputs: GITHUB_OUTPUT is not set"};
  return append_to_file(environment.step_output, lines);
}

}  // namespace nearmiss::github
