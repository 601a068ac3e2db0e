#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

/// What a checkout's files and folders are for, as far as their names and first bytes tell.
namespace nearmiss::change {

enum class Code : uint8_t { none, python, compiled };

Code code_in(std::string_view path);
bool is_a_test_file(std::string_view path);

/// A virtual environment, or one of conda.
bool is_an_environment(const std::filesystem::path& folder);
/// What a tool makes anew when it is missing, and what would mislead it in another place.
bool is_a_cache(const std::filesystem::path& folder);
/// For a file that git does not track: whether a tool has made it, so that it is no change.
bool is_generated(const std::filesystem::path& root, const std::filesystem::path& path);

}  // namespace nearmiss::change
