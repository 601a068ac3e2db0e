#include "fix/find/site.hpp"

#include <algorithm>

#include "assertions/message.hpp"
#include "fix/find/check_names.hpp"
#include "source/comparisons.hpp"

namespace nearmiss::fix {
namespace {

using source::Level;
using source::LevelPtr;
using source::ScopeKind;

bool is_listed(const auto& list, const auto& item) {
  return std::ranges::find(list, item) != list.end();
}

bool has_a_directive(const Span& span) {
  for (size_t i = 1; i < span.size(); ++i) {
    if (span.has(i, source::TokenKind::directive)) return true;
  }
  return false;
}

class SiteFinder {
 public:
  SiteFinder(Project& project, const TestId& id, const Comparison& comparison, const Syntax& syntax,
             std::vector<FoundFrame> frames)
      : names_(project.names),
        comparison_(comparison),
        syntax_(syntax),
        frames_(std::move(frames)) {
    sites_.test = frames_.front().function;
    find_class(id);
  }

  OrDeclined<Sites> find() && {
    for (const FoundFrame& found : frames_) {
      if (found.is_echoed) sites_.echoed.push_back(found.statement);
    }
    const LevelPtr test = std::make_shared<const Level>(Level{sites_.test});
    descend(test, 0);
    const FoundFrame& own = frames_.front();
    for (const Call& call : source::calls_in(code_of(own))) {
      if (sounds_like_a_check(call.name.text()) && !is_assertion(call) && is_on_the_way(call))
        sites_.helper_calls.push_back({test, call, {}, source::statement_of(call.name)});
    }
    if (sites_.assertions.empty() && has_other_operands_) return Declined{DeclineReason::changed};
    for (const Site& site : sites_.assertions) {
      if (has_a_directive(source::statement_of(site.anchor())) || has_a_directive(site.in_test))
        return Declined{DeclineReason::directive};
    }
    return std::move(sites_);
  }

 private:
  static Span code_of(const FoundFrame& found) {
    return found.statement ? found.statement : found.function->body;
  }

  void find_class(const TestId& id) {
    const Scope* type = sites_.test->nearest(ScopeKind::type);
    if (type == nullptr || type->name.language() != Language::python) return;
    sites_.type_of_self = type;
    if (id.scopes.empty() || id.scopes.back() == type->name.text()) return;
    for (const Scope* heir : names_.with_subclasses(*type)) {
      const bool is_in_file =
          id.file.empty() || file_name(heir->name.file->path) == file_name(id.file);
      if (heir->name.text() == id.scopes.back() && is_in_file) sites_.type_of_self = heir;
    }
  }

  /// With no line in the test, only the helper that the log shows is known to be the one.
  bool is_on_the_way(const Call& call) const {
    return frames_.front().statement || frames_.size() == 1 ||
           call.name.text() == frames_[1].function->name.text();
  }

  std::vector<const Scope*> helpers_for(const Call& call) {
    std::vector<const Scope*> helpers;
    for (const source::Binding* binding : names_.resolve(call.callee, sites_.type_of_self)) {
      if (defined_by({binding}, ScopeKind::function) != nullptr)
        helpers.push_back(binding->defined);
    }
    return helpers;
  }

  bool is_assertion(const Call& call) {
    std::string_view name = call.name.text();
    const source::Bindings bindings = names_.resolve(call.callee, sites_.type_of_self);
    if (!bindings.empty() && bindings.front()->imported) name = bindings.front()->imported.text();
    // A keyword at the call overrides the one that `functools.partial` holds.
    const std::optional<Call> partial =
        bindings.empty() ? std::nullopt : source::as_call(bindings.front()->value);
    if (partial && partial->name.text() == "partial" && !partial->operands.empty())
      name = source::last_name(partial->operands.front().value).text();
    if (!is_listed(syntax_.calls, name) && !is_listed(syntax_.edits.exact_calls, name))
      return false;
    // A project's own function may have the name of the assertion that it wraps.
    const Scope* own = defined_by(bindings, ScopeKind::function);
    return own == nullptr || call.name.language() != Language::python ||
           is_framework_file(own->name.file->path);
  }

  LevelPtr enter(const LevelPtr& caller, const Scope& function, const std::optional<Call>& call) {
    const std::span<const source::Binding> parameters =
        function.name.file->outline.parameters(&function);
    const bool has_self =
        !parameters.empty() && is_one_of(parameters.front().name.text(), {"self", "cls"});
    const bool gives_self = call && call->by_position(0) != nullptr &&
                            call->operands.front().value.text() == "self" &&
                            call->qualifier().text() != "self";
    return std::make_shared<const Level>(
        Level{&function, caller, call, has_self && !gives_self ? 1U : 0U});
  }

  /// The ways from some code to a function, through helpers whose frames the log leaves out.
  void link(const LevelPtr& level, const Span& code, const Scope& target, size_t depth,
            std::vector<LevelPtr>& found) {
    const std::vector<Call> calls = source::calls_in(code);
    const size_t before = found.size();
    for (const Call& call : calls) {
      if (call.name.text() == target.name.text() || is_listed(helpers_for(call), &target))
        found.push_back(enter(level, target, call));
    }
    if (found.size() > before && code != level->function->body) return;
    for (const Call& call : calls) {
      for (const Scope* helper : worth_entering(call, depth)) {
        if (helper != &target)
          link(enter(level, *helper, call), helper->body, target, depth + 1, found);
      }
    }
  }

  std::vector<const Scope*> worth_entering(const Call& call, size_t depth) {
    constexpr size_t kMostHiddenHelpers = 5;
    constexpr size_t kMostEntered = 200;
    if (depth >= kMostHiddenHelpers || entered_ > kMostEntered) return {};
    std::vector<const Scope*> helpers = helpers_for(call);
    // The code under test is in the checkout too.
    std::erase_if(helpers, [&](const Scope* helper) {
      return helper->name.file != call.name.file && !sounds_like_a_check(helper->name.text());
    });
    entered_ += helpers.size();
    return helpers;
  }

  void descend(const LevelPtr& level, size_t index) {
    const Span code = code_of(frames_[index]);
    if (index + 1 == frames_.size()) return search(level, code, 0);
    // A decorator's frame stands between a call and the function that it names.
    for (size_t next = index + 1; next < frames_.size(); ++next) {
      std::vector<LevelPtr> ways;
      link(level, code, *frames_[next].function, 0, ways);
      for (const LevelPtr& way : ways) descend(way, next);
      if (!ways.empty()) return;
    }
    descend(enter(level, *frames_[index + 1].function, std::nullopt), index + 1);
  }

  /// Looks for the assertion in the code, and in the helpers that it calls.
  void search(const LevelPtr& level, const Span& code, size_t depth) {
    const size_t before = sites_.assertions.size();
    const std::vector<Call> calls = source::calls_in(code);
    for (const Call& call : calls) {
      // One in a closure is reached through that closure's call.
      const bool is_here =
          source::scope_of(call.name).nearest(ScopeKind::function) == level->function;
      if (is_here && is_assertion(call)) add({level, call});
    }
    if (syntax_.edits.is_an_inequality || syntax_.edits.is_an_equality) add_operands(level, code);
    if (sites_.assertions.size() == before && depth == 0) add_stored_matchers(level, code);
    if (sites_.assertions.size() > before && code != level->function->body) return;
    for (const Call& call : calls) {
      if (is_assertion(call)) continue;
      for (const Scope* helper : worth_entering(call, depth))
        search(enter(level, *helper, call), helper->body, depth + 1);
    }
  }

  /// `expected = approx(…)`, where this code is the only use of that local.
  void add_stored_matchers(const LevelPtr& level, const Span& code) {
    for (size_t i = 0; i < code.size(); ++i) {
      if (!code.has(i, source::TokenKind::name)) continue;
      const source::Bindings bindings = names_.in_scope(code.tree(i), code[i]);
      if (bindings.size() != 1 || bindings.front()->scope->owner() != level->function ||
          !bindings.front()->value)
        continue;
      for (const Call& call : source::calls_in(bindings.front()->value)) {
        if (is_assertion(call) && names_.uses(*bindings.front()).size() == 1) add({level, call});
      }
    }
  }

  void add_operands(const LevelPtr& level, const Span& code) {
    for (size_t i = 0; i < code.size(); ++i) {
      const Span statement = source::statement_of(code.from(i));
      if (statement.begin != code.begin + i || !sounds_like_a_check(first_name(statement)))
        continue;

      if (syntax_.edits.is_an_inequality) {
        for (const auto& [limit, error] : limits_in(statement))
          add({.level = level, .operand = limit, .error = error});
      } else if (const Span expected = source::expected_in(statement)) {
        add({level, std::nullopt, expected});
      }
    }
  }

  static std::string_view first_name(const Span& statement) {
    const std::vector<Call> calls =
        statement[0] == "assert" ? std::vector<Call>{} : source::calls_in(statement);
    return calls.empty() ? statement[0] : calls.front().name.text();
  }

  /// C++ and Rust echo the operands, and C++ with its macros expanded, so one is enough.
  bool has_logged_operands(const Call& call) const {
    if (call.name.language() == Language::python || comparison_.call.empty() ||
        call.operands.empty() || syntax_.edits.evaluate)
      return true;
    const std::string echo = source::squeezed(comparison_.call);
    return std::ranges::any_of(
        std::span(call.operands).first(std::min<size_t>(2, call.operands.size())),
        [&](const source::Operand& operand) {
          return contains(echo, source::squeezed(operand.whole.text())) ||
                 contains(operand.whole.text(), "/*") || has_a_macro(operand.whole);
        });
  }

  static bool has_a_macro(const Span& span) {
    for (size_t i = 0; i < span.size(); ++i) {
      if (span.has(i, source::TokenKind::name) && span[i].size() > 2 &&
          std::ranges::none_of(span[i], is_lower))
        return true;
    }
    return false;
  }

  void add(Site site) {
    if (site.call && !has_logged_operands(*site.call)) {
      has_other_operands_ = true;
      return;
    }
    Span own = site.anchor();
    for (const Level* level = site.level.get(); level->caller; level = level->caller.get())
      own = level->call ? level->call->name : frames_.front().statement;
    site.in_test = own ? source::statement_of(own) : own;
    sites_.assertions.push_back(std::move(site));
  }

  source::NameResolver& names_;
  const Comparison& comparison_;
  const Syntax& syntax_;
  std::vector<FoundFrame> frames_;
  Sites sites_;
  size_t entered_ = 0;
  bool has_other_operands_ = false;
};

}  // namespace

OrDeclined<Sites> find_sites(Project& project, const TestId& id, const Comparison& comparison,
                             const Syntax& syntax) {
  OrDeclined<std::vector<FoundFrame>> frames =
      find_frames(project, id, comparison, syntax.language);
  if (!frames) return frames.error();
  return SiteFinder(project, id, comparison, syntax, std::move(*frames)).find();
}

}  // namespace nearmiss::fix
