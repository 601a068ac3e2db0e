#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "assertions/syntax.hpp"
#include "model/comparison.hpp"

/// Assertions of the kind `error < limit`, where only the words tell an error from any other
/// figure.
namespace nearmiss {

/// Whether an expression, or the words around it, measure an error and not a time or a count.
bool speaks_of_an_error(std::string_view text);
bool speaks_of_time_or_size(std::string_view text);
/// A loss, an accuracy or a rate is held to a limit too, and says how good a result is.
bool speaks_of_a_score(std::string_view text);
bool speaks_of_a_square(std::string_view text);
/// Whether an operand's source text is a literal or the name of a tolerance. On the small side of
/// an inequality, that makes the assertion a floor.
bool is_written_limit(std::string_view operand);
/// The same for the left side of `claim`, where the right side is none.
bool has_limit_first(std::string_view claim);
/// Whether they measure how alike two results are: a cosine, a correlation, a signal-to-noise
/// ratio.
bool speaks_of_similarity(std::string_view text);

/// With nothing else to go by, a limit of at most `largest` is a tolerance.
bool is_tiny_limit(std::optional<double> limit, double largest, std::string_view context);

/// The comparison for `error < limit`. `context` is source text that tells absolute from relative.
Comparison error_bound(Printed error, std::optional<double> limit, bool strict,
                       std::string_view context);

/// The comparison for `similarity > floor`, as the squared relative error that each stands for.
/// Empty if `context` names no similarity, or the figures cannot be one.
std::optional<Comparison> similarity_bound(Printed similarity, double floor, bool strict,
                                           std::string_view context);

/// How these bounds are spelled.
std::vector<Syntax> bound_syntaxes();

}  // namespace nearmiss
