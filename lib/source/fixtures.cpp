#include "source/fixtures.hpp"

namespace nearmiss::source {
namespace {

Span fixture_decorator(const Scope& function) {
  for (const Span& decorator : function.decorators) {
    const std::optional<Call> call = as_call(decorator);
    if ((call ? call->name : last_name(decorator)).text() == "fixture") return decorator;
  }
  return {};
}

}  // namespace

bool is_fixture(const Scope& function) {
  return static_cast<bool>(fixture_decorator(function));
}

const Scope* fixture_for(NameResolver& names, const Scope& user, std::string_view name,
                         const Scope* type_of_self) {
  const Scope* type = type_of_self != nullptr ? type_of_self : user.nearest(ScopeKind::type);
  std::vector<Bindings> nearest_first;
  if (type != nullptr) nearest_first.push_back(names.member(*type, name));
  nearest_first.push_back(names.in_module(user.name.file, name));
  for (const File* conftest : names.files_above(*user.name.file, "conftest.py"))
    nearest_first.push_back(names.in_module(conftest, name));
  for (const Bindings& bindings : nearest_first) {
    // A fixture that asks for its own name gets the one that it overrides.
    const Scope* function = defined_by(bindings, ScopeKind::function);
    if (function != nullptr && function != &user && is_fixture(*function)) return function;
  }
  return nullptr;
}

std::vector<Span> results_of(const Scope& fixture) {
  std::vector<Span> results;
  for (const std::string_view keyword : Literals{"return", "yield"}) {
    for (const Span& mention : fixture.body.file->outline.mentions(keyword, fixture.body)) {
      const Span statement = statement_of(mention);
      if (statement.begin == mention.begin && scope_of(mention).owner() == &fixture)
        results.push_back(statement.from(1));
    }
  }
  return results;
}

Span params_of(const Scope& fixture) {
  const std::optional<Call> call = as_call(fixture_decorator(fixture));
  const Operand* params = call ? call->by_keyword("params") : nullptr;
  return params == nullptr ? Span{} : params->value;
}

}  // namespace nearmiss::source
