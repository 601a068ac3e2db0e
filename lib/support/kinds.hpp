#pragma once

#include <concepts>
#include <optional>
#include <vector>

namespace nearmiss {

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

}  // namespace nearmiss
