#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "assertions/figures.hpp"
#include "numeric/pass_rule.hpp"

/// The two sides of a comparison in a message of no known format.
namespace nearmiss {

struct StatedPairs {
  std::vector<Pair> pairs;
  std::vector<Figure> other_figures;
  bool is_by_names = false;  ///< Only their names suggest that they were compared.
  bool has_guess = false;    ///< Two more numbers may have been compared, or not.
  bool are_long_doubles = false;
};

StatedPairs stated_pairs(const std::vector<Figure>& figures, std::string_view text,
                         bool prints_shortest);

/// The texts of two arrays, tuples or blocks of rows, the actual one first.
std::pair<std::string_view, std::string_view> stated_operands(std::string_view text);

/// Whether a figure, rounded as it is printed, stands for `value`.
bool is_about(const Printed& figure, double value, double slack);

}  // namespace nearmiss
