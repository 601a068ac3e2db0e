#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "support/kinds.hpp"
#include "support/names.hpp"
#include "support/output_file.hpp"

namespace nearmiss {

/// Writes JSON as it goes, so that a large report is never held as a tree.
class JsonWriter {
 public:
  JsonWriter();
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;
  ~JsonWriter();

  /// Anything but a record. An enum is its name, a number that is not finite is a string, and
  /// invalid UTF-8 becomes U+FFFD.
  template <class T>
  void write(const T& value) {
    if constexpr (Optional<T>) {
      value ? write(*value) : write_null();
    } else if constexpr (List<T>) {
      write_list(value, [](JsonWriter& json, const auto& item) { json.write(item); });
    } else if constexpr (std::is_enum_v<T>) {
      write_unescaped(name_of(value));
    } else if constexpr (std::same_as<T, bool>) {
      write_bool(value);
    } else if constexpr (std::is_unsigned_v<T>) {
      write_count(value);
    } else if constexpr (std::is_integral_v<T>) {
      write_integer(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      write_figure(value);
    } else {
      write_text(value);
    }
  }

  template <class Items, class Fill>
  void write_list(const Items& items, const Fill& fill) {
    open_list();
    for (const auto& item : items) fill(*this, item);
    close_list();
  }

  void write_null();

  /// What has been written, valid until the next value begins.
  std::string_view take();

 private:
  friend class JsonObject;
  struct State;

  void write_text(std::string_view text);
  void write_unescaped(std::string_view plain);
  void write_bool(bool value);
  void write_count(uint64_t value);
  void write_integer(int64_t value);
  void write_figure(double value);
  void open_list();
  void close_list();

  std::unique_ptr<State> state_;
};

/// Writes an object for as long as it lives.
class JsonObject {
 public:
  explicit JsonObject(JsonWriter& json);
  JsonObject(const JsonObject&) = delete;
  JsonObject& operator=(const JsonObject&) = delete;
  ~JsonObject();

  /// The name must need no escapes, and its value be written next.
  JsonWriter& member(std::string_view name) {
    json_.write_unescaped(name);
    return json_;
  }

  template <class T>
  void add(std::string_view name, const T& plain) {
    member(name).write(plain);
  }

 private:
  JsonWriter& json_;
};

template <class T, class Fill>
std::string json_of(const T& value, const Fill& fill) {
  JsonWriter json;
  fill(json, value);
  return std::string(json.take());
}

template <class T>
std::string json_of(const T& plain) {
  return json_of(plain, [](JsonWriter& json, const T& value) { json.write(value); });
}

/// Writes a list with one item a line. It encodes a few megabytes at a time, on all cores, while
/// those before are being written. An item's weight is its size in units of a few kilobytes.
void write_json_lines(size_t count, const std::function<void(JsonWriter&, size_t)>& fill,
                      const std::function<size_t(size_t)>& weight_of, const Sink& sink);

template <class T, class Fill>
void write_json_list(const std::vector<T>& items, const Fill& fill, const Sink& sink,
                     const std::type_identity_t<std::function<size_t(const T&)>>& weight_of = {}) {
  write_json_lines(
      items.size(), [&](JsonWriter& json, size_t i) { fill(json, items[i]); },
      [&](size_t i) { return weight_of ? weight_of(items[i]) : 1; }, sink);
}

}  // namespace nearmiss
