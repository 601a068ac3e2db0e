#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "input/archive_limits.hpp"
#include "input/byte_source.hpp"

namespace nearmiss {

/// Reads one file that is no archive, as UTF-8. An error gives the cause alone.
using DocumentReader = std::function<MaybeError(const std::string& name, PeekedSource& content)>;

/// One of `count` workers that divide the members of a zip between them.
struct Share {
  size_t index = 0;
  size_t count = 1;
};

/// The path itself, or for a folder every file below it in name order. Appends to `errors`.
std::vector<std::string> list_files(const std::string& path, std::vector<std::string>& errors);

/// What errors and reports call a path.
std::string name_of_file(const std::string& path);

/// Whether several workers can read this file at once, each with its Share.
bool can_be_shared(const std::string& path);

/// Hands every document in the file to `read`, opening archives on the way. Returns one message,
/// with name and cause, for each part that could not be read whole. It stops where the
/// allowance is used up.
std::vector<std::string> read_file_documents(const std::string& path, Share share,
                                             ArchiveLimits& allowance, const DocumentReader& read);

/// The same for bytes that come from elsewhere.
std::vector<std::string> read_documents(const std::string& name, ByteSource& source,
                                        ArchiveLimits& allowance, const DocumentReader& read);

}  // namespace nearmiss
