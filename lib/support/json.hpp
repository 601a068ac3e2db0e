#pragma once

#include <algorithm>
#include <cmath>
#include <future>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/output_file.hpp"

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

/// Writes a list with one item a line. Only a few hundred items are in memory at a time, and a long
/// list is encoded on two threads.
template <class T, class Encode>
void write_json_list(const std::vector<T>& items, const Encode& encode, const Sink& sink) {
  constexpr size_t kItemsPerChunk = 128;
  const auto chunk_at = [&](size_t first) {
    std::string text;
    for (size_t i = first; i < std::min(first + kItemsPerChunk, items.size()); ++i) {
      text.append(i == 0 ? "\n" : ",\n").append(json_line(encode(items[i])));
    }
    return text;
  };
  sink("[");
  for (size_t first = 0; first < items.size(); first += 2 * kItemsPerChunk) {
    const bool has_second = first + kItemsPerChunk < items.size();
    auto second = std::async(has_second ? std::launch::async : std::launch::deferred, chunk_at,
                             first + kItemsPerChunk);
    sink(chunk_at(first));
    sink(second.get());
  }
  sink("]");
}

}  // namespace nearmiss
