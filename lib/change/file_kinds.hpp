#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

/// What a checkout's files and folders are for, as far as their names and first bytes tell.
namespace nearmiss::change {

enum class Code : uint8_t { none, python, c_family, other_compiled };

Code code_in(std::string_view path);
bool is_a_header(std::string_view path);
/// A makefile, a template, or the like.
bool is_an_input_of_a_build(std::string_view path);
/// By its path alone.
bool is_a_test_file(std::string_view path);
/// Whether what stands at this offset of a file's text belongs to tests.
bool is_test_code(std::string_view path, std::string_view text, size_t offset);

/// A virtual environment, or one of conda.
bool is_an_environment(const std::filesystem::path& folder);
/// What a tool makes anew when it is missing, and what would mislead it in another place.
bool is_a_cache(const std::filesystem::path& folder);
/// For a file that git does not track: whether a tool has made it, so that it is no change.
bool is_generated(const std::filesystem::path& root, const std::filesystem::path& path);

}  // namespace nearmiss::change
