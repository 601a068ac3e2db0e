#include "source/records.hpp"

#include <algorithm>

#include "support/lists.hpp"

namespace nearmiss::source {
namespace {

/// `namedtuple("Case", "size tol")`, also with a list of names.
Fields fields_listed_in(const Call& call) {
  Fields fields;
  const Span listed = call.operands.size() > 1 ? call.operands[1].value : Span{};
  for (const Span& item : as_sequence(listed).value_or(std::vector{listed})) {
    for (std::string_view rest = as_string(item).value_or(""); !rest.empty();) {
      consume_while(rest, [](char c) { return !is_word(c); });
      fields.push_back(consume_while(rest, is_word));
    }
  }
  return fields;
}

/// Whether its methods do nothing with the name but `self.tol = tol`.
bool only_keeps(const Scope& type, std::string_view name) {
  return std::ranges::all_of(type.body.file->outline.mentions(name, type.body),
                             [&](const Span& use) {
                               const Span statement = statement_of(use);
                               return scope_of(use).owner() == &type || statement[0] == "def" ||
                                      (statement[0] == "self" && statement[2] == name &&
                                       statement.from(statement.find({"="}) + 1).text() == name);
                             });
}

std::optional<Fields> fields_of_a_class(NameResolver& names, const Scope& type,
                                        std::string_view wanted) {
  for (const Scope* relative : names.lineage(type)) {
    if (!only_keeps(*relative, wanted)) return std::nullopt;
  }
  Fields fields;
  if (const Scope* constructor = defined_by(names.member(type, "__init__"), ScopeKind::function)) {
    for (const Binding& parameter : constructor->name.file->outline.parameters(constructor)) {
      if (parameter.name.text() != "self") fields.push_back(parameter.name.text());
    }
    return has_item(fields, wanted) ? std::optional(fields) : std::nullopt;
  }
  const auto is_plain = [](const Span& base) { return last_name(base).text() == "NamedTuple"; };
  if (!std::ranges::all_of(type.bases, is_plain))
    return type.decorators.empty() ? std::nullopt : std::optional(fields);
  for (const Span& name :
       type.body.mentions({"ClassVar"}) ? std::vector<Span>{} : type.body.trees()) {
    if (statement_of(name).begin == name.begin && name.next().text() == ":" &&
        scope_of(name).owner() == &type)
      fields.push_back(name.text());
  }
  return fields;
}

std::optional<Fields> fields_of_a_struct(const Scope& type) {
  const auto is_a_constructor = [&](const Span& tree) {
    return tree.text() == type.name.text() && tree.next().is_group("(");
  };
  if (std::ranges::any_of(type.body.trees(), is_a_constructor)) return std::nullopt;
  Fields fields;
  if (!type.bases.empty() || type.body.mentions({"static"})) return fields;
  for (const Span& member : type.body.split({";", ","})) {
    const Span name = member.upto(member.find({"=", "{"})).last_tree();
    if (!name.is(TokenKind::name)) return Fields{};
    fields.push_back(name.text());
  }
  return fields;
}

}  // namespace

std::optional<Fields> fields_of(NameResolver& names, const Span& type, std::string_view wanted) {
  const Bindings bindings = names.resolve(type);
  const Scope* defined = defined_by(bindings, ScopeKind::type);
  if (type.language() != Language::python)
    return defined == nullptr ? Fields{} : fields_of_a_struct(*defined);
  if (defined != nullptr) return fields_of_a_class(names, *defined, wanted);
  if (last_name(type).text() == "SimpleNamespace") return Fields{};
  const std::optional<Call> call =
      bindings.empty() ? std::nullopt : as_call(bindings.front()->value);
  if (call && call->name.text() == "namedtuple") return fields_listed_in(*call);
  return std::nullopt;
}

}  // namespace nearmiss::source
