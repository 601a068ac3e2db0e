#pragma once

#include <optional>
#include <string>
#include <string_view>

/// pytest names a test in two ways: `tests/a.py::Class::test[x]` in results, `Class.test[x]` in the
/// header of its report. Parameters may hold spaces and brackets of their own.
namespace nearmiss {

/// Removes and returns the node id at the front of `text`.
std::string_view consume_node_id(std::string_view& text);

/// Whether the id stops where none can end, as when its line was wrapped.
bool is_unfinished_id(std::string_view id);

/// Adds the next line of a wrapped id to it. Once the id is whole, returns what follows it.
std::optional<std::string_view> continue_id(std::string& id, std::string_view line);

/// The id in xdist's `worker 'gw0' crashed while running 'id'`; empty for any other text.
std::string_view id_in_worker_crash(std::string_view text);

/// The header under which the node's report stands.
std::string header_of_node(std::string_view id);

/// A report's header without what says which phase or subtest failed.
std::string_view test_in_header(std::string_view header);

}  // namespace nearmiss
