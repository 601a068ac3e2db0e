#include "fix/find/selector.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "fix/find/logged_case.hpp"
#include "fix/write/local_names.hpp"
#include "numeric/dtype_names.hpp"
#include "source/type_names.hpp"

namespace nearmiss::fix {
namespace {

using source::Binding;
using source::float_types_among;
using source::ScopeKind;
using source::type_named;

struct TypedArgument {
  std::string_view parameter;
  Span type;
};

/// The first argument of a call that is a type, if the helper keeps it as it is.
TypedArgument typed_argument(const Call& call, const Scope& helper, size_t implicit) {
  if (const Span given = call.name.next(); given.is_group("<") && helper.head[0] == "template") {
    const Span type = given.inside().upto(given.inside().find({","}));
    const Span declared = helper.head.tree(1).inside();
    return type_named(type).empty() ? TypedArgument{} : TypedArgument{declared[1], type};
  }
  const source::Outline& outline = helper.name.file->outline;
  for (const Binding& parameter : outline.parameters(&helper)) {
    const source::Operand* operand = operand_for(parameter, call, implicit);
    if (operand != nullptr && !type_named(operand->value).empty() &&
        outline.bindings(&helper, parameter.name.text()).size() == 1)
      return {parameter.name.text(), operand->value};
  }
  return {};
}

class SelectorFinder {
 public:
  SelectorFinder(Project& project, const Sites& sites, const Site& site, const EditRequest& request)
      : project_(project),
        sites_(sites),
        test_(*sites.test),
        statement_(site.in_test),
        level_(site.level),
        request_(request) {}

  Selector find() && {
    test_.name.language() == Language::python ? find_python_selector() : find_native_selector();
    if (found_.name.empty() && !found_.may_hide_types && level_->call) find_selector_of_helper();
    return std::move(found_);
  }

 private:
  using Values = std::vector<source::Trail>;

  bool find_selector_in_loops() {
    const source::Outline& outline = test_.name.file->outline;
    const Scope* scope = statement_ ? &source::scope_of(statement_) : &test_;
    for (; scope != &test_ && scope != nullptr; scope = scope->parent) {
      if (scope->kind != ScopeKind::loop) continue;
      const Span targets = scope->head.upto(scope->head.find({"in"}));
      for (size_t i = 0; i < targets.size(); ++i) {
        for (const Binding& variable : outline.bindings(&test_, targets[i])) {
          if (variable.scope == scope && try_selector(variable, values_of(variable))) return true;
        }
      }
      if (float_types_among(source::types_in(scope->head)).size() > 1) found_.may_hide_types = true;
    }
    return false;
  }

  /// Of several that hold types, the one called `dtype` is most likely the data's, and one that
  /// holds only integer types is least likely.
  bool find_selector_in_parameters() {
    struct Holder {
      const Binding* parameter;
      Values values;
      size_t float_types;
    };
    std::vector<Holder> holders;
    for (const Binding& parameter : test_.name.file->outline.parameters(&test_)) {
      Values values = values_of(parameter);
      std::set<std::string> types{
          type_named(logged_argument(request_.test, parameter.name.text()), Language::python)};
      for (const source::Trail& trail : values) types.insert(type_named(trail.end));
      holders.push_back(
          {&parameter, std::move(values), float_types_among(std::move(types)).size()});
    }
    std::ranges::stable_sort(holders, std::greater{}, [](const Holder& it) {
      return std::pair(it.parameter->name.text() == "dtype", it.float_types > 0);
    });
    const auto chosen = std::ranges::find_if(
        holders, [&](const Holder& it) { return try_selector(*it.parameter, it.values); });
    if (chosen == holders.end()) return false;
    found_.has_a_rival = std::ranges::any_of(holders, [&](const Holder& it) {
      return it.parameter != chosen->parameter && it.float_types > 1;
    });
    return true;
  }

  Values values_of(const Binding& binding) {
    const source::LevelPtr level = std::make_shared<const source::Level>(source::Level{&test_});
    return follow(project_.names, {{sites_.type_of_self}}, level, binding);
  }

  void find_python_selector() {
    if (find_selector_in_loops()) return;
    const source::Outline& outline = test_.name.file->outline;
    if (find_selector_in_parameters()) return;
    for (const Span& mention :
         outline.mentions("dtype", statement_ ? test_.body.through(statement_) : Span{})) {
      const source::Bindings local = project_.names.in_scope(mention, "dtype");
      if (local.size() == 1 && local.front()->scope == &test_ &&
          source::as_conditional(local.front()->value) &&
          try_selector(*local.front(), values_of(*local.front())))
        return;
    }
    std::set<std::string> types = types_in_id(request_.test.id.parameters);
    for (const std::string_view id : passed_cases(request_)) types.merge(types_in_id(id));
    for (const Span& decorator : test_.decorators) types.merge(source::types_in(decorator));
    if (float_types_among(types).size() > 1) found_.may_hide_types = true;
  }

  bool try_selector(const Binding& binding, const Values& values) {
    const std::string_view name = binding.name.text();
    std::map<std::string, std::string> spellings;
    bool has_unknown = false;
    for (const source::Trail& trail : values) {
      const std::string type = type_named(trail.end);
      // A name from another file, or from a class's body, may not be known in the test.
      const bool is_usable = !type.empty() && trail.end.file == test_.name.file;
      if (!type.empty()) spellings.try_emplace(type, is_usable ? trail.end.text() : "");
      has_unknown = has_unknown || type.empty();
    }
    // numpy's codes can be looped over in one string.
    if (const auto codes = source::as_string(binding.value);
        codes && binding.how == source::BindingKind::element) {
      for (const char code : *codes)
        spellings.emplace(type_named(fmt::format("'{}'", code), Language::python),
                          fmt::format("\"{}\"", code));
      has_unknown = spellings.erase("") > 0;
    }
    if (binding.how == source::BindingKind::parameter)
      add_logged_types(name, has_unknown, spellings);
    const bool is_named_so = contains(name, "dtype") || name == "dt";
    if (spellings.size() + (has_unknown ? 1 : 0) < 2) {
      found_.may_hide_types = found_.may_hide_types || (has_unknown && is_named_so);
      return false;
    }
    found_.scope = binding.scope->body;
    if (binding.how == source::BindingKind::value)
      found_.scope.begin = source::statement_of(binding.name).end;
    if (!follow_rebinding(binding, spellings)) {
      found_.may_hide_types = true;
      return false;
    }
    found_.name = name;
    found_.is_a_parameter = binding.how == source::BindingKind::parameter;
    found_.spellings = std::move(spellings);
    found_.may_hide_types = false;
    found_.has_unknown_types = has_unknown;
    return true;
  }

  /// After `dtype = getattr(torch, dtype)`, a test for the type must be spelled anew. False if the
  /// name has become something unknown.
  bool follow_rebinding(const Binding& selector, std::map<std::string, std::string>& spellings) {
    const source::Bindings latest =
        statement_ ? project_.names.in_scope(statement_, selector.name.text()) : source::Bindings{};
    if (latest.empty() || latest.front()->name == selector.name) return true;
    const std::optional<Call> call = source::as_call(latest.front()->value);
    if (latest.size() > 1 || !call || call->operands.empty() ||
        call->operands.back().value.text() != selector.name.text())
      return false;
    found_.scope.begin = source::statement_of(call->name).end;
    if (call->name.text() != "getattr") return call->name.text() == "dtype";
    for (auto& [type, spelling] : spellings) {
      if (spelling.size() > 2)
        spelling = fmt::format("{}.{}", call->operands.front().value.text(),
                               spelling.substr(1, spelling.size() - 2));
    }
    return true;
  }

  /// A fixture's values may not be in the file, but the log shows how the failing one is written.
  void add_logged_types(std::string_view name, bool has_unknown,
                        std::map<std::string, std::string>& spellings) {
    const std::string_view logged = logged_argument(request_.test, name);
    const std::string own = type_named(logged, Language::python);
    if (own.empty()) return;
    std::set<std::string> types;
    if (has_unknown) types.insert(own);
    for (const auto& [type, spelling] : spellings) types.insert(type);
    for (const std::string_view id :
         has_unknown ? passed_cases(request_) : std::vector<std::string_view>{})
      types.merge(types_in_id(id));
    for (const std::string& type : types) {
      const std::optional<Dtype> dtype = from_name<Dtype>(type);
      std::string spelling;
      if (dtype && logged.starts_with('\'')) {
        spelling = fmt::format(
            "\"{}\"", type == own ? logged.substr(1, logged.size() - 2) : python_name(*dtype));
      } else if (dtype && logged.starts_with("torch.")) {
        spelling = python_type(project_, test_.body, *dtype, {"torch"});
      } else if (dtype && contains_any(logged, {"numpy.", "dtype("})) {
        spelling = python_type(project_, test_.body, *dtype, {"numpy", "jax.numpy"});
      }
      if (spellings[type].empty()) spellings[type] = spelling;
    }
  }

  /// `check(np.float32)` in one test and `check(np.float64)` in another, or `Check<float>()`.
  void find_selector_of_helper() {
    const Scope& helper = *level_->function;
    const Binding* definition = binding_of(helper);
    const auto [name, own] = typed_argument(*level_->call, helper, level_->implicit_operands);
    if (definition == nullptr || !own || own.file != helper.name.file ||
        helper.name.language() == Language::rust)
      return;
    std::map<std::string, std::string> spellings{{type_named(own), std::string(own.text())}};
    std::vector<Span> others;
    for (const Span& use : project_.names.uses(*definition)) {
      const std::optional<Call> call =
          source::call_with(use.next().is_group("<") ? use.next().next() : use.next());
      const auto [other_name, type] =
          call ? typed_argument(*call, helper, level_->implicit_operands) : TypedArgument{};
      if (other_name != name || type_named(type) == type_named(own)) continue;
      spellings.try_emplace(type_named(type), type.text());
      others.push_back(use);
    }
    if (others.empty()) return;
    found_.name = name;
    found_.scope = helper.body;
    found_.spellings = std::move(spellings);
    found_.type_in_helper = type_named(own);
    found_.calls_for_other_types = std::move(others);
  }

  void find_native_selector() {
    const std::string_view macro = test_.head[0];
    if (test_.name.language() == Language::rust) {
      // A macro's body or rstest's attributes can give the test any types.
      found_.may_hide_types = contains(test_.body.text(), "$") || test_.name.next().is_group("<");
      return;
    }
    if (!contains_any(macro, {"TYPED_", "TEMPLATE"})) return;
    const std::string_view own = logged_type(request_.test);
    found_.may_hide_types = !is_one_of(own, {"float", "double", "long double"});
    if (found_.may_hide_types) return;
    found_.name = contains(macro, "TYPED_") ? "TypeParam"
                  : macro.starts_with("TEMPLATE")
                      ? "TestType"
                      : std::string(test_.head.last_tree().inside().split({","}).at(1).text());
    found_.scope = test_.body;
    found_.spellings = {{"f32", "float"}, {"f64", "double"}};
    found_.spellings.try_emplace(type_named(own, Language::cpp), own);
    found_.has_unknown_types = true;
  }

  Project& project_;
  const Sites& sites_;
  const Scope& test_;
  Span statement_;
  source::LevelPtr level_;
  const EditRequest& request_;
  Selector found_;
};

}  // namespace

Selector selector_of(Project& project, const Sites& sites, const Site& site,
                     const EditRequest& request) {
  return SelectorFinder(project, sites, site, request).find();
}

}  // namespace nearmiss::fix
