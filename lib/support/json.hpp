#pragma once

#include <cmath>
#include <string>

#include <nlohmann/json.hpp>

/// Slow to compile and to lint: include it only where JSON is read or written.
namespace nearmiss {

using Json = nlohmann::ordered_json;

/// Builds an object member by member. An ordered object copies all of its members whenever it
/// grows, and nested initialiser lists copy every level again.
class JsonObject {
 public:
  explicit JsonObject(size_t most_members) { members_.reserve(most_members); }

  JsonObject& operator()(const char* name, Json value) {
    members_.emplace_back(name, std::move(value));
    return *this;
  }

  Json done() { return std::move(members_); }

 private:
  Json::object_t members_;
};

/// JSON has no non-finite numbers, so those are strings.
inline Json json_number(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  return value;
}

/// One line of JSON. Invalid UTF-8 becomes U+FFFD.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace nearmiss
