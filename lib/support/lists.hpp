#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <vector>

namespace nearmiss {

template <class T>
void move_to_end(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

template <class Range, class T, class Part = std::identity>
bool has_item(const Range& range, const T& item, Part part = {}) {
  return std::ranges::find(range, item, part) != std::ranges::end(range);
}

template <class T>
void sort_and_drop_repeats(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Keeps the items for which it holds, or all of them if there is none.
template <class Item, class Holds>
void prefer(std::vector<Item>& items, const Holds& holds) {
  if (std::ranges::any_of(items, holds))
    std::erase_if(items, [&](const Item& item) { return !holds(item); });
}

}  // namespace nearmiss
