// Python's outline: indentation makes the scopes.

#include "source/file.hpp"
#include "source/outline.hpp"
#include "support/limits.hpp"

namespace nearmiss::source {
namespace {

class PythonReader {
 public:
  PythonReader(const Scope& module, Outline& outline) : module_(module), outline_(outline) {}

  void read() && {
    const Span all = module_.body;
    for (size_t start = 0, end = 0; end < all.size(); ++end) {
      if (!all.has(end, TokenKind::line_end)) continue;
      read_line(all.upto(end).from(start));
      start = end + 1;
    }
  }

 private:
  struct Open {
    Scope* scope;
    size_t indent;
  };

  const Scope* current() const { return open_.empty() ? &module_ : open_.back().scope; }

  void read_line(const Span& line) {
    const size_t indent = line.file->indent_at(line.offset()).size();
    const Scope* closed = nullptr;
    for (; !open_.empty() && open_.back().indent >= indent; open_.pop_back()) {
      open_.back().scope->body.end = line.begin;
      closed = open_.back().scope;
    }
    if (line[0] == "@") {
      decorators_.push_back(line.from(1));
      return outline_.add_statement(line);
    }
    const Span plain = line[0] == "async" ? line.from(1) : line;
    const size_t colon = plain.find({":"});
    const bool opens =
        is_one_of(plain[0], {"def", "class", "if", "elif", "else", "for", "while"}) ||
        (colon != kNotFound && (colon + 1 == plain.size() || plain[0] == "with"));
    Span rest = line;
    if (opens && colon != kNotFound && open_.size() < limits::kSourceDepth) {
      rest = plain.from(colon + 1);
      outline_.add_statement(line.upto(line.size() - rest.size()));
      open_.push_back({&open_scope(plain.upto(colon), closed), indent});
    }
    decorators_.clear();
    for (const Span& statement : rest.split({";"})) read_statement(statement);
  }

  Scope& open_scope(const Span& head, const Scope* closed) {
    Scope made{.kind = ScopeKind::block,
               .head = head,
               .body = module_.body.from(head.end + 1),
               .decorators = decorators_,
               .parent = current()};
    const Span list = head.tree(head.tree(2).is_group("[") ? 2 + head.tree(2).size() : 2).inside();
    if (is_one_of(head[0], {"def", "class"})) {
      made.kind = head[0] == "def" ? ScopeKind::function : ScopeKind::type;
      made.name = head.tree(1);
      if (made.kind == ScopeKind::type) made.bases = list.split({","});
    } else if (is_one_of(head[0], {"if", "elif", "else", "except", "case"})) {
      made.kind = ScopeKind::branch;
      made.condition = head[0] == "else" ? Span{} : head.from(head[0].ends_with("if") ? 1 : 0);
      if (head[0].starts_with("el") && closed != nullptr && closed->kind == ScopeKind::branch)
        made.alternative = closed;
    } else if (is_one_of(head[0], {"for", "while"})) {
      made.kind = ScopeKind::loop;
    }
    Scope& scope = outline_.add_scope(std::move(made));
    if (scope.kind == ScopeKind::function) outline_.add_parameters(scope, list);
    if (const size_t in = head.find({"in"}); head[0] == "for" && in != kNotFound)
      outline_.bind_pattern(
          head.upto(in).from(1),
          {.how = BindingKind::element, .value = head.from(in + 1), .scope = &scope});
    return scope;
  }

  void read_statement(const Span& statement) {
    if (is_one_of(statement[0], {"import", "from"})) return read_import(statement);
    outline_.add_statement(statement);
    if (const size_t update = statement.find({"+=", "-=", "*=", "/=", "|="}); update != kNotFound)
      return outline_.bind_pattern(statement.upto(update),
                                   {.how = BindingKind::unknown, .scope = current()});
    // A lambda's defaults are no targets.
    const size_t last = statement.upto(statement.find({"lambda"})).find_last({"="});
    if (last == kNotFound) return;
    for (const Span& target : statement.upto(last).split({"="}))
      outline_.bind_pattern(target.upto(target.find({":"})),
                            {.value = statement.from(last + 1), .scope = current()});
  }

  void read_import(const Span& statement) {
    const size_t keyword = statement.find({"import"});
    if (keyword == kNotFound) return;
    const Span listed = statement.from(keyword + 1);
    for (const Span& item : (listed.is_group("(") ? listed.inside() : listed).split({","})) {
      const Span path = item.upto(item.find({"as"}));
      const bool has_alias = path != item;
      Binding binding{.how = BindingKind::import,
                      .name = has_alias ? item.last_tree() : item.upto(1),
                      .value = has_alias ? path : path.upto(1),
                      .scope = current()};
      if (keyword > 0) {
        binding.value = statement.upto(keyword).from(1);
        binding.imported = path;
      }
      if (item) outline_.bind(std::move(binding));
    }
  }

  const Scope& module_;
  Outline& outline_;
  std::vector<Open> open_;
  std::vector<Span> decorators_;
};

}  // namespace

void outline_python(const Scope& module, Outline& outline) {
  PythonReader(module, outline).read();
}

}  // namespace nearmiss::source
