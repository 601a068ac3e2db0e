#include "source/names.hpp"

#include <algorithm>
#include <ranges>

#include "support/lists.hpp"

namespace nearmiss::source {
namespace {

/// Imports and bases can go in a circle.
constexpr size_t kMostIndirections = 16;

/// Whether the binding is made on every path that leads to the use.
bool is_certain_at(const Binding& binding, const Span& use) {
  // Where a C++ file has `#if`, two bindings in one scope can be alternatives.
  if (binding.name.language() == Language::cpp &&
      statement_of(binding.name).previous()[0].starts_with("#el"))
    return false;
  if (binding.scope->head[0] == "impl") return false;
  const Scope* scope = binding.scope;
  while (scope->kind == ScopeKind::block) scope = scope->parent;
  return scope == scope->owner() || scope->body.holds(use);
}

/// The bindings of one owner that can reach the use. Where the use runs at once, only earlier ones
/// do; from inside a function, all of a module's do.
Bindings reaching(std::span<const Binding> all, const Span& use, bool runs_at_once) {
  if (runs_at_once) {
    const auto is_earlier = [&](const Binding& it) { return it.name.begin < use.begin; };
    all =
        all.first(static_cast<size_t>(std::ranges::partition_point(all, is_earlier) - all.begin()));
  }
  Bindings found;
  for (const Binding& binding : std::views::reverse(all)) {
    const bool has_ended = binding.is_declaration && !binding.scope->body.holds(use) &&
                           binding.scope->nearest(ScopeKind::function) != nullptr;
    if (has_ended || binding.value.holds(use)) continue;
    found.push_back(&binding);
    if (is_certain_at(binding, use)) break;
  }
  return found;
}

}  // namespace

const Operand* operand_for(const Binding& parameter, const Call& call, size_t implicit) {
  if (const Operand* named = call.by_keyword(parameter.name.text())) return named;
  return parameter.places.empty() ? nullptr : call.by_position(parameter.places.front() - implicit);
}

const Binding* binding_of(const Scope& function) {
  const auto all =
      function.name.file->outline.bindings(function.parent->owner(), function.name.text());
  const auto own = std::ranges::find(all, &function, &Binding::defined);
  return own == all.end() ? nullptr : &*own;
}

const Scope* defined_by(const Bindings& bindings, ScopeKind kind) {
  const Scope* defined = bindings.empty() ? nullptr : bindings.front()->defined;
  return defined != nullptr && defined->kind == kind ? defined : nullptr;
}

Bindings NameResolver::in_scope(const Span& use, std::string_view name) {
  const bool is_python = use.language() == Language::python;
  const Scope* innermost = scope_of(use).owner();
  for (const Scope* scope = innermost; scope != nullptr; scope = scope->parent) {
    if (scope != scope->owner() ||
        (is_python && scope != innermost && scope->kind == ScopeKind::type))
      continue;
    const bool runs_at_once =
        scope == innermost && (is_python || scope->kind == ScopeKind::function);
    Bindings found = reaching(use.file->outline.bindings(scope, name), use, runs_at_once);
    if (is_python) std::erase_if(found, [](const Binding* it) { return it->is_member; });
    // In C++, a test sees the members of its fixture, and a class those of its bases.
    if (found.empty() && !is_python && !scope->bases.empty() && !scope->head.holds(use))
      found = member(*scope, name);
    if (!found.empty()) return found;
  }
  return {};
}

bool NameResolver::is_known(const Span& use, std::string_view name) {
  const Outline& outline = use.file->outline;
  const Scope* top = &outline.scopes().front();
  return !in_scope(use, name).empty() ||
         (outline.bindings(top, name).empty() && !in_module(use.file, name).empty());
}

std::vector<const File*> NameResolver::files_above(const File& file, std::string_view name) {
  std::vector<const File*> files;
  for (const std::string& path : checkout_.paths_above(file.path, name)) {
    if (const Result<const File*> found = checkout_.file_at(path, file.language))
      files.push_back(*found);
  }
  return files;
}

const RowFinder* NameResolver::row_finder(const Column& column, const Span& list,
                                          bool is_numbered) {
  const auto [known, is_new] =
      row_finders_.try_emplace({column.rows, list, column.index, is_numbered});
  if (auto rows = is_new ? as_sequence(list) : std::nullopt)
    known->second.emplace(column, std::move(*rows), is_numbered);
  return known->second ? &*known->second : nullptr;
}

Bindings NameResolver::resolve(const Span& path, const Scope* self) {
  const Span name = last_name(path);
  // Which specialisation of a template is meant is not known.
  if (!name || depth_ > kMostIndirections || name.previous().previous().is_group("<")) return {};
  const Span qualifier = name.begin > path.begin ? path.upto(name.begin - path.begin - 1) : Span{};
  const Scope* own_type = scope_of(path).nearest(ScopeKind::type);
  ++depth_;
  Bindings found;
  if (!qualifier || qualifier.text() == "this") {
    found = followed(in_scope(name, name.text()));
    if (found.empty() && path.language() == Language::python)
      found = in_module(path.file, name.text());
    if (found.empty() && path.language() == Language::cpp)
      found = in_headers(*path.file, name.text());
  } else if (is_one_of(qualifier.text(), {"self", "cls"}) &&
             (self != nullptr || own_type != nullptr)) {
    found = member(self != nullptr ? *self : *own_type, name.text());
  } else if (qualifier[0] == "super" && own_type != nullptr) {
    if (lineage(*own_type).size() > 1) found = member(*lineage(*own_type)[1], name.text());
  } else if (const Scope* type = defined_by(resolve(qualifier, self), ScopeKind::type)) {
    found = member(*type, name.text());
  } else if (name.previous().text() == "::") {
    found = in_scope(name, name.text());
    if (found.empty() && path.language() == Language::cpp)
      found = in_headers(*path.file, name.text());
  } else if (path.language() == Language::python) {
    found = in_module(module_of(qualifier, self), name.text());
  }
  --depth_;
  return found;
}

Bindings NameResolver::followed(const Bindings& bindings) {
  Bindings found;
  for (const Binding* binding : bindings) {
    const Bindings there = binding->imported
                               ? in_module(module_at(binding->value), binding->imported.text())
                               : Bindings{};
    if (there.empty()) found.push_back(binding);
    found.insert(found.end(), there.begin(), there.end());
  }
  return found;
}

Bindings NameResolver::in_module(const File* module, std::string_view name) {
  if (module == nullptr || depth_ > kMostIndirections) return {};
  const Scope* top = &module->outline.scopes().front();
  ++depth_;
  Bindings found = followed(reaching(module->outline.bindings(top, name), {}, false));
  for (const Binding& star : module->outline.bindings(top, "*")) {
    // Each star costs more depth, as they can branch.
    depth_ += 3;
    if (found.empty()) found = in_module(module_at(star.value), name);
    depth_ -= 3;
  }
  --depth_;
  return found;
}

/// The project's own headers, and not those that they include in turn.
Bindings NameResolver::in_headers(const File& file, std::string_view name) {
  for (const Span& directive : file.outline.mentions("include", file.all())) {
    const std::vector<std::string>& paths =
        checkout_.paths_for(before(after(directive.text(), "\""), "\""));
    if (paths.size() != 1) continue;
    const Result<const File*> header = checkout_.file_at(paths.front(), Language::cpp);
    if (Bindings found = in_module(header ? *header : nullptr, name); !found.empty()) return found;
  }
  return {};
}

/// The file of `a.b` or `..a`. Of several that end alike, it is the one nearest to the importer.
const File* NameResolver::module_at(const Span& path, std::string_view submodule) {
  const std::string& importer = path.file->path;
  const std::string written = squeezed(path.text());
  std::string_view dotted = written;
  std::string_view folder = importer;
  const bool is_relative = dotted.starts_with('.');
  while (consume(dotted, "."))
    folder = folder.substr(
        0, folder.size() - file_name(folder).size() - (contains(folder, "/") ? 1 : 0));
  std::string stem;
  for (const std::string& part : {std::string(is_relative ? folder : ""),
                                  replace_all(dotted, ".", "/"), std::string(submodule)}) {
    if (!part.empty()) stem += (stem.empty() ? "" : "/") + part;
  }
  const std::string* best = nullptr;
  ptrdiff_t nearest = -1;
  for (const std::string& wanted : {stem + ".py", stem + "/__init__.py"}) {
    for (const std::string& candidate : checkout_.paths_for(wanted)) {
      std::string_view above = candidate;
      if (!consume_suffix(above, wanted) || (is_relative && !above.empty())) continue;
      // A module inside a package cannot be imported without the package's name.
      const std::string package = std::string(above) + "__init__.py";
      if (!above.empty() && has_item(checkout_.paths_for(package), package)) continue;
      const ptrdiff_t shared = std::ranges::mismatch(above, importer).in1 - above.begin();
      if (shared > nearest) best = &candidate;
      nearest = std::max(nearest, shared);
    }
  }
  if (best == nullptr) return nullptr;
  const Result<const File*> file = checkout_.file_at(*best, Language::python);
  return file ? *file : nullptr;
}

const File* NameResolver::module_of(const Span& path, const Scope* self) {
  const Bindings bindings = resolve(path, self);
  if (bindings.empty() || bindings.front()->how != BindingKind::import) return nullptr;
  return module_at(bindings.front()->value, bindings.front()->imported.text());
}

Bindings NameResolver::member(const Scope& type, std::string_view name) {
  for (const Scope* ancestor : lineage(type)) {
    if (ancestor->kind != ScopeKind::type) continue;
    Bindings found;
    for (const Binding& binding : ancestor->body.file->outline.bindings(ancestor, name))
      found.insert(found.begin(), &binding);
    if (!found.empty()) return found;
  }
  return {};
}

const std::vector<const Scope*>& NameResolver::lineage(const Scope& type) {
  const auto [known, is_new] = lineages_.try_emplace(&type, 1, &type);
  if (!is_new) return known->second;
  std::vector<const Scope*> all{&type};
  for (const Span& base : type.bases) {
    const Span path = is_one_of(base[0], {"public", "protected", "private"}) ? base.from(1) : base;
    const Scope* parent = defined_by(resolve(path), ScopeKind::type);
    if (parent == nullptr) continue;
    for (const Scope* ancestor : lineage(*parent)) {
      // A base that two classes share comes after both.
      if (ancestor != &type) std::erase(all, ancestor);
      if (ancestor != &type) all.push_back(ancestor);
    }
  }
  return known->second = std::move(all);
}

std::vector<const File*> NameResolver::importers(const File& module) {
  if (module.language != Language::python) return {};
  std::string_view path = module.path;
  if (!consume_suffix(path, "/__init__.py")) consume_suffix(path, ".py");
  std::vector<const File*> files = checkout_.files_naming(file_name(path), Language::python);
  std::erase(files, &module);
  return files;
}

const std::vector<const Scope*>& NameResolver::with_subclasses(const Scope& type) {
  const auto [known, is_new] = families_.try_emplace(&type, 1, &type);
  if (!is_new) return known->second;
  std::vector<const Scope*> all{&type};
  std::vector<const File*> files = importers(*type.body.file);
  files.push_back(type.body.file);
  for (const File* file : files) {
    for (const Scope* heir : file->outline.heirs(type.name.text())) {
      if (heir == &type || !has_item(lineage(*heir), &type)) continue;
      const std::vector<const Scope*>& more = with_subclasses(*heir);
      all.insert(all.end(), more.begin(), more.end());
    }
  }
  std::ranges::sort(all, {},
                    [](const Scope* it) { return std::tie(it->body.file->path, it->body.begin); });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return known->second = std::move(all);
}

}  // namespace nearmiss::source
