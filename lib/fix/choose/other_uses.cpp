#include "fix/choose/other_uses.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "fix/choose/use.hpp"
#include "source/fixtures.hpp"
#include "source/rows.hpp"
#include "source/type_names.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

using source::Binding;
using source::ScopeKind;
using Parts = std::set<std::string_view>;
using NameInFile = std::pair<const source::File*, std::string_view>;

/// What a use takes out of a record or a row: `.tol`, `[1]`. Empty if it may take any part.
std::string_view part_taken_by(const Span& use) {
  const Span next = use.next();
  if (next.text() == "." && !next.next().next().is_group("(")) return next.next().text();
  const bool is_literal =
      next.inside().is(source::TokenKind::number) || next.inside().is(source::TokenKind::string);
  return next.is_group("[") && is_literal ? next.text() : "";
}

/// The same for `GetParam().tol` and `std::get<1>(GetParam())`.
std::string_view part_of_gtest_parameter(const Span& name) {
  const std::optional<Call> outer = source::call_with(name.group());
  return outer && outer->name.text() == "get" ? outer->name.next().text()
                                              : part_taken_by(name.next());
}

bool is_another_part(std::string_view part, const Parts& edited) {
  return !part.empty() && !edited.empty() && !edited.contains("") && !edited.contains(part);
}

/// Of all the file's functions.
source::Bindings parameters_named(std::string_view name, const source::File& file) {
  source::Bindings found;
  for (const Scope& function : file.outline.scopes()) {
    for (const Binding& parameter : file.outline.parameters(&function)) {
      if (parameter.name.text() == name) found.push_back(&parameter);
    }
  }
  return found;
}

bool runs_as_it_is(const Span& use, const Scope& test) {
  const auto is_self = [](const Binding& parameter) { return parameter.name.text() == "self"; };
  return use.next().text() == "()" ||
         (!use.next().is_group("(") &&
          std::ranges::all_of(test.name.file->outline.parameters(&test), is_self));
}

/// `result.test_odds(…)`: a library's method may have the name of the method that tests it.
bool is_of_an_instance(const Span& use, const Scope& test) {
  const Span owner = use.previous().previous();
  return test.nearest(ScopeKind::type) != nullptr && use.previous().text() == "." &&
         owner.is(source::TokenKind::name) && is_lower(owner.text().front()) &&
         !is_one_of(owner.text(), {"self", "cls"});
}

class OtherUsesFinder {
 public:
  OtherUsesFinder(Project& project, const EditCandidates& candidates, bool trusts_later)
      : project_(project), trusts_later_(trusts_later) {
    for (const EditCandidate& candidate : candidates) add(candidate);
  }

  OtherUses find() && {
    for (const auto& [binding, is_shared] : bindings_) {
      // `rtol = atol = 1e-7` gives the value a second name.
      const Span statement = source::statement_of(binding->name);
      const bool has_a_twin = binding->how == source::BindingKind::value &&
                              statement.find({"="}) != statement.find_last({"="}) &&
                              statement.find({","}) == kNotFound;
      uses_.may_have_unseen_uses =
          uses_.may_have_unseen_uses ||
          (is_shared && (has_a_twin || source::NameResolver::is_exported(*binding)));
      for (const Span& use : project_.names.uses(*binding)) {
        if (!asking_.contains(use) && !is_another_part(part_taken_by(use), parts_[binding]))
          classify_use(use, *binding, is_shared);
      }
    }
    add_users_of_gtest_rows();
    sort_and_drop_repeats(uses_.in_same_helper);
    sort_and_drop_repeats(uses_.others);
    sort_and_drop_repeats(uses_.later);
    return std::move(uses_);
  }

 private:
  void add(const EditCandidate& candidate) {
    const TracedRequest& traced = *candidate.traced;
    asking_.insert(traced.uses.begin(), traced.uses.end());
    const source::LevelPtr& level = candidate.step().level;
    for (size_t i = 0; i <= candidate.index; ++i) {
      const source::Step& step = traced.way.trail.steps[i];
      if (i < candidate.index && !traced.test().bases.empty())
        add_gtest_parameter(traced, step.value);
      if (step.binding == nullptr) continue;
      parts_[step.binding].insert(part_taken_by(step.use));
      // What a helper does with an argument concerns only the call that gives it.
      const bool is_argument = step.binding->how == source::BindingKind::parameter &&
                               step.binding->scope != &traced.test() &&
                               !source::is_fixture(*step.binding->scope);
      if (step.fixture != nullptr) add_users_of(*step.fixture);
      bindings_[step.binding] |= step.level == level && !is_argument;
      if (is_argument) arguments_.emplace(step.binding, step.use);
      if (step.binding->how == source::BindingKind::parameter && !is_argument) {
        add_other_methods(traced.test(), step.binding->name.text());
        add_fixtures_that_take(traced.test(), step.binding->name.text());
      }
    }
    // These are kept out by a branch on the helper's own parameter.
    if (traced.cases().selector.scope.holds(candidate.step().value))
      asking_.insert(traced.cases().selector.calls_for_other_types.begin(),
                     traced.cases().selector.calls_for_other_types.end());
    for (const source::Level* outer = level.get(); outer != nullptr; outer = outer->caller.get()) {
      if (const Binding* function = binding_of(*outer->function)) bindings_[function] = true;
    }
    // GoogleTest's EXPECT and Catch2's CHECK go on after a failure, so what follows them has
    // passed.
    const bool stops =
        traced.test().name.language() != Language::cpp ||
        contains_any(source::statement_of(traced.site.anchor()).text(), {"ASSERT", "REQUIRE"});
    trusts_later_ = trusts_later_ && stops && !traced.tightens() &&
                    traced.target <= kLargestTrustedFactor * traced.current;
    if (traced.is_a_large_step()) uses_.is_a_large_step = true;
    tests_.insert(&traced.test());
    if (traced.site.in_test) failing_.emplace(&traced.test(), traced.site.in_test);
  }

  /// Any file below a conftest.py can ask for its fixtures without a word of import.
  void add_users_of(const Scope& fixture) {
    if (!searched_.insert(&fixture).second) return;
    const source::File& file = *fixture.name.file;
    uses_.may_have_unseen_uses =
        uses_.may_have_unseen_uses || file_name(file.path) == "conftest.py" ||
        contains(file.text, "getfixturevalue") || !project_.names.importers(file).empty();
    for (const Binding* parameter : parameters_named(fixture.name.text(), file)) {
      const Scope& function = *parameter->scope;
      if ((is_test(function) || source::is_fixture(function)) &&
          !source::column_of(function, fixture.name.text()))
        bindings_[parameter] = true;
    }
  }

  /// The rows of a class's decorator go to each of its methods.
  void add_other_methods(const Scope& test, std::string_view parameter) {
    const Scope* type = test.nearest(ScopeKind::type);
    const std::optional<source::Column> column = source::column_of(test, parameter);
    if (type == nullptr || !column || type->body.holds(column->rows) ||
        !searched_.insert(type).second)
      return;
    for (const Scope* relative : project_.names.with_subclasses(*type)) {
      for (const Span& use : relative->body.file->outline.mentions(parameter, relative->body)) {
        for (const Binding* binding : project_.names.in_scope(use, parameter))
          bindings_[binding] = true;
      }
    }
  }

  /// pytest gives a test's rows to its fixtures too.
  void add_fixtures_that_take(const Scope& test, std::string_view name) {
    if (!source::column_of(test, name) || !searched_columns_.emplace(test.name.file, name).second)
      return;
    std::vector<const source::File*> files =
        project_.names.files_above(*test.name.file, "conftest.py");
    files.push_back(test.name.file);
    for (const source::File* file : files) {
      for (const Span& getter : file->outline.mentions("getfixturevalue", file->all())) {
        if (source::as_string(getter.next().inside()) == name) uses_.computes = true;
      }
      for (const Binding* parameter : parameters_named(name, *file)) {
        if (source::is_fixture(*parameter->scope)) bindings_[parameter] = true;
      }
    }
  }

  void add_gtest_parameter(const TracedRequest& traced, const Span& value) {
    for (const Span& call : value.file->outline.mentions("GetParam", value)) {
      gtest_fixtures_[{traced.test().name.file, traced.test().bases.back().text()}].insert(
          part_of_gtest_parameter(call));
      asking_.insert(call);
    }
  }

  /// An instantiation's rows go to every `TEST_P` of its fixture, and to the fixture and its bases.
  void add_users_of_gtest_rows() {
    for (const auto& [fixture, parts] : gtest_fixtures_) {
      const auto& [file, name] = fixture;
      for (const Scope& scope : file->outline.scopes()) {
        if (scope.kind == ScopeKind::type && scope.name.text() == name) {
          for (const Scope* type : project_.names.lineage(scope)) add_reads_of_rows(*type, parts);
        } else if (tests_.contains(&scope)) {
          add_reads_of_rows(scope, parts);
        } else if (scope.is_marked_as_test && scope.head.mentions({name})) {
          uses_.others.push_back(scope.body.tree(0));
        }
      }
    }
  }

  void add_reads_of_rows(const Scope& scope, const Parts& edited) {
    for (const Span& call : scope.body.file->outline.mentions("GetParam", scope.body)) {
      if (asking_.contains(call) || is_another_part(part_of_gtest_parameter(call), edited))
        continue;
      const Use kind = use_of(project_, call);
      if (kind == Use::computation) uses_.computes = true;
      if (kind != Use::other) add_sharer(call, kind);
    }
  }

  void classify_use(const Span& use, const Binding& binding, bool is_shared) {
    // A test that runs another as it is has that one's tolerances.
    if (binding.defined != nullptr && is_test(*binding.defined) &&
        (runs_as_it_is(use, *binding.defined) || is_of_an_instance(use, *binding.defined)))
      return;
    const Use kind = binding.defined != nullptr ? Use::tolerance : use_of(project_, use);
    // A table may also say which types to run.
    if (kind != Use::tolerance && lists_cases(use, binding)) return;
    if (kind == Use::computation) uses_.computes = true;
    const auto argument = arguments_.find(&binding);
    if (!is_shared && kind == Use::tolerance && argument != arguments_.end() &&
        is_on_the_path_of(use, argument->second))
      uses_.in_same_helper.push_back(use);
    if (is_shared) add_sharer(use, kind);
  }

  void add_sharer(const Span& use, Use kind) {
    const auto failing = failing_.find(source::scope_of(use).nearest(ScopeKind::function));
    const bool is_later = trusts_later_ && kind == Use::tolerance && failing != failing_.end() &&
                          follows(use, failing->second);
    (is_later ? uses_.later : uses_.others).push_back(use);
  }

  bool lists_cases(const Span& use, const Binding& table) const {
    const Span statement = source::statement_of(use);
    const bool loops_over_keys = statement[0] == "for" && source::as_table(table.value) &&
                                 !statement.mentions({"items", "values"});
    return std::ranges::any_of(failing_, [&](const auto& failing) {
      const Scope& test = *failing.first;
      return (loops_over_keys && test.body.holds(use)) ||
             std::ranges::any_of(test.decorators,
                                 [&](const Span& decorator) { return decorator.holds(use); });
    });
  }

  /// Whether the use is in another statement, which no branch parts from the failing one.
  static bool is_on_the_path_of(const Span& use, const Span& failing) {
    const Scope* branch = source::scope_of(use).nearest(ScopeKind::branch);
    return source::statement_of(use) != source::statement_of(failing) &&
           (branch == nullptr || branch->body.holds(failing));
  }

  /// Whether the use is further on, on the same path and for the same types.
  static bool follows(const Span& use, const Span& failing) {
    return use.begin >= failing.end && is_on_the_path_of(use, failing) &&
           source::types_in(source::statement_of(use)) == source::types_in(failing);
  }

  Project& project_;
  bool trusts_later_;  ///< As in `other_uses_of`, while the edit is small and the test stops at a
                       ///< miss.
  std::set<const Scope*> tests_;
  std::set<const Scope*> searched_;
  std::set<NameInFile> searched_columns_;
  std::map<NameInFile, Parts> gtest_fixtures_;
  std::map<const Binding*, Span> arguments_;  ///< Helpers' parameters, each with its failing use.
  std::set<Span> asking_;                     ///< The uses that are on a trail of the candidates.
  std::map<const Binding*, Parts> parts_;
  std::map<const Binding*, bool> bindings_;  ///< Whether the edit reaches all their uses.
  std::map<const Scope*, Span> failing_;
  OtherUses uses_;
};

}  // namespace

OtherUses other_uses_of(Project& project, const EditCandidates& candidates, bool trusts_later) {
  return OtherUsesFinder(project, candidates, trusts_later).find();
}

std::vector<const Scope*> tests_behind(Project& project, const std::vector<Span>& uses) {
  std::vector<const Scope*> tests;
  std::set<Span> seen;
  for (std::vector<Span> open(uses.rbegin(), uses.rend()); !open.empty();) {
    const Span use = open.back();
    open.pop_back();
    const Scope* function = source::scope_of(use).nearest(ScopeKind::function);
    const Span statement = source::statement_of(use);
    if (statement[0] == "@") {
      Span head = statement;
      while (head[0] == "@") head = source::statement_of(head.next().next());
      if (head) function = source::scope_of(head.next().next()).nearest(ScopeKind::function);
    }
    if (!seen.insert(function != nullptr ? function->head : statement).second) continue;
    std::vector<const Binding*> further;
    if (function != nullptr && is_test(*function)) {
      tests.push_back(function);
    } else if (function != nullptr) {
      further.push_back(binding_of(*function));
    } else if (const Span name = statement.upto(statement.find({"="})).last_tree();
               name.is(source::TokenKind::name)) {
      for (const Binding& derived :
           use.file->outline.bindings(source::scope_of(use).owner(), name.text()))
        further.push_back(&derived);
    }
    for (const Binding* binding : further) {
      std::vector<Span> more =
          binding == nullptr ? std::vector<Span>{} : project.names.uses(*binding);
      move_to_end(open, more);
    }
  }
  return tests;
}

}  // namespace nearmiss::fix
