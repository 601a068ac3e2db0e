#include "report/json_parts.hpp"

#include "support/text.hpp"

namespace nearmiss {

void fill_place(JsonWriter& json, std::string_view file, uint64_t line) {
  JsonObject object(json);
  object.add("file", file);
  object.add("line", line);
}

void add_knobs(JsonObject& object, const Tolerance& tolerance) {
  object.add("atol", tolerance.atol);
  object.add("rtol", tolerance.rtol);
  object.add("digits", tolerance.digits);
  object.add("ulps", tolerance.ulps);
}

void fill_tolerance(JsonWriter& json, const Tolerance& tolerance) {
  JsonObject object(json);
  add_knobs(object, tolerance);
}

Sink without_workflow_commands(const Sink& sink) {
  return [&sink](std::string_view piece) {
    if (contains(piece, "##[")) return sink(replace_all(piece, "##[", "#\\u0023["));
    sink(piece);
  };
}

}  // namespace nearmiss
