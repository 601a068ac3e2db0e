#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "summary/rows.hpp"

/// Shares one screen out among a report's rows.
namespace nearmiss {

enum class Detail : uint8_t {
  hidden,
  brief,      ///< Where and how much.
  explained,  ///< And why.
  full,       ///< And the code to paste, and its tests.
};

/// What a row takes at some detail, in lines or in bytes.
using Cost = std::function<size_t(const Row&, Detail)>;

/// The detail for each row. Every verdict gets a row first, and suspected bugs get the most.
std::vector<Detail> fit_rows(const std::vector<Row>& rows, const Cost& cost, size_t room);

/// "12 more rows with 40 tests", for the hidden rows of the member's section; or empty.
std::string describe_hidden(const std::vector<Row>& rows, const std::vector<Detail>& details,
                            const Row& member);

}  // namespace nearmiss
