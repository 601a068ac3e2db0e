#include "facts/platform.hpp"

#include <algorithm>

#include "evidence/arguments.hpp"
#include "support/pattern.hpp"
#include "support/words.hpp"

namespace nearmiss {
namespace {

/// The CPU is last, because tests of other devices are compared with it: `test_compare_cpu_cuda`.
constexpr auto kDevices =
    std::to_array<std::string_view>({"tpu", "rocm", "cuda", "xpu", "mps", "metal", "vulkan",
                                     "webgpu", "wgpu", "opencl", "sycl", "gpu", "cpu"});

/// Lower case, with every separator a single dash and one at each end, so that `-word-` finds a
/// word.
std::string dashed(std::string_view text) {
  std::string result = "-";
  for (const char c : lower(text)) {
    if (is_letter(c) || is_digit(c)) {
      result += c;
    } else if (result.back() != '-') {
      result += '-';
    }
  }
  return result.back() == '-' ? result : result + "-";
}

std::string os_in(std::string_view text) {
  if (contains_any(text, {"-macos", "-darwin", "-osx", "-mac-", "-xcode-"})) return "macos";
  if (contains_any(text, {"-windows", "-win32-", "-win64-", "-win-", "-msvc-", "-mingw"}))
    return "windows";
  if (contains(text, "-freebsd")) return "freebsd";
  const bool is_linux =
      contains_any(text, {"-linux", "-ubuntu", "-debian", "-fedora", "-manylinux", "-alpine-"});
  return is_linux ? "linux" : "";
}

std::string arch_in(std::string_view text) {
  if (contains_any(text, {"-arm64", "-aarch64-", "-arm-"})) return "arm64";
  if (contains_any(text, {"-x86-64-", "-x64-", "-amd64-"})) return "x86_64";
  if (contains_any(text, {"-i686-", "-i386-", "-i586-"})) return "i686";
  for (const std::string_view arch : {"x86", "armv7", "ppc64le", "s390x", "riscv64", "wasm32"}) {
    if (contains(text, "-" + std::string(arch) + "-")) return std::string(arch);
  }
  return {};
}

/// What a hosted runner's label or image implies. The label `macos-15` is Apple silicon, the image
/// of that name is not, and `macos-latest` has been both.
std::string implied_arch(std::string_view text, ClueKind kind) {
  static const Pattern kHosted(R"(-(?:ubuntu|windows)-(?:latest|slim|\d\d-04|20\d\d)-)");
  static const Pattern kMac(R"(-macos-(\d\d|latest)-(large-|intel-)?)");
  if (kind == ClueKind::target && text == "-k8-") return "x86_64";
  if (kind != ClueKind::job_name && kHosted.occurs_in(text)) return "x86_64";
  const Match mac = kMac.find(text);
  if (!mac || (mac[1] == "latest" && mac[2].empty())) return {};
  return kind == ClueKind::image || !mac[2].empty() || mac[1] < "14" ? "x86_64" : "arm64";
}

std::string gpu_model_in(std::string_view text) {
  static const Pattern kModel(
      R"(-(?:nvidia|tesla)?(a100|a800|a10g?|a30|a40|h100|h200|h800|h20|gh200|b100|b200|b300|gb200|gb300|gb10|l40s?|l4|)"
      R"(v100|p100|t4|k80|mi\d\d+x?|gfx\d\d+[a-z]?|sm-?\d\d\d?|blackwell|hopper|ampere|rtx-?(?:a|pro-)?\d{4})-)");
  return replace_all(kModel.find(text)[1], "-", "");
}

std::string device_in(std::string_view text) {
  if (std::string model = gpu_model_in(text); !model.empty()) return model;
  for (const std::string_view device : kDevices) {
    const std::string word = "-" + std::string(device);
    // ggml numbers its devices, and job names carry CUDA's version.
    const size_t at = text.find(word);
    if (at != kNotFound && !is_letter(text[at + word.size()])) return std::string(device);
  }
  return {};
}

bool is_model(std::string_view accelerator) {
  return !gpu_model_in(dashed(accelerator)).empty();
}

/// Whether the machine's accelerator is a closer description of the device that a test names.
bool says_more_of(std::string_view accelerator, std::string_view device) {
  if (device == "cpu" || is_model(device)) return false;
  return is_model(accelerator) || (device == "gpu" && !is_one_of(accelerator, {"", "cpu"}));
}

void fill(std::string& part, std::string value) {
  if (part.empty()) part = std::move(value);
}

std::string label_of(const Platform& platform) {
  std::vector<std::string> parts{platform.os, platform.arch, platform.accelerator};
  std::erase(parts, "");
  return join(parts, "-");
}

/// CI systems often keep each job's log in a folder named after the job.
void add_path(std::string_view source, std::vector<PlatformClue>& clues) {
  const std::vector<std::string_view> path = split(source, "/");
  for (size_t i = 1; i <= std::min<size_t>(2, path.size()); ++i)
    clues.push_back({ClueKind::job_name, std::string(path[path.size() - i])});
}

/// The texts that describe a run, most reliable first.
std::vector<PlatformClue> descriptions_of(const Run& run) {
  std::vector<PlatformClue> clues = run.clues;
  std::erase_if(clues, [](const PlatformClue& clue) { return clue.kind == ClueKind::packager; });
  std::ranges::stable_sort(clues, {}, &PlatformClue::kind);
  clues.insert(clues.begin(), {ClueKind::labels, run.label});
  clues.push_back({ClueKind::job_name, run.job});
  add_path(run.source, clues);
  for (const OtherFile& record : run.other_files) add_path(record.source, clues);
  return clues;
}

std::string alias_for(const std::vector<PlatformClue>& clues, const Policy& policy) {
  for (const PlatformClue& clue : clues) {
    for (const auto& [phrase, label] : policy.platform_aliases) {
      if (contains(dashed(clue.text), dashed(phrase))) return label;
    }
  }
  return {};
}

}  // namespace

Platform platform_of_run(const Run& run, const Policy& policy) {
  std::vector<PlatformClue> clues = descriptions_of(run);
  const std::string alias = alias_for(clues, policy);
  clues.insert(clues.begin() + 1, {ClueKind::labels, alias});
  Platform platform;
  std::string implied;
  std::string device;
  bool has_a_gpu = false;
  for (const PlatformClue& clue : clues) {
    const std::string text = dashed(clue.text);
    const std::string model = gpu_model_in(text);
    fill(platform.accelerator, model);
    // The user's own label is believed, unless it names what is a processor's brand too.
    const bool is_labelled = &clue <= &clues[1] && !model.empty() && model != "ampere";
    has_a_gpu = has_a_gpu || is_labelled || clue.kind == ClueKind::gpu ||
                contains_any(text, {"nvidia", "-cuda", "gpu", "-rocm", "-tesla", "-rtx"});
    fill(device, clue.kind == ClueKind::gpu ? "gpu" : device_in(text));
    if (clue.kind == ClueKind::gpu) continue;
    fill(platform.os, os_in(text));
    fill(platform.arch, arch_in(text));
    fill(implied, implied_arch(text, clue.kind));
  }
  platform.accelerator_is_a_guess = !platform.accelerator.empty() && !has_a_gpu;
  fill(platform.arch, implied);
  fill(platform.accelerator, device);
  platform.label = run.label;
  fill(platform.label, alias);
  fill(platform.label, label_of(platform));
  return platform;
}

Platform platform_of_test(const Platform& of_run, const Run& run, const Failure& failure) {
  const TestId& name = failure.id;
  std::string own = failure.suite.empty() ? "" : device_in(dashed(after_last(failure.suite, ":")));
  // Only kinds of device count here: `l4` or `a10` among a test's words is a size or a case.
  const std::vector<std::string> words =
      words_of(std::string_view(failure.test).substr(name.file.size()));
  for (const std::string_view device : kDevices) {
    if (std::ranges::find(words, device) != words.end()) fill(own, std::string(device));
  }
  for (const Argument& argument : failure.arguments) {
    const std::string_view device = device_of(argument);
    if (own.empty() && !device.empty()) fill(own, device_in(dashed(device)));
  }

  Platform platform = of_run;
  if (!own.empty() && !says_more_of(of_run.accelerator, own)) platform.accelerator = own;
  if (!own.empty()) platform.accelerator_is_a_guess = false;
  if (!failure.frames.empty()) {
    const std::string_view file = failure.frames.front().file;
    if (contains(file, "\\")) fill(platform.os, "windows");
    if (file.starts_with("/Users/")) fill(platform.os, "macos");
  }
  const bool is_named = !run.label.empty() || of_run.label != label_of(of_run);
  if (!is_named) platform.label = label_of(platform);
  return platform;
}

bool may_be_the_same(const Platform& a, const Platform& b) {
  const auto agree = [](std::string_view x, std::string_view y) {
    return x == y || x.empty() || y.empty();
  };
  const bool are_named = a.label != label_of(a) && b.label != label_of(b);
  return (!are_named || a.label == b.label) && agree(a.os, b.os) && agree(a.arch, b.arch) &&
         (agree(a.accelerator, b.accelerator) || says_more_of(a.accelerator, b.accelerator) ||
          says_more_of(b.accelerator, a.accelerator));
}

Tf32Support tf32_support(const Platform& platform) {
  const std::string_view device = platform.accelerator;
  if (device.empty() || platform.accelerator_is_a_guess)
    return platform.os == "macos" ? Tf32Support::no : Tf32Support::unknown;
  if (is_one_of(device, {"cuda", "gpu", "rocm"}) ||
      starts_with_any(device, {"gfx94", "gfx95", "mi3"})) {
    return Tf32Support::unknown;
  }
  const bool is_older = is_one_of(device, {"v100", "p100", "t4", "k80"}) ||
                        starts_with_any(device, {"rtx2", "sm5", "sm6", "sm7", "mi", "gfx"});
  return is_model(device) && !is_older ? Tf32Support::yes : Tf32Support::no;
}

}  // namespace nearmiss
