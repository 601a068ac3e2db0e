#include "fix/find/members.hpp"

#include <algorithm>

namespace nearmiss::fix {
namespace {

enum class MemberTypes : uint8_t { none, floats, unknown, exact };

/// `x` of `for x in …`, or `table[key]` where the loop gives keys and not numbers.
bool is_a_member(Project& project, const Span& operand) {
  const Span last = operand.last_tree();
  const Span name = last.is_group("[") && last != operand ? last.inside() : operand;
  const source::Bindings bindings = name.is(source::TokenKind::name)
                                        ? project.names.in_scope(name, name.text())
                                        : source::Bindings{};
  return !bindings.empty() && bindings.front()->how == source::BindingKind::element &&
         bindings.front()->value[0] != "range";
}

MemberTypes members_in(Project& project, const TracedRequest& traced, size_t position) {
  const source::Operand* operand = traced.site.call->by_position(position);
  if (operand == nullptr || !is_a_member(project, operand->value)) return MemberTypes::none;
  MemberTypes worst = MemberTypes::floats;
  for (const source::Trail& trail :
       follow(project.names, {}, {.level = traced.site.level}, operand->value)) {
    const std::optional<double> number = source::as_number(trail.end);
    if (source::as_string(trail.end) || trail.end.text() == "None" || trail.end.text() == "-0.0" ||
        (number && !contains_any(trail.end.text(), {".", "e"})))
      return MemberTypes::exact;
    if (!number) worst = MemberTypes::unknown;
  }
  return worst;
}

}  // namespace

bool may_get_exact_members(Project& project, const TracedRequest& traced) {
  // Without a tolerance, torch has one for each dtype, and none for integers.
  const bool is_by_type =
      traced.to->written == KnobsToWrite::both && traced.way.trail.is_left_out();
  if (!traced.site.call || traced.site.anchor().language() != Language::python ||
      (traced.method != EditKind::replacement && !is_by_type))
    return false;
  const auto [least, most] =
      std::minmax({members_in(project, traced, 0), members_in(project, traced, 1)});
  return most == MemberTypes::exact || least == MemberTypes::unknown;
}

}  // namespace nearmiss::fix
