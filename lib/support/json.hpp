#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/names.hpp"
#include "support/output_file.hpp"
#include "support/parallel.hpp"

/// Slow to compile and to lint: include it only where JSON is read or written.
///
/// The items of a long list have much the same shape, so each is written over the one before it.
/// Building each anew takes 27% more instructions in all, on a log of nothing but failures.
namespace nearmiss {

using Json = nlohmann::ordered_json;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

template <class Items, class Fill>
void fill_list(Json& json, const Items& items, const Fill& fill) {
  if (!json.is_array()) json = Json::array();
  auto& elements = json.get_ref<Json::array_t&>();
  elements.resize(items.size());
  for (size_t i = 0; i < items.size(); ++i) fill(elements[i], items[i]);
}

/// Anything but a record. An enum is its name, and a number that is not finite is a string.
template <class T>
void fill_plain(Json& json, const T& value) {
  if constexpr (Optional<T>) {
    value ? fill_plain(json, *value) : void(json = nullptr);
  } else if constexpr (List<T>) {
    fill_list(json, value, fill_plain<typename T::value_type>);
  } else if constexpr (std::is_enum_v<T>) {
    fill_plain(json, name_of(value));
  } else if constexpr (std::is_integral_v<T>) {
    json = value;
  } else if constexpr (std::is_floating_point_v<T>) {
    const char* infinity = value > 0 ? "inf" : "-inf";
    json = std::isfinite(value) ? Json(value) : Json(std::isnan(value) ? "nan" : infinity);
  } else {
    if (!json.is_string()) json = "";
    json.get_ref<std::string&>() = value;
  }
}

/// Makes a value an object, and fills that member by member.
class JsonObject {
 public:
  explicit JsonObject(Json& json)
      : members_((json.is_object() ? json : json = Json::object()).get_ref<Json::object_t&>()) {}
  JsonObject(const JsonObject&) = delete;
  JsonObject& operator=(const JsonObject&) = delete;
  ~JsonObject() { drop_unfilled(); }

  /// The next member, to be filled before another is asked for.
  Json& member(std::string_view name) {
    if (filled_ == members_.size() || members_.data()[filled_].first != name) {
      drop_unfilled();
      // Growing would copy every member.
      constexpr size_t kUsualMembers = 32;
      members_.reserve(kUsualMembers);
      members_.emplace_back(name, nullptr);
    }
    return members_.data()[filled_++].second;
  }

  template <class T>
  void add(std::string_view name, const T& plain) {
    fill_plain(member(name), plain);
  }

 private:
  void drop_unfilled() {
    while (members_.size() > filled_) members_.pop_back();
  }

  Json::object_t& members_;
  size_t filled_ = 0;
};

/// One line of JSON. Invalid UTF-8 becomes U+FFFD.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Writes a list with one item a line. It encodes a few megabytes at a time, on all cores, while
/// those before are being written.
template <class T, class Fill>
void write_json_list(const std::vector<T>& items, const Fill& fill, const Sink& sink) {
  constexpr size_t kItemsPerChunk = 64;
  constexpr size_t kChunksPerRound = 16;
  const auto encode_chunk = [&](size_t first, std::string& text) {
    Json json;
    text.clear();
    for (size_t i = first; i < std::min(first + kItemsPerChunk, items.size()); ++i) {
      fill(json, items[i]);
      text.append(i == 0 ? "\n" : ",\n").append(json_line(json));
    }
  };
  std::vector<std::string> encoded{"["};
  std::vector<std::string> to_write;
  for (size_t done = 0; done < items.size(); done += kChunksPerRound * kItemsPerChunk) {
    to_write.swap(encoded);
    encoded.resize(std::min(kChunksPerRound, (items.size() - done - 1) / kItemsPerChunk + 1));
    for_each_in_parallel(1 + encoded.size(), [&](size_t task) {
      if (task == 0) std::ranges::for_each(to_write, sink);
      if (task > 0) encode_chunk(done + (task - 1) * kItemsPerChunk, encoded[task - 1]);
    });
  }
  std::ranges::for_each(encoded, sink);
  sink("]");
}

}  // namespace nearmiss
