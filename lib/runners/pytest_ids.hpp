#pragma once

#include <string>
#include <string_view>

/// pytest names a test in two ways: `tests/a.py::Class::test[x]` in results, `Class.test[x]` in the
/// header of its report. Parameters may hold spaces and brackets of their own.
namespace nearmiss {

/// Removes and returns the node id at the front of `text`.
std::string_view consume_node_id(std::string_view& text);

/// The header under which the node's report stands.
std::string header_of_node(std::string_view id);

/// A report's header without what says which phase or subtest failed.
std::string_view test_in_header(std::string_view header);

}  // namespace nearmiss
