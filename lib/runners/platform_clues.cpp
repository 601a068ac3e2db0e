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

}  // namespace

void ClueReader::take(ClueKind kind, std::string_view text) {
  constexpr size_t kLongestClue = 200;
  if (!trim(text).empty()) events_.learned({kind, printable(shorten(trim(text), kLongestClue))});
}

bool ClueReader::take_after(std::string_view line, Literals labels, ClueKind kind) {
  for (const std::string_view label : labels) {
    if (!consume(line, label)) continue;
    take(kind, before(line, " -- "));
    return true;
  }
  return false;
}

void ClueReader::read_build_path(std::string_view line) {
  static const Pattern kConfiguration(
      R"(bazel-out[/\\](\w+)-(?:fastbuild|opt|dbg)[^/\\]*[/\\]testlogs|)"
      R"(target[/\\](\w+-\w+-\w+(?:-\w+)?)[/\\]\w+[/\\]deps)");
  const Match match = kConfiguration.find(line);
  take(ClueKind::target, match[1].empty() ? match[2] : match[1]);
}

void ClueReader::read(const Line& line) {
  const std::string_view body = line.body;
  if (body.empty()) return;
  if (std::exchange(expects_system_, false)) take(ClueKind::system, body);
  if (!line.tag.empty()) {
    expects_system_ = body == "Operating System";
    in_image_group_ = body == "Runner Image" || body == "Virtual Environment";
  }
  if (in_image_group_) take_after(body, {"Image: ", "Environment: "}, ClueKind::image);

  switch (body.front()) {
    case 'C':
      take_after(body, {"Complete job name: "}, ClueKind::job_name);
      if (body.starts_with("CUDA ")) take(ClueKind::gpu, gpu_model(body));
      break;
    case 'R':
      take_after(body, {"Requested labels: "}, ClueKind::labels);
      if (body.starts_with("Running ") && body.ends_with(')')) read_build_path(body);
      break;
    case 'p':
      if (contains(body, " -- Python ")) take_after(body, {"platform "}, ClueKind::system);
      break;
    case '[':
      if (body.starts_with("[gw") && contains(body, " -- Python ")) {
        take(ClueKind::system, before(after(body, "] "), " -- "));
      }
      break;
    case 'h':
      if (contains(body, "-")) take_after(body, {"host: "}, ClueKind::system);
      break;
    case 'F':
    case '/':
      if (body.ends_with(".log") || body.ends_with(".log)")) read_build_path(body);
      break;
    case 'B':
      if (body.starts_with("Backend ") && contains(before(body, ":"), "/")) {
        take(ClueKind::labels, after(body, ": "));
      }
      break;
    case '|':
    case '0':
    case 'D':
    case 'G':
    case 'P':
      if (starts_with_any(body, {"| ", "00", "Device", "GPU", "Product"})) {
        take(ClueKind::gpu, gpu_model(body));
      }
      break;
    default:
      break;
  }
}

}  // namespace nearmiss
