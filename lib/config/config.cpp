#include "config/config.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "assertions/custom.hpp"
#include "input/byte_source.hpp"
#include "input/utf16.hpp"
#include "numeric/dtype_names.hpp"
#include "support/limits.hpp"

namespace nearmiss {
namespace {

/// Mistakes in meaning are thrown as toml++ throws those in syntax, so both come out alike.
[[noreturn]] void reject(const toml::source_region& place, const std::string& cause) {
  throw toml::parse_error(cause.c_str(), place);
}

const toml::table& table_of(const toml::node& node, std::string_view name) {
  if (!node.is_table()) reject(node.source(), fmt::format("'{}' must be a table", name));
  return *node.as_table();
}

void expect_keys(const toml::table& table, Literals known) {
  for (const auto& [key, value] : table) {
    if (is_one_of(key.str(), known)) continue;
    reject(key.source(), fmt::format("unknown key '{}'; the keys here are {}", key.str(),
                                     join({known.begin(), known.end()}, ", ")));
  }
}

std::string text_of(const toml::node& node, std::string_view name) {
  std::string text = node.value_exact<std::string>().value_or("");
  if (text.empty())
    reject(node.source(), fmt::format("'{}' must be a string that is not empty", name));
  return text;
}

bool flag_of(const toml::node& node, std::string_view name) {
  if (!node.is_boolean()) reject(node.source(), fmt::format("'{}' must be true or false", name));
  return node.value_or(false);
}

double number_of(const toml::node& node, std::string_view name, double least) {
  const double number = node.is_number() ? node.value_or(-1.0) : -1.0;
  if (number < least || !std::isfinite(number)) {
    reject(node.source(), fmt::format("'{}' must be a number of at least {}", name, least));
  }
  return number;
}

template <class Enum>
Enum choice_of(std::string_view text, const toml::source_region& place) {
  if (const auto known = from_name<Enum>(text)) return *known;
  reject(place,
         fmt::format("'{}' is not one of {}", text,
                     join({EnumNames<Enum>::kAll.begin(), EnumNames<Enum>::kAll.end()}, ", ")));
}

Dtype dtype_of(std::string_view text, const toml::source_region& place) {
  const auto dtype = dtype_named(text);
  return dtype ? *dtype : choice_of<Dtype>(text, place);
}

void read_aliases(const toml::table& aliases, Policy& policy) {
  expect_keys(aliases, {"op", "dtype", "platform"});
  for (const auto& [kind, entries] : aliases) {
    for (const auto& [key, value] : table_of(entries, kind.str())) {
      const std::string word(key.str());
      if (std::ranges::none_of(word, [](char c) { return is_letter(c) || is_digit(c); })) {
        reject(key.source(), "an alias needs a letter or a digit");
      }
      const std::string meaning = text_of(value, word);
      if (kind == "op") policy.op_aliases[word] = meaning;
      if (kind == "dtype") policy.dtype_aliases[word] = dtype_of(meaning, value.source());
      if (kind == "platform") policy.platform_aliases[word] = meaning;
    }
  }
}

void read_dtypes(const toml::table& dtypes, Policy& policy) {
  for (const auto& [key, value] : dtypes) {
    if (value.is_table()) reject(key.source(), "a path with a dot in it needs quotes");
    const std::string slashed = replace_all(key.str(), "\\", "/");
    std::string_view path = slashed;
    consume_all(path, "./");
    consume_all(path, "/");
    consume_all_suffixes(path, "/");
    if (is_one_of(path, {"", "."}))
      reject(key.source(), "for the whole project, write dtype = \"...\" at the top of the file");
    policy.dtype_by_path[std::string(path)] = dtype_of(text_of(value, key), value.source());
  }
}

Family read_assertion(const toml::table& table, std::set<std::string>& names) {
  expect_keys(table, {"name", "pattern", "combine", "scale", "strict", "shows_every_mismatch",
                      "code", "atol", "rtol"});
  CustomAssertion assertion;
  for (const auto& [key, value] : table) {
    if (key == "name") assertion.name = text_of(value, key);
    if (key == "pattern") assertion.pattern = text_of(value, key);
    if (key == "code") assertion.code = text_of(value, key);
    if (key == "combine")
      assertion.rule.combine = choice_of<Combine>(text_of(value, key), value.source());
    if (key == "scale")
      assertion.rule.scale = choice_of<Scale>(text_of(value, key), value.source());
    if (key == "atol") assertion.defaults.atol = number_of(value, key, 0);
    if (key == "rtol") assertion.defaults.rtol = number_of(value, key, 0);
    if (key == "strict") assertion.rule.strict = flag_of(value, key);
    if (key == "shows_every_mismatch") assertion.shows_every_mismatch = flag_of(value, key);
  }
  if (assertion.name.empty() || assertion.pattern.empty())
    reject(table.source(), "an assertion needs a 'name' and a 'pattern'");
  if (!names.insert(assertion.name).second)
    reject(table.source(), fmt::format("there are two assertions named '{}'", assertion.name));
  Result<Family> family = custom_family(assertion);
  if (!family) reject(table.at("pattern").source(), "bad pattern: " + family.error().message);
  return std::move(*family);
}

/// pytest's recorder reads these itself.
void check_helpers(const toml::node& helpers) {
  constexpr std::string_view kForm =
      R"(helpers must be a list such as ["package.module:function"])";
  if (!helpers.is_array()) reject(helpers.source(), std::string(kForm));
  for (const toml::node& helper : *helpers.as_array()) {
    if (!contains(helper.value_or(std::string()), ":")) reject(helper.source(), std::string(kForm));
  }
}

void read_audit(const toml::table& audit, Policy& policy) {
  expect_keys(audit, {"ignore"});
  const toml::node* ignore = audit.get("ignore");
  if (ignore == nullptr) return;
  if (!ignore->is_array())
    reject(ignore->source(), R"(ignore must be a list such as ["tests/rough"])");
  for (const toml::node& entry : *ignore->as_array()) {
    const std::string slashed = replace_all(text_of(entry, "ignore"), "\\", "/");
    std::string_view pattern = slashed;
    consume_all(pattern, "./");
    consume_all_suffixes(pattern, "/");
    policy.audit_ignores.emplace_back(pattern);
  }
}

Config read_config(const toml::table& file) {
  expect_keys(file, {"margin", "max_loosening", "dtype", "dtypes", "ceilings", "aliases",
                     "assertions", "helpers", "audit"});
  if (const toml::node* helpers = file.get("helpers")) check_helpers(*helpers);
  Config config;
  if (const toml::node* margin = file.get("margin"))
    config.policy.margin = number_of(*margin, "margin", 1);
  if (const toml::node* factor = file.get("max_loosening"))
    config.policy.max_loosening = number_of(*factor, "max_loosening", 1);
  if (const toml::node* dtype = file.get("dtype"))
    config.policy.dtype = dtype_of(text_of(*dtype, "dtype"), dtype->source());
  if (const toml::node* dtypes = file.get("dtypes"))
    read_dtypes(table_of(*dtypes, "dtypes"), config.policy);
  if (const toml::node* ceilings = file.get("ceilings")) {
    for (const auto& [key, value] : table_of(*ceilings, "ceilings")) {
      config.policy.ceilings[dtype_of(key, key.source())] = number_of(value, key, 0);
    }
  }
  if (const toml::node* audit = file.get("audit"))
    read_audit(table_of(*audit, "audit"), config.policy);
  if (const toml::node* aliases = file.get("aliases"))
    read_aliases(table_of(*aliases, "aliases"), config.policy);
  if (const toml::node* assertions = file.get("assertions")) {
    if (!assertions->is_array())
      reject(assertions->source(), "write each assertion under [[assertions]]");
    std::set<std::string> names;
    for (const toml::node& entry : *assertions->as_array()) {
      config.families.push_back(read_assertion(table_of(entry, "assertions"), names));
    }
  }
  return config;
}

std::string nearest_config(const std::string& start) {
  namespace fs = std::filesystem;
  std::error_code unreadable;
  fs::path found;
  for (fs::path folder = fs::canonical(start, unreadable); !folder.empty();
       folder = folder.parent_path()) {
    if (found.empty() && fs::exists(folder / ".nearmiss.toml", unreadable))
      found = folder / ".nearmiss.toml";
    if (fs::exists(folder / ".git", unreadable))
      return found.empty() ? "" : fs::proximate(found, unreadable).string();
    if (folder == folder.root_path()) break;
  }
  // Outside a repository, the folders above belong to someone else.
  const fs::path own = (fs::path(start) / ".nearmiss.toml").lexically_normal();
  return fs::exists(own, unreadable) ? own.string() : "";
}

}  // namespace

Result<Config> parse_config(std::string_view toml, const std::string& name) {
  try {
    return read_config(toml::parse(toml));
  } catch (const toml::parse_error& error) {
    return Error{fmt::format("{}:{}: {}", name, error.source().begin.line, error.description())};
  }
}

Result<Config> load_config(const std::string& path, const std::string& root) {
  std::string name = path;
  if (name.empty() && !root.empty()) name = nearest_config(root);
  if (name.empty()) name = nearest_config(".");
  if (name.empty()) return Config{};
  auto file = FileSource::open(name);
  if (!file) return Error{name + ": " + file.error().message};
  PeekedSource bytes(**file);
  const auto decoded = decode_if_utf16(bytes);
  const Result<std::string> text =
      read_all(decoded ? *decoded : bytes, limits::kMiB, "a configuration");
  if (!text) return Error{name + ": " + text.error().message};
  return parse_config(*text, name);
}

}  // namespace nearmiss
