#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "source/checkout.hpp"
#include "source/expression.hpp"
#include "source/row_finder.hpp"

namespace nearmiss::source {

using Bindings = std::vector<const Binding*>;

/// What the names in a checkout stand for, through scopes, base classes and Python's imports.
class NameResolver {
 public:
  explicit NameResolver(Checkout& checkout) : checkout_(checkout) {}

  /// The bindings that may be in force at a name or a path, the latest first. `self` is the class
  /// that a method runs in, if that is known. An import from outside the checkout stays an import.
  Bindings resolve(const Span& path, const Scope* self = nullptr);
  /// The same for a bare name, without following imports.
  Bindings in_scope(const Span& use, std::string_view name);
  /// Whether the name can be used there, be it through a `*` import.
  bool is_known(const Span& use, std::string_view name);
  /// The bindings at the top of a file, with imports followed.
  Bindings in_module(const File* module, std::string_view name);
  /// The files with this name in the folder of another and above it, nearest first.
  std::vector<const File*> files_above(const File& file, std::string_view name);
  /// For a column whose rows are this list; null if it is no list.
  const RowFinder* row_finder(const Column& column, const Span& list, bool is_numbered);
  /// A class's attribute or method, from the first class in its lineage that has one.
  Bindings member(const Scope& type, std::string_view name);

  /// The class and its bases, nearest first.
  const std::vector<const Scope*>& lineage(const Scope& type);
  /// The class and all that inherit from it, in any file.
  const std::vector<const Scope*>& with_subclasses(const Scope& type);

  /// The other files that may import a Python module.
  std::vector<const File*> importers(const File& module);
  /// Every place in the checkout that may read a binding.
  std::vector<Span> uses(const Binding& binding);
  /// Whether files that `uses` does not search may read it too, as they may a header's constant.
  static bool is_exported(const Binding& binding);

 private:
  Bindings followed(const Bindings& bindings);
  Bindings in_headers(const File& file, std::string_view name);
  const File* module_at(const Span& path, std::string_view submodule = {});
  const File* module_of(const Span& path, const Scope* self);
  std::vector<Span> member_uses(const Binding& binding, const Scope& type);

  Checkout& checkout_;
  std::map<const Scope*, std::vector<const Scope*>> lineages_;
  std::map<const Scope*, std::vector<const Scope*>> families_;
  std::map<std::tuple<Span, Span, size_t, bool>, std::optional<RowFinder>> row_finders_;
  size_t depth_ = 0;
};

/// The function or class that the first of the bindings defines; null if it is something else.
const Scope* defined_by(const Bindings& bindings, ScopeKind kind);

/// What a call gives a parameter; null if nothing. `implicit` is 1 where `self` is not among its
/// operands.
const Operand* operand_for(const Binding& parameter, const Call& call, size_t implicit);

/// What binds a function's name; null if nothing does.
const Binding* binding_of(const Scope& function);

}  // namespace nearmiss::source
