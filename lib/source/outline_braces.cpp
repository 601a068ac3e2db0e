// The outline of C++ and Rust: what stands before a brace says what kind of scope it opens.

#include <algorithm>
#include <utility>

#include "source/file.hpp"
#include "source/outline.hpp"
#include "support/limits.hpp"

namespace nearmiss::source {
namespace {

bool is_control(std::string_view word) {
  return is_one_of(word, {"if", "else", "for", "while", "loop", "do", "switch", "match", "try",
                          "catch", "unsafe"});
}

/// The parameters of the function that a C++ head declares; its name stands before them.
Span cpp_parameters(const Span& head) {
  for (const Span& tree : head.trees()) {
    if (is_one_of(tree.text(), {"=", "return"})) break;
    const Span name = tree.previous();
    if (tree.is_group("(") && head.holds(name) && name.is(TokenKind::name) &&
        !starts_with_any(name.text(), {"__", "decltype", "requires", "alignas"}))
      return tree;
  }
  return {};
}

bool is_test_macro(std::string_view name) {
  return std::ranges::none_of(name, is_lower) && contains_any(name, {"TEST", "SCENARIO"});
}

/// Whether a brace after this ends the statement. Else the brace is part of an expression.
bool heads_a_block(const Span& head) {
  if (!head || is_control(head[0])) return true;
  if (head.find({"="}) != kNotFound || is_one_of(head[0], {"return", "let", "use"})) return false;
  if (head.find({"namespace", "class", "struct", "extern", "fn", "mod", "impl", "trait", "enum",
                 "case", "!"}) != kNotFound)
    return true;
  return head.language() == Language::cpp && cpp_parameters(head);
}

/// The brackets or bars around the parameters, if the statement gives the block's closure a name.
Span closure_parameters(const Span& statement, const Span& block) {
  const size_t equals = statement.find({"="});
  if (equals == kNotFound || block.next().text() != ";") return {};
  const Span value = statement.from(equals + 1);
  if (value[0] == "[" && value.tree(0).next().is_group("(")) return value.tree(0).next();
  const size_t bar = value.from(1).find({"|"});
  return value[0] == "|" && bar != kNotFound ? value.upto(bar + 2) : Span{};
}

class BraceReader {
 public:
  explicit BraceReader(Outline& outline) : outline_(outline) {}

  void read_block(const Span& body, const Scope& scope) {
    if (++depth_ <= limits::kSourceDepth) {
      const Scope* last = nullptr;
      for (Span rest = body; rest;) rest = rest.from(read_item(rest, scope, last));
    }
    --depth_;
  }

 private:
  /// Reads what starts `rest`, and says how many tokens that took.
  size_t read_item(const Span& rest, const Scope& scope, const Scope*& last) {
    if (rest.has(0, TokenKind::directive)) return read_directive(rest, scope);
    if (rest[0] == "#") {
      attributes_.push_back(rest.tree(rest[1] == "!" ? 2 : 1));
      return attributes_.back().end - rest.begin;
    }
    if (rest[1] == ":" && is_one_of(rest[0], {"public", "protected", "private"})) return 2;
    Span tree = rest.tree(0);
    while (tree && tree[0] != ";" &&
           !(tree.is_group("{") && heads_a_block(rest.upto(tree.begin - rest.begin))))
      tree = rest.tree(tree.end - rest.begin);
    const Span item = rest.through(tree);
    const Span control = control_head(item);
    if (control && !item.from(control.size()).is_group("{")) {
      last = &open_scope(control, item.from(control.size()), scope, last);
    } else if (tree.is_group("{")) {
      last = &open_scope(item.upto(item.size() - tree.size()), tree.inside(), scope, last);
    } else {
      read_statement(item, scope);
    }
    attributes_.clear();
    return item.size();
  }

  /// `if (...)` and its kin, which in C++ need no braces.
  static Span control_head(const Span& item) {
    if (item.language() != Language::cpp || !is_one_of(item[0], {"if", "else", "for", "while"}))
      return {};
    if (item[0] == "else" && item[1] != "if") return item.upto(1);
    for (const Span& tree : item.trees()) {
      if (tree.is_group("(")) return item.through(tree);
    }
    return {};
  }

  size_t read_directive(const Span& rest, const Scope& scope) {
    if (!rest[0].ends_with("define") || rest[0].size() > 16) return 1;
    size_t end = 1;
    while (end < rest.size() && !rest.has(end, TokenKind::line_end)) ++end;
    const Span line = rest.upto(end);
    outline_.add_statement(line);
    if (line.has(1, TokenKind::name))
      outline_.bind({.name = line.tree(1), .value = line.from(2), .scope = &scope});
    return end + 1;
  }

  const Scope& open_scope(const Span& head, const Span& body, const Scope& parent,
                          const Scope* last) {
    Scope made{.kind = ScopeKind::block,
               .head = head,
               .body = body,
               .decorators = std::exchange(attributes_, {}),
               .parent = &parent};
    outline_.add_statement(head);
    const Span parameters = describe(made, last);
    const Scope& scope = outline_.add_scope(std::move(made));
    if (parameters) outline_.add_parameters(scope, parameters.inside());
    if (head[0] == "for") bind_loop_variable(scope);
    read_block(body, scope);
    return scope;
  }

  /// Fills in the scope from its head, and returns a function's parameters.
  static Span describe(Scope& scope, const Scope* last) {
    const Span& head = scope.head;
    const size_t keyword = head.find({"fn", "mod", "class", "struct"});
    const Span parameters = head.language() == Language::cpp ? cpp_parameters(head) : Span{};
    if (is_one_of(head[0], {"if", "else"})) {
      scope.kind = ScopeKind::branch;
      scope.condition = head.from(head.find_last({"if", "constexpr", "else"}) + 1);
      if (head[0] == "else" && last != nullptr && last->kind == ScopeKind::branch)
        scope.alternative = last;
    } else if (is_one_of(head[0], {"for", "while", "loop", "do"})) {
      scope.kind = ScopeKind::loop;
    } else if (head[keyword] == "fn" && head.language() == Language::rust) {
      scope.kind = ScopeKind::function;
      scope.name = head.tree(keyword + 1);
      scope.is_marked_as_test = std::ranges::any_of(scope.decorators, [](const Span& it) {
        return it.mentions({"test", "rstest", "test_case"});
      });
      const Span next = scope.name.next();
      return next.is_group("<") ? next.next() : next;
    } else if (parameters && scope.parent->nearest(ScopeKind::function) == nullptr) {
      return describe_cpp_function(scope, parameters);
    } else if (keyword != kNotFound && !parameters) {
      scope.kind = head[keyword] == "mod" ? ScopeKind::module : ScopeKind::type;
      scope.name = head.tree(keyword + 1);
      if (const size_t colon = head.find({":"}); colon != kNotFound)
        scope.bases = head.from(colon + 1).split({","});
    }
    return {};
  }

  static Span describe_cpp_function(Scope& scope, const Span& parameters) {
    scope.kind = ScopeKind::function;
    scope.name = parameters.previous();
    // A macro without a semicolon may stand before the test's.
    const Span last = scope.head.last_tree();
    scope.is_marked_as_test = last.is_group("(") && is_test_macro(last.previous().text());
    if (!scope.is_marked_as_test) return parameters;
    scope.head = last.previous().through(last);
    scope.name = {};
    for (const Span& argument : last.inside().split({","})) {
      if (scope.name.has(0, TokenKind::string)) break;
      if (scope.name) scope.bases.push_back(scope.name);
      scope.name = argument;
    }
    return {};
  }

  void bind_loop_variable(const Scope& loop) {
    const bool is_rust = loop.head.language() == Language::rust;
    const Span clause = is_rust ? loop.head.from(1) : loop.head.tree(1).inside();
    const size_t in = clause.find({is_rust ? "in" : ":"});
    if (in == kNotFound) return;
    outline_.bind_pattern(is_rust ? clause.upto(in) : clause.upto(in).last_tree(),
                          {.how = BindingKind::element,
                           .value = clause.from(in + 1),
                           .scope = &loop,
                           .is_declaration = true});
  }

  void read_statement(const Span& item, const Scope& scope) {
    outline_.add_statement(item);
    const Span statement = item.upto(item.find({";"}));
    if (const size_t update = statement.find({"+=", "-=", "*=", "/="}); update != kNotFound) {
      outline_.bind_pattern(statement.upto(update), {.how = BindingKind::unknown, .scope = &scope});
    } else if (statement.language() == Language::cpp) {
      bool is_declaration = false;
      for (const Span& declarator : statement.split({","}))
        is_declaration = bind_cpp(declarator, scope, is_declaration);
    } else {
      bind_rust(statement, scope);
    }
    read_inner_blocks(item, scope);
  }

  bool bind_cpp(const Span& declarator, const Scope& scope, bool continues_declaration) {
    const size_t equals = declarator.find({"="});
    const Span last = declarator.last_tree();
    Span target = declarator.upto(equals);
    Span value = equals == kNotFound ? Span{} : declarator.from(equals + 1);
    if (!value && (last.is_group("{") || last.is_group("("))) {
      target = declarator.upto(declarator.size() - last.size());
      value = last.is_group("{") ? last : last.inside();
    }
    Span name = target.last_tree();
    const bool is_pattern = name.is_group("[") && is_one_of(name.previous().text(), {"auto", "&"});
    if (name.is_group("[") && !is_pattern) name = name.previous();
    const bool has_type = name.begin > target.begin &&
                          !is_one_of(name.previous().text(), {".", "->", "::", "return", "<<"});
    const bool is_declaration = has_type || continues_declaration;
    if (value && (is_declaration || (equals != kNotFound && name == target)))
      outline_.bind_pattern(name,
                            {.value = value, .scope = &scope, .is_declaration = is_declaration});
    return is_declaration;
  }

  void bind_rust(const Span& statement, const Scope& scope) {
    const size_t equals = statement.find({"="});
    if (equals == kNotFound) return;
    Span target = statement.upto(equals);
    const size_t keyword = target.find({"let", "const", "static"});
    if (keyword != kNotFound) target = target.from(keyword + 1);
    outline_.bind_pattern(target.upto(target.find({":"})),
                          {.value = statement.from(equals + 1),
                           .scope = &scope,
                           .is_declaration = keyword != kNotFound});
  }

  /// The bodies of closures and macros, and the blocks that are expressions.
  void read_inner_blocks(const Span& statement, const Scope& scope) {
    for (size_t i = 0; i < statement.size(); ++i) {
      const Span block = statement.tree(i);
      if (statement[i] != "{" || !block.mentions({";"})) continue;
      const Span parameters = closure_parameters(statement, block);
      const Span target = statement.upto(statement.find({"="})).last_tree();
      const Scope& inner =
          outline_.add_scope({.kind = parameters ? ScopeKind::function : ScopeKind::block,
                              .head = block.previous(),
                              .body = block.inside(),
                              .name = parameters ? target : Span{},
                              .parent = &scope});
      if (parameters) outline_.add_parameters(inner, parameters.inside());
      read_block(block.inside(), inner);
      i += block.size() - 1;
    }
  }

  Outline& outline_;
  std::vector<Span> attributes_;
  size_t depth_ = 0;
};

}  // namespace

void outline_braces(const Scope& module, Outline& outline) {
  BraceReader(outline).read_block(module.body, module);
}

}  // namespace nearmiss::source
