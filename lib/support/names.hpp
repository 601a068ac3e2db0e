#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace nearmiss {

/// Specialised for each enum that users see or reports store: `kAll` holds one name per
/// enumerator, in order.
template <class Enum>
struct EnumNames;

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return EnumNames<Enum>::kAll.at(static_cast<size_t>(value));
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  for (size_t i = 0; i < EnumNames<Enum>::kAll.size(); ++i) {
    if (EnumNames<Enum>::kAll.at(i) == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace nearmiss
