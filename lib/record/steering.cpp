#include "record/steering.hpp"

#include <fstream>

#include <fmt/format.h>

#include "record/embedded.hpp"
#include "support/json_writer.hpp"
#include "support/unicode.hpp"
#include "support/variables.hpp"

namespace nearmiss {

MaybeError PythonSteering::unpack(const std::string& checkout, const std::string& copy,
                                  const std::vector<std::string>& changed) const {
  const std::string places = fmt::format(R"({{"checkout":{},"copy":{},"changed":{}}})",
                                         json_of(checkout), json_of(copy), json_of(changed));
  if (MaybeError error = unpack_plugin(folder_, "nearmiss_only", embedded::kOnlyPlugin))
    return error;
  return unpack_files(folder_,
                      {{"sitecustomize.py", embedded::kSiteCustomize}, {"places.json", places}});
}

MaybeError PythonSteering::choose_tests(const std::vector<std::string>& tests) const {
  std::filesystem::remove(folder_ / "tests.json");
  return unpack_files(folder_, {{"tests.json", json_of(tests)}});
}

void PythonSteering::add_to(Recorders::Environment& environment) const {
  const std::string path =
      environment.try_emplace("PYTHONPATH", variable("PYTHONPATH")).first->second;
  // Python runs only the first sitecustomize on its path.
  environment["PYTHONPATH"] = folder_.string() + (path.empty() ? "" : ":" + path);
  if (const auto plugins = environment.find("PYTEST_PLUGINS"); plugins != environment.end())
    plugins->second += ",pytest_nearmiss_only";
}

bool PythonSteering::has_started() const {
  return std::filesystem::exists(folder_ / "started");
}

std::string PythonSteering::code_from_elsewhere() const {
  std::string note;
  std::ifstream file(folder_ / "elsewhere");
  std::getline(file, note);
  return printable(note);
}

}  // namespace nearmiss
