#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/rows.hpp"
#include "source/trail.hpp"

/// The workings of `follow`. `trail.cpp` goes through names and calls, and `picks.cpp` into
/// containers.
namespace nearmiss::source {

/// What is still to be taken out of the expression at hand: `TOLS[dtype]["rtol"]` leads to `TOLS`
/// with two picks.
struct Pick {
  enum class Kind : uint8_t { any, row, index, key, field, type, type_if_table };

  Kind kind = Kind::any;
  size_t index = 0;
  std::string key;
  std::optional<Column> column;
  Span fallback;                ///< Of `.get(key, fallback)`, or a parameter's default.
  std::optional<Step> omitted;  ///< The call that a `**` operand without this key leaves it out of.
  bool is_by_case = false;      ///< The key or the index is what a parameter has in this case.
};

struct Walk {
  Trail trail;
  std::vector<Pick> picks;
  Step next;                  ///< What is known of the next step before its expression is.
  bool is_read_only = false;  ///< It is in a default, or in an argument that is computed with.
};

class Tracer {
 public:
  Tracer(NameResolver& names, const TracedCase& which) : names_(names), case_(which) {}

  std::vector<Trail> trails() && { return std::move(trails_); }

  void visit(Walk walk, const Span& written);
  void visit_operand(Walk walk, const Call& call, const Slot& slot, const Span& fallback);
  void visit_binding(Walk walk, const Binding& binding);

 private:
  static bool is_whole(const Walk& walk);
  static void record(Walk& walk, const Span& value);
  void finish(Walk walk, const Span& end);
  void visit_conditional(const Walk& walk, const Conditional& choice);
  void visit_name(Walk walk, const Span& path);
  bool is_for_another_type(const Binding& binding) const;
  void visit_field(Walk walk, const Span& path);
  bool visit_gtest_parameter(Walk& walk, const Span& value);
  static void drop_defaulting(Bindings& bindings, Trail& trail);
  void visit_parameter(Walk walk, const Binding& parameter);
  void visit_given(Walk walk, const Binding& parameter);
  void visit_missing(Walk walk, const Pick& pick);
  Span argument_of_the_case(const LevelPtr& level, const Span& key);
  bool visit_lookup(Walk& walk, const Span& value);
  bool take_pick(const Walk& holding, const Span& value);
  bool take_field(Walk walk, const Span& record, std::string_view name);
  static bool is_whole_list(const Walk& walk);
  Pick pick_in_zip(const Call& zip) const;
  bool take_from_joined(Walk walk, const Span& value);
  bool is_for_case(const Span& row) const;
  void take_element(const Walk& walk, const std::vector<Span>& elements, const Pick& pick);
  void take_entry(Walk walk, const Span& table, const std::vector<Entry>& entries,
                  const Pick& pick);

  NameResolver& names_;
  const TracedCase& case_;
  std::vector<Trail> trails_;
  size_t visits_ = 0;
};

}  // namespace nearmiss::source
