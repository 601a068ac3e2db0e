#include "source/outline.hpp"

#include <algorithm>

#include "source/expression.hpp"
#include "source/file.hpp"

namespace nearmiss::source {
namespace {

template <class Map>
std::span<const typename Map::mapped_type::value_type> listed_under(
    const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  if (found == map.end()) return {};
  return found->second;
}

/// C++ puts a type before the name, and Python and Rust put one after it.
Span parameter_name(const Span& declared) {
  const Span named =
      declared.language() == Language::cpp ? declared : declared.upto(declared.find({":"}));
  const Span last = named.last_tree();
  return last.is_group("[") ? last.previous() : last;
}

}  // namespace

const Scope* Scope::nearest(ScopeKind wanted) const {
  const Scope* scope = this;
  while (scope != nullptr && scope->kind != wanted) scope = scope->parent;
  return scope;
}

const Scope* Scope::owner() const {
  const Scope* scope = this;
  while (scope->kind > ScopeKind::function) scope = scope->parent;
  return scope;
}

void Outline::read(const Span& all) {
  statement_of_.assign(all.size(), 0);
  statements_.push_back({all.file});
  is_bound_.assign(all.size(), false);
  const Scope& module = add_scope({.body = all});
  (all.language() == Language::python ? outline_python : outline_braces)(module, *this);
  index(all);
}

void Outline::index(const Span& all) {
  scope_of_.assign(all.size() + 1, &scopes_.front());
  for (const Scope& scope : scopes_) {
    std::ranges::fill(std::span(scope_of_).subspan(scope.body.begin, scope.body.size()), &scope);
    if (scope.kind == ScopeKind::function)
      functions_[as_string(scope.name).value_or(scope.name.text())].push_back(&scope);
    if (scope.kind != ScopeKind::type) continue;
    for (const Span& base : scope.bases) heirs_[last_name(base).text()].push_back(&scope);
  }
  for (uint32_t i = 0; i < all.size(); ++i) {
    if (all.has(i, TokenKind::name) && !is_bound_[i]) mentions_[all[i]].push_back(i);
    // What a macro's body names, it uses.
    for (std::string_view rest = all.has(i, TokenKind::directive) ? all[i] : ""; !rest.empty();) {
      consume_while(rest, [](char c) { return !is_word(c); });
      mentions_[consume_while(rest, is_word)].push_back(i);
    }
  }
}

const Scope& Outline::scope_of(const Span& span) const {
  static const Scope kNowhere;
  return span.begin < scope_of_.size() ? *scope_of_[span.begin] : kNowhere;
}

size_t Outline::number_of(const Span& span) const {
  return span.begin < statement_of_.size() ? statement_of_[span.begin] : 0;
}

std::span<const Binding> Outline::bindings(const Scope* owner, std::string_view name) const {
  return listed_under(bindings_, {owner, name});
}

std::span<const Binding> Outline::parameters(const Scope* function) const {
  return listed_under(parameters_, function);
}

std::span<const Scope* const> Outline::functions(std::string_view name) const {
  return listed_under(functions_, name);
}

std::span<const Scope* const> Outline::heirs(std::string_view name) const {
  return listed_under(heirs_, name);
}

std::vector<Span> Outline::mentions(std::string_view name, const Span& within) const {
  const std::span<const uint32_t> all = listed_under(mentions_, name);
  std::vector<Span> found;
  for (auto at = std::ranges::lower_bound(all, within.begin); at != all.end() && *at < within.end;
       ++at)
    found.push_back({within.file, *at, *at + size_t{1}});
  return found;
}

Scope& Outline::add_scope(Scope scope) {
  Scope& added = scopes_.emplace_back(std::move(scope));
  // No code can call a test that a macro defines by that name.
  const bool is_macro =
      added.is_marked_as_test && added.name && added.name.language() == Language::cpp;
  if (added.name.is(TokenKind::name) && !is_macro)
    bind({.how = BindingKind::definition,
          .name = added.name,
          .scope = added.parent,
          .defined = &added});
  return added;
}

void Outline::add_statement(const Span& statement) {
  std::ranges::fill(std::span(statement_of_).subspan(statement.begin, statement.size()),
                    static_cast<uint32_t>(statements_.size()));
  statements_.push_back(statement);
}

void Outline::add_parameters(const Scope& function, const Span& list) {
  std::vector<Binding>& listed = parameters_[&function];
  bool is_positional = true;
  const size_t slash = list.find({"/"});
  for (const Span& parameter : list.split({","})) {
    const size_t equals = parameter.find({"="});
    Binding binding{.how = BindingKind::parameter,
                    .name = parameter_name(parameter.upto(equals)),
                    .value = equals == kNotFound ? Span{} : parameter.from(equals + 1),
                    .scope = &function};
    if (list.language() == Language::python && parameter[0].starts_with('*')) {
      binding.stars = static_cast<uint8_t>(parameter[0].size());
      is_positional = false;
    }
    binding.is_positional_only = slash != kNotFound && parameter.begin < list.begin + slash;
    if (!binding.name.is(TokenKind::name)) continue;
    if (is_positional) binding.places = {listed.size()};
    listed.push_back(binding);
    bind(binding);
  }
}

void Outline::bind(Binding binding) {
  const Scope* owner =
      binding.is_member ? binding.scope->nearest(ScopeKind::type) : binding.scope->owner();
  if (binding.how != BindingKind::unknown) is_bound_[binding.name.begin] = true;
  const std::string_view name = binding.name.text();
  bindings_[{owner, name}].push_back(std::move(binding));
}

void Outline::bind_pattern(const Span& pattern, Binding binding) {
  if (pattern[0] == "&" && pattern.from(1).is_group("("))
    return bind_pattern(pattern.from(1), std::move(binding));
  const bool is_bracketed = pattern.is_group("(") || pattern.is_group("[");
  if (is_bracketed || pattern.find({","}) != kNotFound) {
    binding.places.push_back(0);
    for (const Span& part : (is_bracketed ? pattern.inside() : pattern).split({","})) {
      bind_pattern(part, binding);
      ++binding.places.back();
    }
    return;
  }
  Span name = pattern;
  while (is_one_of(name[0], {"&", "mut", "ref"})) name = name.from(1);
  binding.is_member = name[1] == "." && is_one_of(name[0], {"self", "cls"});
  if (binding.is_member) name = name.from(2);
  if (name.from(1).is_group("[")) {
    binding.how = BindingKind::unknown;
    name = name.upto(1);
  }
  binding.name = name;
  if (name.is(TokenKind::name)) bind(std::move(binding));
}

const Scope& scope_of(const Span& span) {
  return span.file->outline.scope_of(span);
}

Span statement_of(const Span& span) {
  return span.file->outline.statement_of(span);
}

Span local_value_of(const Span& name) {
  const auto all = name.file->outline.bindings(scope_of(name).owner(), name.text());
  const bool is_plain = all.size() == 1 && all.front().how == BindingKind::value &&
                        all.front().places.empty() && all.front().value.end <= name.begin;
  return is_plain ? all.front().value : Span{};
}

}  // namespace nearmiss::source
