#pragma once

#include <string_view>

#include "input/byte_source.hpp"
#include "model/evidence.hpp"
#include "support/result.hpp"

namespace nearmiss {

/// Whether these first bytes are those of a JSON report.
bool is_saved_report(std::string_view head);

/// The evidence in a JSON report, which is read one failure at a time.
Result<Evidence> read_saved_report(ByteSource& json);

}  // namespace nearmiss
