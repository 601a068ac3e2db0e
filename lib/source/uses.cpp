// The other direction of `NameResolver`: from a binding to the places that read it.

#include <algorithm>

#include "source/names.hpp"
#include "support/lists.hpp"

namespace nearmiss::source {
namespace {

bool is_qualified(const Span& name) {
  return is_one_of(name.previous().text(), {".", "->"});
}

bool is_keyword_of_a_call(const Span& name) {
  return name.next().text() == "=" && name.group();
}

}  // namespace

std::vector<Span> NameResolver::member_uses(const Binding& binding, const Scope& type) {
  const std::string_view name = binding.name.text();
  std::vector<const Scope*> relatives = with_subclasses(type);
  for (const Scope* heir : with_subclasses(type))
    relatives.insert(relatives.end(), lineage(*heir).begin(), lineage(*heir).end());
  sort_and_drop_repeats(relatives);
  std::vector<Span> found;
  for (const Scope* relative : relatives) {
    for (const Span& mention : relative->body.file->outline.mentions(name, relative->body)) {
      const bool is_bare_in_class =
          scope_of(mention).owner() == &type && !is_keyword_of_a_call(mention);
      if (is_qualified(mention) || is_bare_in_class) found.push_back(mention);
    }
    for (const Span& getter : relative->body.file->outline.mentions("getattr", relative->body)) {
      const std::vector<Span> operands = getter.next().inside().split({","});
      if (operands.size() > 1 && as_string(operands[1]) == name) found.push_back(getter);
    }
  }
  for (const Span& owner :
       type.body.file->outline.mentions(type.name.text(), type.body.file->all())) {
    if (owner.next().next().text() == name) found.push_back(owner.next().next());
  }
  return found;
}

std::vector<Span> NameResolver::uses(const Binding& binding) {
  const File& file = *binding.name.file;
  const std::string_view name = binding.name.text();
  const Scope* owner =
      binding.is_member ? binding.scope->nearest(ScopeKind::type) : binding.scope->owner();
  if (owner == nullptr) return {};
  if (owner->kind == ScopeKind::type && file.language == Language::python)
    return member_uses(binding, *owner);

  Span range = owner->kind == ScopeKind::function ? owner->body : file.all();
  if (owner->kind == ScopeKind::function) {
    // It lasts until the name is bound again in the same block.
    range.begin = std::max(range.begin, binding.name.begin);
    const std::span<const Binding> all = file.outline.bindings(owner, name);
    const auto later = std::ranges::upper_bound(all, binding.name, {}, &Binding::name);
    const auto next = std::ranges::find(later, all.end(), binding.scope, &Binding::scope);
    if (next != all.end() && next->how == BindingKind::value)
      range.end = statement_of(next->name).end;
  }
  std::vector<Span> found = file.outline.mentions(name, range);
  std::erase_if(found, [&](const Span& mention) {
    if (is_keyword_of_a_call(mention)) return true;
    if (is_qualified(mention)) return owner->kind != ScopeKind::type && binding.defined == nullptr;
    const Bindings there = in_scope(mention, name);
    return !there.empty() && std::ranges::none_of(there, [&](const Binding* it) {
      return it->name == binding.name || (it->defined != nullptr && binding.defined != nullptr);
    });
  });
  for (const File* importer :
       owner->parent == nullptr ? importers(file) : std::vector<const File*>{}) {
    for (const Span& mention : importer->outline.mentions(name, importer->all())) {
      const bool is_own = !is_qualified(mention) &&
                          std::ranges::any_of(in_scope(mention, name), [](const Binding* it) {
                            return it->how != BindingKind::import;
                          });
      if (!is_own && !is_keyword_of_a_call(mention)) found.push_back(mention);
    }
  }
  return found;
}

bool NameResolver::is_exported(const Binding& binding) {
  const File& file = *binding.name.file;
  const bool is_a_test = binding.defined != nullptr && binding.defined->is_marked_as_test;
  if (file.language == Language::python || is_a_test ||
      binding.scope->nearest(ScopeKind::function) != nullptr)
    return false;
  if (file.language == Language::cpp)
    return !is_one_of(after_last(file.path, "."),
                      {"cc", "cpp", "cxx", "c++", "C", "cu", "hip", "mm"});
  // A module in a file of its own sees its parent's private items.
  const auto is_elsewhere = [&](const Span& keyword) {
    return keyword.next().next().text() == ";";
  };
  return statement_of(binding.name)[0] == "pub" ||
         std::ranges::any_of(file.outline.mentions("mod", binding.scope->owner()->body),
                             is_elsewhere);
}

}  // namespace nearmiss::source
