#include "fix/find/logged_case.hpp"

#include <algorithm>

#include "source/type_names.hpp"

namespace nearmiss::fix {

std::set<std::string> types_in_id(std::string_view parameters) {
  std::set<std::string> types;
  for (const std::string_view part : split(before(after(parameters, "["), "]"), "-"))
    types.insert(source::type_named(part, Language::python));
  types.erase("");
  return types;
}

std::vector<std::string_view> passed_cases(const EditRequest& request) {
  const std::string start = std::string(without_its_case(request.test.test)) + "[";
  std::vector<std::string_view> ids;
  for (const std::string& sibling : request.other_cases.passed) {
    if (sibling.starts_with(start)) ids.push_back(sibling);
  }
  return ids;
}

std::string_view logged_argument(const TestCase& logged, std::string_view name) {
  const auto found = std::ranges::find(logged.arguments, name, &Argument::name);
  return found == logged.arguments.end() ? std::string_view{} : found->value;
}

std::string_view logged_type(const TestCase& logged) {
  const std::string_view named = after(logged.parameters, "TypeParam = ");
  return trim(named.empty() ? after_last(logged.id.parameters, " - ") : named);
}

}  // namespace nearmiss::fix
