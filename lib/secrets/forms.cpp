#include "secrets/forms.hpp"

#include <algorithm>
#include <string>

#include "secrets/names.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss::secrets {
namespace {

// In turn: GitHub, GitLab, AWS, Hugging Face, OpenAI and Anthropic, Stripe, Google, Slack, npm,
// PyPI, Docker Hub, NVIDIA, Weights & Biases, and JSON Web Tokens.
const std::string kTokens =
    R"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|cbt|dt)-[\w.-]{20,}|)"
    R"((?:AKIA|ASIA)[A-Z0-9]{16}|hf_[A-Za-z0-9]{30,}|)"
    R"(\bsk-(?:(?:ant|proj|svcacct)-[\w-]{20,}|[A-Za-z0-9]{32,})|[sr]k_(?:live|test)_[A-Za-z0-9]{24,}|)"
    R"(AIza[\w-]{35}|ya29\.[\w.-]{20,}|xox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}|)"
    R"(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{20,}|dckr_pat_[\w-]{20,}|nvapi-[\w-]{20,}|wandb_v1_\w{20,}|)"
    R"(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*|)"
    // pytest cuts the middle out of a long value, and a message may be cut at its end.
    R"(\b(?:gh[pousr]_|github_pat_|glpat-|AKIA|hf_[a-z]*[A-Z])\w+(?:\.\.\.[\w-]*|…))";

/// Each has the secret as its one group, or as the one that takes part.
const std::vector<std::string> kForms = {
    "(" + kTokens + ")", R"(://[^\s/:@'"]*:([^\s/'"]+|\d*[^\s/'"\d][^\s'"@]*)@|://(\w{20,})@)",
    R"(\b[Bb]earer +([\w.~+/=-]*\d[\w.~+/=-]{10,})|add-mask::(\S+)|\bcurl .*(?:-u|--user) ['"]?[^\s:]+:([^\s'"]+))",
    // Line ends may be escaped, and the text may start or end in the middle of the key.
    R"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[^-]|-[^-])+)|)"
    R"(((?:[A-Za-z0-9+/=]{4,}(?:\s|\\[rn]|['"])*)+)-----END [A-Z ]*PRIVATE KEY)"};

void find_forms(std::string_view text, std::vector<FoundSecret>& found) {
  static const std::vector<Pattern> kPatterns(kForms.begin(), kForms.end());
  for (const Pattern& pattern : kPatterns) {
    for (const Match& match : pattern.find_all(text))
      found.push_back({trim(std::max({match[1], match[2], match[3]}))});
  }
}

/// An authorization header has its scheme in front.
std::string_view without_scheme(std::string_view value) {
  static const Pattern kScheme("^(?i:bearer|basic|token|digest|negotiate|ntlm|bot|api-?key) +");
  return value.substr(kScheme.find(value)[0].size());
}

/// The value that `rest` starts with, where it follows this name.
FoundSecret value_after(std::string_view name, std::string_view rest, bool follows_colon,
                        bool is_quoted) {
  static const Pattern kQuoted(
      R"re(^(?:Some\(|\[?b?)\\?(?:'([^'\n]*?)(?:\\?'|\n|$)|"([^"\n]*?)(?:\\?"|\n|$)))re");
  if (const Match quoted = kQuoted.find(rest))
    return {without_scheme(std::max(quoted[1], quoted[2]))};
  // A shell's value runs to the next space, and one in a table to its comma.
  const bool is_variable = std::ranges::none_of(name, is_lower) && !is_quoted;
  const std::string_view ends = is_variable ? " \n'\"" : " \n'\",;&)}]";
  const bool had_scheme = without_scheme(rest).size() < rest.size();
  rest = without_scheme(rest);
  const std::string_view value = rest.substr(0, rest.find_first_of(ends));
  rest.remove_prefix(value.size());
  const bool is_expression = starts_with_any(value, {"$", "=", ":"}) ||
                             (!is_variable && value.find_first_of("([{") != kNotFound);
  const bool is_sentence = follows_colon && !had_scheme && std::ranges::all_of(value, is_letter) &&
                           rest.starts_with(' ');
  return {is_expression || is_sentence ? std::string_view{} : value, true};
}

void find_named(std::string_view text, std::vector<FoundSecret>& found) {
  static const Pattern kName(
      R"(([A-Za-z][\w-]*)\\?["']?\]? *(=>|[:=]) *|--([A-Za-z][\w-]*) +|(?:\(b?["']|["']--)([\w-]+)["'], )");
  for (const Match& match : kName.find_all(text)) {
    const std::string_view name = std::max({match[1], match[3], match[4]});
    const Secrecy secrecy = secrecy_of(name);
    if (secrecy == Secrecy::none) continue;
    const std::string_view rest = text.substr(offset_in(text, match[0]) + match[0].size());
    const FoundSecret value =
        value_after(name, rest, match[2] == ":", contains_any(match[0], {"'", "\""}));
    const bool is_next_flag = !match[3].empty() && value.value.starts_with('-');
    if (is_secret(secrecy, value.value) && !is_next_flag && !(value.is_bare && !match[4].empty()))
      found.push_back(value);
    // `password: 'this' != 'that'`
    static const Pattern kOther(R"(^b?'[^'\n]*' [=!]= b?'([^'\n]+)')");
    if (const Match other = kOther.find(rest); is_secret(secrecy, other[1]))
      found.push_back({other[1]});
  }
  // pytest explains a value after showing it: `where 'abc' = os.getenv('API_KEY')`.
  static const Pattern kExplained(R"((?m)(?:where|and) +b?'([^'\n]+)' = .*?(\w+)['"]?[\])]*$)");
  for (const Match& match : kExplained.find_all(text)) {
    if (is_secret(secrecy_of(match[2]), match[1])) found.push_back({match[1]});
  }
}

}  // namespace

std::vector<FoundSecret> find_in(std::string_view text) {
  // Nearly all text has none, and one pass shows that.
  static const Pattern kHint(
      kTokens +
      R"(|@|PRIVATE KEY|add-mask|curl |Pwd|_(?:PASS|PWD|PAT|DSN|WEBHOOK)|)"
      "(?i:secret|passw|passphrase|token|key|auth|credential|cookie|sig(?:n|=)|jwt|bearer)");
  std::vector<FoundSecret> found;
  if (!kHint.occurs_in(text)) return found;
  find_forms(text, found);
  find_named(text, found);
  std::erase_if(found, [](const FoundSecret& it) { return it.value.empty() || it.value == "***"; });
  return found;
}

}  // namespace nearmiss::secrets
