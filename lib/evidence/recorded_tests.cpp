#include "evidence/recorded_tests.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace nearmiss {
namespace {

/// The function with its parameters.
std::string_view function_in(std::string_view test) {
  const std::string_view path = before(test, "[");
  return test.substr(path.find_last_of(":.") + 1);
}

/// pytest's short names join a class and its method with a dot.
bool is_an_end_of(std::string_view whole, std::string_view end) {
  const std::string one = replace_all(replace_all(whole, "::", "."), "\\", "/");
  const std::string other = replace_all(replace_all(end, "::", "."), "\\", "/");
  return one == other || one.ends_with("/" + other) || one.ends_with(".py." + other);
}

}  // namespace

bool are_one_name(std::string_view one, std::string_view other) {
  return one == other || (function_in(one) == function_in(other) &&
                          (is_an_end_of(one, other) || is_an_end_of(other, one)));
}

void RecordedTests::add(const std::vector<Recording>& recordings) {
  for (const Recording& recording : recordings) {
    for (const RecordedTest& test : recording.tests) {
      by_name_[test.test].push_back(&test);
      by_ending_[function_in(test.test)].push_back(&test);
    }
  }
}

std::vector<const RecordedTest*> RecordedTests::named(std::string_view test) const {
  if (const auto same = by_name_.find(test); same != by_name_.end()) return same->second;
  const auto alike = by_ending_.find(function_in(test));
  if (alike == by_ending_.end()) return {};
  std::vector<const RecordedTest*> found;
  for (const RecordedTest* other : alike->second) {
    if (!are_one_name(other->test, test)) continue;
    if (!found.empty() && found.front()->test != other->test) return {};
    found.push_back(other);
  }
  return found;
}

}  // namespace nearmiss
