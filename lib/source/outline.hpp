#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/span.hpp"

/// The scopes, statements and names of one file, in terms that fit Python, C++ and Rust alike.
namespace nearmiss::source {

enum class ScopeKind : uint8_t { module, type, function, branch, loop, block };

struct Scope {
  ScopeKind kind = ScopeKind::module;
  Span head;  ///< What stands before the body, without a Python function's decorators.
  Span body;
  Span name;                     ///< Of a test that a macro defines, it is the macro's argument.
  std::vector<Span> decorators;  ///< Or Rust's attributes.
  std::vector<Span> bases;       ///< Of a class; of a C++ test, its fixture.
  Span condition;                ///< Of a branch; `else` has none.
  const Scope* alternative = nullptr;  ///< Of `else` and `else if`, the branch before it.
  bool is_marked_as_test = false;      ///< By its macro or attribute.
  const Scope* parent = nullptr;

  /// The nearest scope of this kind, from itself outwards; null if there is none.
  const Scope* nearest(ScopeKind wanted) const;
  /// The nearest scope that owns names: a function, a type or a module.
  const Scope* owner() const;
};

enum class BindingKind : uint8_t {
  value,
  element,     ///< To each element of the value in turn, by a loop.
  parameter,   ///< The value is its default.
  import,      ///< The value is the module.
  definition,  ///< To a function or a class.
  unknown,     ///< By `*=`, say.
};

/// One place at which a name gets its value.
struct Binding {
  BindingKind how = BindingKind::value;
  Span name;
  Span value;
  /// Its place in a tuple that is taken apart, outermost first; of a parameter, in the list.
  std::vector<size_t> places;
  const Scope* scope = nullptr;
  const Scope* defined = nullptr;
  Span imported;                ///< The name in the other module; empty if it is the module itself.
  bool is_member = false;       ///< It is set through `self`, and belongs to the class.
  bool is_declaration = false;  ///< It ends with its block.
  bool is_positional_only = false;
  uint8_t stars = 0;  ///< Of `*args` and `**kwargs`.
};

class Outline {
 public:
  void read(const Span& all);

  const std::deque<Scope>& scopes() const { return scopes_; }
  /// The innermost scope whose body holds the span's first token.
  const Scope& scope_of(const Span& span) const;
  /// The innermost statement, decorator or head that holds it.
  Span statement_of(const Span& span) const { return statement(number_of(span)); }
  /// Imports are not counted, so that no edit of a tolerance changes a statement's number.
  size_t number_of(const Span& span) const;
  size_t statement_count() const { return statements_.size(); }
  Span statement(size_t number) const {
    return number < statements_.size() ? statements_[number] : Span{};
  }

  /// In the order of the source.
  std::span<const Binding> bindings(const Scope* owner, std::string_view name) const;
  std::span<const Binding> parameters(const Scope* function) const;
  /// Where the name stands within the span, other than to be bound.
  std::vector<Span> mentions(std::string_view name, const Span& within) const;
  /// By name, or by the content of a string that is a test's name.
  std::span<const Scope* const> functions(std::string_view name) const;
  /// The classes that name this one as a base.
  std::span<const Scope* const> heirs(std::string_view name) const;

  // For the readers of each language.
  Scope& add_scope(Scope scope);
  void add_statement(const Span& statement);
  void add_parameters(const Scope& function, const Span& list);
  void bind(Binding binding);
  /// Binds each name of a pattern such as `(rtol, atol)`.
  void bind_pattern(const Span& pattern, Binding binding);

 private:
  void index(const Span& all);

  std::deque<Scope> scopes_;
  std::vector<const Scope*> scope_of_;
  std::vector<Span> statements_;
  std::vector<uint32_t> statement_of_;
  std::vector<bool> is_bound_;
  std::map<std::pair<const Scope*, std::string_view>, std::vector<Binding>> bindings_;
  std::unordered_map<const Scope*, std::vector<Binding>> parameters_;
  std::unordered_map<std::string_view, std::vector<uint32_t>> mentions_;
  std::unordered_map<std::string_view, std::vector<const Scope*>> heirs_;
  std::unordered_map<std::string_view, std::vector<const Scope*>> functions_;
};

void outline_python(const Scope& module, Outline& outline);
void outline_braces(const Scope& module, Outline& outline);

const Scope& scope_of(const Span& span);
Span statement_of(const Span& span);
/// What a name stands for, if its function binds it just once, and earlier; else empty.
Span local_value_of(const Span& name);

}  // namespace nearmiss::source
