#include "fix/edit.hpp"

namespace nearmiss::fix {

StatementId id_of(const Span& in_statement) {
  return {in_statement.file->path, in_statement.file->outline.number_of(in_statement)};
}

std::vector<StatementId> statements_of(const Sites& sites) {
  std::vector<StatementId> ids;
  for (const Site& site : sites.nearest())
    ids.push_back(id_of(site.in_test ? site.in_test : site.anchor()));
  return ids;
}

}  // namespace nearmiss::fix
