#pragma once

#include <memory>

#include "input/byte_source.hpp"

namespace nearmiss {

/// The source as UTF-8 if it is UTF-16, as PowerShell saves logs; else null.
std::unique_ptr<ByteSource> decode_if_utf16(PeekedSource& source);

}  // namespace nearmiss
