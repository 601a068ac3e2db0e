#include "runners/platform_clues.hpp"

#include <utility>

#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// The model in a line of nvidia-smi, lspci, or a framework's list of devices.
std::string_view gpu_model(std::string_view line) {
  if (!contains_any(line, {"NVIDIA", "Tesla", "GeForce", "Quadro", "Radeon", "Instinct"}))
    return {};
  static const Pattern kModel(
      R"((?i)^(?:\| +\d+ +|(?:cuda |gpu )?(?:device|gpu)[ #]*\d*(?: name| model)?: *|)"
      R"(gpu models and configuration: *(?:gpu \d+: *)?|product name *: *|)"
      R"(\S+ (?:3D|VGA compatible) controller: ))"
      R"(((?:NVIDIA|Tesla|GeForce|Quadro|AMD|Radeon)[^,|(]*?)(?: {2,}| O(?:n|ff) |[,|(]|$))");
  return kModel.find(line)[1];
}

/// cargo's line for a test binary, or Bazel's for a test's log.
bool names_a_build_path(std::string_view line) {
  if (line.starts_with("Running ")) {
    // Most builds are for the host, and their path has no triple.
    return line.ends_with(')') && contains(before(after(line, "target"), "deps"), "-");
  }
  return starts_with_any(line, {"F", "/"}) && (line.ends_with(".log") || line.ends_with(".log)"));
}

}  // namespace

void ClueReader::take(ClueKind kind, std::string_view text) {
  constexpr size_t kLongestClue = 200;
  if (!trim(text).empty())
    events_.saw_platform_clue({kind, printable(shorten(trim(text), kLongestClue))});
}

void ClueReader::read_build_path(std::string_view line) {
  static const Pattern kConfiguration(
      R"(bazel-out[/\\](\w+)-(?:fastbuild|opt|dbg)[^/\\]*[/\\]testlogs|)"
      R"(target[/\\](\w+-\w+-\w+(?:-\w+)?)[/\\]\w+[/\\]deps)");
  const Match match = kConfiguration.find(line);
  take(ClueKind::target, match[1].empty() ? match[2] : match[1]);
}

Cues ClueReader::cues() {
  return {{"Complete job", "Requested labels", "| ", "00", "CUDA ", "Device", "GPU", "Product",
           "platform ", "[gw", "host: ", "Backend ", "Running ", "rootdir: ", "Test project "},
          {".log", ".log)"}};
}

void ClueReader::read(const Line& line) {
  const std::string_view body = line.body;
  if (body.empty()) return;
  if (std::exchange(expects_system_, false)) take(ClueKind::system, body);
  if (line.has_tag) {
    expects_system_ = body == "Operating System";
    in_image_group_ = body == "Runner Image" || body == "Virtual Environment";
  }

  if (in_image_group_ && starts_with_any(body, {"Image: ", "Environment: "})) {
    take(ClueKind::image, after(body, ": "));
  } else if (body.starts_with("Complete job name: ")) {
    take(ClueKind::job_name, before(after(body, ": "), " -- "));
  } else if (body.starts_with("Requested labels: ") ||
             (body.starts_with("Backend ") && contains(before(body, ":"), "/"))) {
    take(ClueKind::labels, after(body, ": "));
  } else if (starts_with_any(body, {"| ", "00", "CUDA ", "Device", "GPU", "Product"})) {
    take(ClueKind::gpu, gpu_model(body));
  } else if (starts_with_any(body, {"platform ", "[gw"}) && contains(body, " -- Python ")) {
    take(ClueKind::system, before(after(body, body.starts_with('[') ? "] " : " "), " -- "));
  } else if (body.starts_with("host: ") && contains(body, "-")) {
    take(ClueKind::system, after(body, ": "));
  } else if (starts_with_any(body, {"rootdir: ", "Test project "})) {
    // The folders in which distributions build.
    if (contains_any(body, {"BUILD", "/reproducible-path/", "/portage/", "/guix-build-",
                            "/wrkdirs/", "/aports/"}))
      take(ClueKind::packager, body.substr(std::min(body.find('/'), body.size())));
  } else if (names_a_build_path(body)) {
    read_build_path(body);
  }
}

}  // namespace nearmiss
