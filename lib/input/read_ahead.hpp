#pragma once

#include <functional>

#include "input/line_reader.hpp"

namespace nearmiss {

/// The same as `read_lines`, with the source read, decompressed and peeled on a thread of its own.
/// `receive` runs on the caller's.
LinesRead read_lines_ahead(ByteSource& source, const std::function<bool(const Line&)>& receive);

}  // namespace nearmiss
