#include "change/file_kinds.hpp"

#include <array>
#include <fstream>

#include "support/limits.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss::change {
namespace {

namespace fs = std::filesystem;

bool has_any(const fs::path& folder, Literals names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    std::error_code missing;
    return fs::exists(folder / name, missing);
  });
}

/// ELF, an archive of objects, Mach-O, and a precompiled header.
bool is_machine_code(const fs::path& path) {
  std::array<char, 4> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return is_one_of({start.data(), start.size()}, {"\177ELF", "!<ar", "\xCF\xFA\xED\xFE", "gpch"});
}

}  // namespace

Code code_in(std::string_view path) {
  static const Pattern kCFamily(R"((?i)\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|cuh?|hip|inl|[it]pp)$)");
  static const Pattern kOther(R"((?i)\.(?:rs|pyx|px[di]|f(?:77|9[05]|0[38])?)$)");
  if (path.ends_with(".py")) return Code::python;
  if (kCFamily.occurs_in(path)) return Code::c_family;
  return kOther.occurs_in(path) ? Code::other_compiled : Code::none;
}

bool is_a_header(std::string_view path) {
  static const Pattern kHeader(R"(\.(?:h(?:pp|xx|h)?|cuh|in[cl]|[it]pp|px[di])$)");
  return kHeader.occurs_in(path);
}

bool is_an_input_of_a_build(std::string_view path) {
  static const Pattern kInput(
      R"((?:\.\w+\.(?:in|tp|j2|src)|\.(?:cmake|mk)|CMakeLists\.txt|[Mm]akefile|meson\.(?:build|options)|)"
      R"(meson_options\.txt|setup\.py)$)");
  return kInput.occurs_in(path);
}

bool is_a_test_file(std::string_view path) {
  static const Pattern kTest(
      R"((?i:(?:^|[/_.-])(?:unit|conf)?tests?[/_.-])|(?:^|/)Test[A-Z]|[a-z]Tests?\.)");
  return kTest.occurs_in(path);
}

bool is_test_code(std::string_view path, std::string_view text, size_t offset) {
  static const Pattern kModule(R"(#\[cfg\(test\)\]\s*(?:#\[[^\n]*\s*)*(?:pub )?mod \w+\s*\{)");
  static const Pattern kTest(R"((?s)def test.*assert|\bTEST\w*\(|#\[test\]|TEST_CASE)");
  // Rust keeps a file's tests in a module at its end.
  if (path.ends_with(".rs") && kModule.occurs_in(text.substr(0, offset))) return true;
  if (!is_a_test_file(path)) return false;
  // A library may well have a `t_test.py`.
  return is_a_test_file(path.substr(0, path.rfind('/') + 1)) || path.ends_with("conftest.py") ||
         kTest.occurs_in(text);
}

bool is_an_environment(const fs::path& folder) {
  return has_any(folder, {"pyvenv.cfg", "conda-meta"});
}

bool is_a_cache(const fs::path& folder) {
  return is_one_of(folder.filename().string(),
                   {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox"});
}

bool is_generated(const fs::path& root, const fs::path& path) {
  for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path()) {
    if (is_a_cache(above) || is_an_environment(root / above) || above.extension() == ".egg-info" ||
        above.filename() == "CMakeFiles" ||
        has_any(root / above, {"CMakeCache.txt", "meson-info", "CACHEDIR.TAG"}))
      return true;
  }
  std::error_code missing;
  return fs::is_regular_file(root / path, missing) &&
         (is_one_of(path.extension().string(), {".d", ".log"}) ||
          fs::file_size(root / path) > limits::kSourceBytes || is_machine_code(root / path));
}

}  // namespace nearmiss::change
