#pragma once

#include <string_view>

#include "numeric/pass_rule.hpp"
#include "support/json_writer.hpp"

/// What the JSON of a report and that of an audit share.
namespace nearmiss {

void fill_place(JsonWriter& json, std::string_view file, uint64_t line);
void add_knobs(JsonObject& object, const Tolerance& tolerance);
void fill_tolerance(JsonWriter& json, const Tolerance& tolerance);

/// GitHub's runner obeys `##[command]` anywhere in a printed line; the escape reads back the same.
Sink without_workflow_commands(const Sink& sink);

}  // namespace nearmiss
