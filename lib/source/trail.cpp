#include "source/trail.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "source/fixtures.hpp"
#include "source/tracer.hpp"
#include "source/type_names.hpp"

namespace nearmiss::source {
namespace {

bool is_set_apart(const TracedCase& which, const Span& condition) {
  if (which.set_apart_by.empty()) return false;
  for (size_t i = 0; i < condition.size(); ++i) {
    const Span token = condition.from(i).upto(1);
    if (token.text() == which.set_apart_by || local_value_of(token).mentions({which.set_apart_by}))
      return true;
  }
  return false;
}

/// Whether a case gets into a scope.
enum class Reach : uint8_t { closed, set_apart, possible, certain };

Reach reach_into(const Scope* scope, const Span& outside, const TracedCase& which) {
  Reach least = Reach::certain;
  for (; scope != scope->owner() && !scope->body.holds(outside); scope = scope->parent) {
    if (scope->kind == ScopeKind::loop) least = std::min(least, Reach::possible);
    if (scope->kind != ScopeKind::branch) continue;
    const std::optional<bool> holds = holds_for(*scope, which.variant);
    if (holds == false) return Reach::closed;
    for (const Scope* branch = scope; !holds && branch != nullptr; branch = branch->alternative)
      least = std::min(least,
                       is_set_apart(which, branch->condition) ? Reach::set_apart : Reach::possible);
  }
  return least;
}

/// The condition under which a helper fills in a parameter that was not given, or the expression
/// that does: `if rtol is None:`, `rtol = rtol or 1e-7`.
Span defaulting_of(const Binding& binding) {
  const std::string_view name = binding.name.text();
  for (const Scope* scope = binding.scope; scope != scope->owner(); scope = scope->parent) {
    for (const Scope* branch = scope; branch != nullptr; branch = branch->alternative) {
      if (branch->condition.mentions({name})) return branch->condition;
    }
  }
  const std::optional<Conditional> choice = as_conditional(binding.value);
  if (choice && choice->condition.mentions({name})) return choice->condition;
  return binding.value[0] == name && binding.value[1] == "or" ? binding.value : Span{};
}

/// What the caller of `def check(a, *args): inner(a, *args)` puts at a position of the inner call.
const Operand* forwarded_to(const Call& inner, size_t position, const Level& level) {
  const auto rest = std::ranges::find(inner.operands, size_t{1}, &Operand::stars);
  const auto first = static_cast<size_t>(rest - inner.operands.begin());
  if (rest == inner.operands.end() || position == kNotFound || position < first || !level.call)
    return nullptr;
  size_t named = 0;
  for (const Binding& parameter : level.function->body.file->outline.parameters(level.function)) {
    if (parameter.stars == 1 && parameter.name.text() == rest->value.text())
      return level.call->by_position(named + position - first - level.implicit_operands);
    ++named;
  }
  return nullptr;
}

Walk walk_from(Trail trail, Shape shape) {
  Walk walk{.is_read_only = trail.is_left_out()};
  walk.trail = std::move(trail);
  if (shape == Shape::by_type) walk.picks.push_back({Pick::Kind::type_if_table});
  return walk;
}

}  // namespace

void Tracer::visit(Walk walk, const Span& written) {
  constexpr size_t kMostSteps = 40;
  constexpr size_t kMostVisits = 4000;
  const Span value = unwrapped(written);
  if (!value || walk.trail.steps.size() > kMostSteps || ++visits_ > kMostVisits)
    return finish(std::move(walk), {});
  record(walk, value);
  if (const std::optional<Conditional> choice = as_conditional(value))
    return visit_conditional(walk, *choice);
  if (!walk.picks.empty() && take_pick(walk, value)) return;
  if (value.language() == Language::python && value[1] == "or")
    return visit(std::move(walk), value.upto(1));
  if (is_path(value) && !value.last_tree().is_group("<")) return visit_name(walk, value);
  if (!visit_lookup(walk, value) && !visit_gtest_parameter(walk, value))
    finish(std::move(walk), value);
}

void Tracer::visit_operand(Walk walk, const Call& call, const Slot& slot, const Span& fallback) {
  const Operand* given = call.by_keyword(slot.keyword);
  if (given == nullptr) given = call.by_position(slot.position);
  if (given == nullptr && walk.trail.level) {
    given = forwarded_to(call, slot.position, *walk.trail.level);
    if (given != nullptr) walk.trail.level = walk.trail.level->caller;
  }
  if (given != nullptr) return visit(std::move(walk), given->value);

  Pick pick{
      .kind = Pick::Kind::key, .key = slot.keyword, .fallback = fallback, .omitted = walk.next};
  pick.omitted->value = call.brackets;
  pick.omitted->level = walk.trail.level;
  pick.omitted->omitted = slot.text;
  // Without a keyword, it can only be the next operand.
  pick.omitted->is_editable = !slot.keyword.empty() || slot.position == call.operands.size();
  const auto unpacked = std::ranges::find(call.operands, size_t{2}, &Operand::stars);
  if (unpacked == call.operands.end() || slot.keyword.empty())
    return visit_missing(std::move(walk), pick);
  if (walk.picks.empty() && !walk.trail.level->caller) walk.next.unpacked_key = slot.keyword;
  walk.picks.push_back(std::move(pick));
  visit(std::move(walk), unpacked->value);
}

void Tracer::visit_binding(Walk walk, const Binding& binding) {
  walk.next.binding = &binding;
  if (binding.how == BindingKind::parameter) return visit_parameter(std::move(walk), binding);
  if (binding.how != BindingKind::value && binding.how != BindingKind::element)
    return finish(walk, binding.how == BindingKind::import ? walk.next.use : Span{});
  for (const size_t place : std::views::reverse(binding.places))
    walk.picks.push_back({Pick::Kind::index, place});
  if (binding.how == BindingKind::element) walk.picks.push_back({Pick::Kind::any});
  visit(std::move(walk), binding.value);
}

bool Tracer::is_whole(const Walk& walk) {
  return walk.picks.empty() || walk.picks.back().kind == Pick::Kind::type_if_table;
}

void Tracer::record(Walk& walk, const Span& value) {
  Step step = std::exchange(walk.next, {});
  step.value = value;
  step.level = walk.trail.level;
  step.is_editable = (is_whole(walk) || !step.unpacked_key.empty()) && !walk.is_read_only;
  step.is_in_digits = walk.trail.is_in_digits;
  walk.trail.steps.push_back(std::move(step));
}

void Tracer::finish(Walk walk, const Span& end) {
  walk.trail.end = is_whole(walk) ? end : Span{};
  trails_.push_back(std::move(walk.trail));
}

void Tracer::visit_conditional(const Walk& walk, const Conditional& choice) {
  const std::optional<bool> holds = holds_for(choice.condition, case_.variant);
  if (!holds && is_set_apart(case_, choice.condition)) return finish(walk, {});
  if (holds != false) visit(walk, choice.then);
  if (holds != true) visit(walk, choice.otherwise);
}

void Tracer::visit_name(Walk walk, const Span& path) {
  Bindings bindings = names_.resolve(path, case_.variant.type_of_self);
  if (bindings.empty()) return visit_field(std::move(walk), path);
  std::erase_if(bindings, [&](const Binding* binding) { return is_for_another_type(*binding); });
  if (bindings.empty()) return finish(std::move(walk), {});
  drop_defaulting(bindings, walk.trail);
  walk.next.use = path;
  for (const Binding* binding : bindings) {
    const Reach passage = reach_into(binding->scope, path, case_);
    if (passage == Reach::set_apart) return finish(std::move(walk), {});
    if (passage != Reach::closed) visit_binding(walk, *binding);
    if (passage == Reach::certain && binding->scope->kind == ScopeKind::branch) return;
  }
}

/// A constant in `impl Tolerant for f32`.
bool Tracer::is_for_another_type(const Binding& binding) const {
  const Span& head = binding.scope->head;
  const std::string type = head[0] == "impl" ? type_named(head.last_tree()) : "";
  return !type.empty() && !case_.variant.element_type.empty() && type != case_.variant.element_type;
}

/// What a helper does without an argument has no bearing on giving one.
void Tracer::drop_defaulting(Bindings& bindings, Trail& trail) {
  const Scope* function = bindings.front()->scope->owner();
  const std::span<const Binding> all =
      function->body.file->outline.bindings(function, bindings.front()->name.text());
  if (all.empty() || all.front().how != BindingKind::parameter || !trail.level->caller) return;
  std::erase_if(bindings, [&](const Binding* binding) {
    const Span condition =
        binding->how == BindingKind::parameter ? Span{} : defaulting_of(*binding);
    if (condition.find({"None"}) != condition.find_last({"None"})) trail.has_joint_default = true;
    return static_cast<bool>(condition);
  });
  if (bindings.empty()) bindings.push_back(&all.front());
}

/// A parameter of a test or of a fixture, which the runner gives its value.
void Tracer::visit_given(Walk walk, const Binding& parameter) {
  const std::string_view name = parameter.name.text();
  const Level* test = walk.trail.level.get();
  while (test->caller) test = test->caller.get();
  if (std::optional<Column> column = column_of(*test->function, name)) {
    const Span rows = column->rows;
    walk.picks.push_back({.kind = Pick::Kind::row, .column = std::move(column)});
    return visit(std::move(walk), rows);
  }
  if (name == "request" && !walk.picks.empty() && walk.picks.back().key == "param") {
    walk.picks.back() = {Pick::Kind::any};
    return visit(std::move(walk), params_of(*parameter.scope));
  }
  const bool is_own = parameter.scope->name.text() == name;
  walk.next.fixture = parameter.value
                          ? nullptr
                          : fixture_for(names_, is_own ? *parameter.scope : *test->function, name,
                                        case_.variant.type_of_self);
  const std::vector<Span> results =
      walk.next.fixture == nullptr ? std::vector<Span>{} : results_of(*walk.next.fixture);
  for (const Span& result : results) {
    if (!result || reaches(case_, result)) visit(walk, result);
  }
  if (results.empty()) visit(std::move(walk), parameter.value);
}

void Tracer::visit_parameter(Walk walk, const Binding& parameter) {
  LevelPtr level = walk.trail.level;
  if (level && is_fixture(*parameter.scope)) return visit_given(std::move(walk), parameter);
  while (level && level->function != parameter.scope) level = level->caller;
  if (!level || (level->caller && !level->call)) return finish(std::move(walk), {});
  if (!level->caller) return visit_given(std::move(walk), parameter);
  const std::string name(parameter.name.text());
  walk.trail.level = level->caller;
  if (parameter.stars == 2 && !walk.picks.empty() && walk.picks.back().kind == Pick::Kind::key) {
    const Pick pick = std::move(walk.picks.back());
    walk.picks.pop_back();
    const std::string text = pick.omitted ? pick.omitted->omitted : pick.key + "=$value";
    return visit_operand(std::move(walk), *level->call, {pick.key, kNotFound, text}, pick.fallback);
  }
  if (parameter.stars > 0) return finish(std::move(walk), {});
  Slot slot{.text = "$value"};
  if (parameter.name.language() == Language::python && !parameter.is_positional_only)
    slot = {name, kNotFound, name + "=$value"};
  if (!parameter.places.empty())
    slot.position = parameter.places.front() - level->implicit_operands;
  visit_operand(std::move(walk), *level->call, slot, parameter.value);
}

/// The key of the pick is not there.
void Tracer::visit_missing(Walk walk, const Pick& pick) {
  if (pick.omitted) {
    for (Step& step : walk.trail.steps) step.is_editable = false;
    walk.trail.steps.push_back(*pick.omitted);
    walk.trail.steps.back().is_editable &= is_whole(walk) && !walk.is_read_only;
    walk.trail.steps.back().is_in_digits = walk.trail.is_in_digits;
    walk.next = {};
    walk.is_read_only = true;
  }
  visit(std::move(walk), pick.fallback);
}

bool Trail::is_left_out() const {
  return std::ranges::any_of(steps, [](const Step& step) { return !step.omitted.empty(); });
}

std::vector<Trail> follow(NameResolver& names, const TracedCase& which, Trail trail,
                          const Span& value, Shape shape) {
  Tracer tracer(names, which);
  tracer.visit(walk_from(std::move(trail), shape), value);
  return std::move(tracer).trails();
}

std::vector<Trail> follow(NameResolver& names, const TracedCase& which, const LevelPtr& level,
                          const Call& call, const Slot& slot, Shape shape) {
  Tracer tracer(names, which);
  tracer.visit_operand(walk_from({.level = level}, shape), call, slot, {});
  return std::move(tracer).trails();
}

std::vector<Trail> follow(NameResolver& names, const TracedCase& which, const LevelPtr& level,
                          const Binding& binding) {
  Tracer tracer(names, which);
  tracer.visit_binding({.trail = {.level = level}}, binding);
  return std::move(tracer).trails();
}

bool reaches(const TracedCase& which, const Span& statement) {
  return reach_into(&scope_of(statement), {}, which) >= Reach::possible;
}

}  // namespace nearmiss::source
