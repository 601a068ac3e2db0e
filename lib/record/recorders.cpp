#include "record/recorders.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>

#include "record/embedded.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "support/variables.hpp"

namespace nearmiss {
namespace {

namespace fs = std::filesystem;

/// Ours comes after what the user has set.
std::string joined_to(const char* name, std::string_view separator, const std::string& value) {
  const std::string before = variable(name);
  return before.empty() ? value : before + std::string(separator) + value;
}

/// Each stands in for a framework's header, and so reaches only the files that use that.
MaybeError unpack_headers(const fs::path& folder) {
  std::map<std::string, std::string> texts;
  for (const std::string_view name : Literals{"gtest/gtest.h", "gmock/gmock.h", "catch.hpp",
                                              "catch2/catch.hpp", "catch2/catch_test_macros.hpp"}) {
    texts[std::string(name)] = fmt::format(
        "#pragma GCC system_header\n#define CATCH_CONFIG_EXTERNAL_INTERFACES\n"
        "#include_next <{}>\n#include <nearmiss_record.hpp>\n",
        name);
  }
  std::map<std::string, std::string_view> files(texts.begin(), texts.end());
  files["nearmiss_record.hpp"] = embedded::kHeader;
  return unpack_files(folder, files);
}

}  // namespace

MaybeError unpack_files(const fs::path& folder,
                        const std::map<std::string, std::string_view>& files) {
  for (const auto& file : files) {
    const fs::path path = folder / file.first;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    // A header that is written again would rebuild every test.
    if (fs::file_size(path, error) == file.second.size()) continue;
    if (MaybeError failure =
            replace_file(path.string(), [&](const Sink& sink) { sink(file.second); }))
      return failure;
  }
  return std::nullopt;
}

MaybeError unpack_plugin(const fs::path& folder, const std::string& name, std::string_view code) {
  const std::string module = "pytest_" + name;
  return unpack_files(folder, {{module + ".py", code},
                               {module + "-0.dist-info/METADATA",
                                fmt::format("Metadata-Version: 2.1\nName: {}\nVersion: 0\n",
                                            replace_all(module, "_", "-"))},
                               {module + "-0.dist-info/entry_points.txt",
                                fmt::format("[pytest11]\n{} = {}\n", name, module)}});
}

Result<std::unique_ptr<Recorders>> Recorders::unpack(const std::string& parent) {
  const Result<std::string> folder = make_temporary_folder(parent);
  if (!folder) return folder.error();
  auto recorders = std::make_unique<Recorders>(*folder);
  std::error_code ignored;
  fs::create_directory(*folder + "/records", ignored);
  MaybeError failure =
      unpack_plugin(recorders->python_folder(), "nearmiss", embedded::kPytestPlugin);
  if (!failure) failure = unpack_files(*folder, {{"direction.so", embedded::kDirectionLibrary}});
  if (!failure) failure = unpack_headers(recorders->header_folder());
  if (failure) return *failure;
  return recorders;
}

Recorders::~Recorders() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Recorders::Environment Recorders::environment(bool measures_noise, bool keeps_going) const {
  const std::string passed = "PYTHONPATH,NEARMISS_FOLDER,NEARMISS_FURTHER";
  Environment all{
      {"NEARMISS_FOLDER", folder_ + "/records"},
      {"NEARMISS_FURTHER", measures_noise ? "noise"
                           : keeps_going  ? "misses"
                                          : ""},
      {"PYTHONPATH", joined_to("PYTHONPATH", ":", python_folder())},
      // tox hands on only the variables that it is told of.
      {"TOX_OVERRIDE", joined_to("TOX_OVERRIDE", ";",
                                 fmt::format("testenv.pass_env+={0};tool.tox.env_run_base.pass_env+"
                                             "={0};env_run_base.pass_env+={0}",
                                             passed))},
      {"TOX_TESTENV_PASSENV",
       joined_to("TOX_TESTENV_PASSENV", " ", replace_all(passed, ",", " "))}};
  if (!variable("PYTEST_DISABLE_PLUGIN_AUTOLOAD").empty())
    all["PYTEST_PLUGINS"] = joined_to("PYTEST_PLUGINS", ",", "pytest_nearmiss");
  return all;
}

Recorders::Environment Recorders::environment_for(Probe probe, bool has_a_recorder) const {
  if (probe == Probe::none) return {};
  const std::string name(name_of(probe));
  if (has_a_recorder) return {{"NEARMISS_FOLDER", folder_ + "/records"}, {"NEARMISS_PROBE", name}};
  const std::string library = folder_ + "/direction.so";
  return {{"NEARMISS_DIRECTION", name},
          {"LD_PRELOAD", joined_to("LD_PRELOAD", ":", library)},
          {"DYLD_INSERT_LIBRARIES", joined_to("DYLD_INSERT_LIBRARIES", ":", library)}};
}

void Recorders::offer_the_header(Environment& environment) const {
  environment["CPATH"] = joined_to("CPATH", ":", header_folder());
}

std::vector<std::string> Recorders::written_files() const {
  std::vector<std::string> paths;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_ + "/records", error))
    paths.push_back(entry.path().string());
  std::ranges::sort(paths);
  return paths;
}

Result<std::string> flag_for_the_header() {
  std::string cache = variable("XDG_CACHE_HOME");
  if (cache.empty() && variable("HOME").empty())
    return Error{"set HOME or XDG_CACHE_HOME for the header's folder"};
  if (cache.empty()) cache = variable("HOME") + "/.cache";
  const fs::path folder =
      fs::absolute(cache) / fmt::format("nearmiss/include-{:016x}", stable_hash(embedded::kHeader));
  if (const MaybeError error = unpack_headers(folder)) return *error;
  return "-I" + folder.string();
}

}  // namespace nearmiss
