#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

#include "support/result.hpp"

namespace nearmiss {

/// Receives output piece by piece.
using Sink = std::function<void(std::string_view)>;
using Producer = std::function<void(const Sink&)>;

/// Writes to an open stream. A reader that has gone away, as `head` does, is no error.
MaybeError write_stream(std::FILE* stream, std::string_view name, const Producer& produce);

bool is_read_only(const std::string& path);

/// Replaces the file only once all of the new content is written, and keeps its mode, its owner and
/// its links. A read-only one is an error.
MaybeError replace_file(const std::string& path, const Producer& produce);

MaybeError append_to_file(const std::string& path, std::string_view text);

/// Makes a folder that only this user can enter, and gives its real path. By default it is among
/// the system's temporary files.
Result<std::string> make_temporary_folder(const std::string& parent = {});

/// "name: No such file or directory", from `errno`.
Error system_error(std::string_view name);

/// Removes what `replace_file` is writing. For a process that ends at once; it allocates nothing.
void discard_draft();

}  // namespace nearmiss
