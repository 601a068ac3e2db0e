#include "change/repository.hpp"

#include <fmt/format.h>

#include "change/file_kinds.hpp"
#include "support/text.hpp"
#include "support/variables.hpp"

namespace nearmiss::change {
namespace {

constexpr std::string_view kHowToDeepen =
    "; this clone is shallow, so run `git fetch --unshallow`, or give actions/checkout "
    "`fetch-depth: 0`";

std::string commit_named(const Git& git, const std::string& name) {
  return git.answer({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
}

std::string default_branch(const Git& git) {
  if (const std::string target = variable("GITHUB_BASE_REF"); !target.empty())
    return "origin/" + target;
  // In a fork, origin's own branch may be far behind.
  for (const char* name : {"upstream/HEAD", "upstream/main", "upstream/master", "origin/HEAD",
                           "origin/main", "origin/master", "main", "master"}) {
    if (!commit_named(git, name).empty()) return name;
  }
  return {};
}

/// `git diff` brings the index up to date, so it gets a copy. Its time tells git what to trust.
fs::path copy_of_index(const Git& git) {
  const fs::path own = git.folder() / git.answer({"rev-parse", "--git-path", "index"});
  fs::path copy = git.notes() / "index";
  fs::remove(copy);
  if (fs::is_regular_file(own)) {
    fs::copy_file(own, copy);
    fs::last_write_time(copy, fs::last_write_time(own));
  }
  return copy;
}

/// As a checkout would write them, with the user's line endings and filters.
MaybeError read_contents(const Git& git, const std::string& commit,
                         const std::vector<FileVersion*>& files) {
  if (files.empty()) return std::nullopt;
  const fs::path folder = git.notes() / "commit";
  Git::Options options{.index = git.notes() / "index"};
  for (const FileVersion* file : files) options.input.append(file->path) += '\0';
  fs::remove(options.index);
  Result<std::string> done = git.output({"read-tree", commit}, options);
  if (done)
    done = git.output({"checkout-index", "-z", "--stdin", "--prefix=" + folder.string() + "/"},
                      options);
  if (!done)
    return Error{fmt::format("the files of commit {:.7} are not in this clone: {}", commit,
                             done.error().message)};
  for (FileVersion* file : files) *file = read_version(folder, file->path);
  fs::remove_all(folder);
  return std::nullopt;
}

}  // namespace

Result<Repository> Repository::open(const fs::path& notes) {
  const Git here(fs::current_path(), notes);
  const Result<std::string> root = here.output({"rev-parse", "--show-toplevel"}, {});
  if (!root) return Error{"explain needs a git checkout: " + root.error().message};
  Repository repository(here.in(fs::canonical(before(*root, "\n"))), "");
  if (const MaybeError error = repository.list_files()) return *error;
  return repository;
}

MaybeError Repository::list_files() {
  const auto staged = git_.list({"ls-files", "-z", "--stage"});
  const auto others = git_.list({"ls-files", "-z", "--others", "--exclude-standard"});
  if (!staged || !others) return staged ? others.error() : staged.error();
  for (const std::string& entry : *staged) {
    const std::string path(after(entry, "\t"));
    if (!tracked_.insert(path).second) continue;
    if (!entry.starts_with("160000") || !fs::exists(root() / path / ".git")) continue;
    Repository submodule(git_.in(root() / path), path);
    if (MaybeError error = submodule.list_files()) return error;
    for (const std::string& file : submodule.tracked_) tracked_.insert(fs::path(path) / file);
    submodules_.push_back(std::move(submodule));
  }
  for (const std::string& path : *others) {
    // A repository that is no submodule is listed as a folder.
    if (!path.ends_with('/') && !is_generated(root(), path)) untracked_.push_back(path);
  }
  return std::nullopt;
}

std::string_view Repository::hint_if_shallow() const {
  return git_.answer({"rev-parse", "--is-shallow-repository"}) == "true" ? kHowToDeepen : "";
}

Result<std::string> Repository::find_base(const std::string& named) const {
  const std::string head = commit_named(git_, "HEAD");
  if (head.empty()) return Error{"this repository has no commit yet, so there is no base"};
  const std::string_view hint = hint_if_shallow();
  const std::string name = named.empty() ? default_branch(git_) : named;
  if (name.empty() && !hint.empty())
    return Error{fmt::format("no default branch was found for the base{}; or give --base", hint)};
  if (name.empty()) return head;
  const std::string commit = commit_named(git_, name);
  if (commit.empty())
    return Error{fmt::format("the base '{}' is no commit of this repository{}", name, hint)};
  const std::string fork = git_.answer({"merge-base", commit, head});
  if (!fork.empty()) return fork;
  if (!named.empty()) return commit;
  return Error{fmt::format("HEAD has no commit in common with {}{}; or give --base", name, hint)};
}

std::vector<std::string> Repository::commits_since(const std::string& base) const {
  const Result<std::string> text = git_.output(
      {"rev-list", "--reverse", "--parents", "--topo-order", "--ancestry-path", base + "..HEAD"},
      {});
  if (!text || text->empty()) return {};
  std::map<std::string_view, std::vector<std::string_view>> parents;
  std::string_view commit;
  for (const std::string_view line : split(trim(*text), "\n")) {
    commit = before(line, " ");
    parents[commit] = split(after(line, " "), " ");
  }
  // A pull request's merge has the base as its first parent, and its own commits behind the second.
  std::vector<std::string> chain;
  while (!commit.empty()) {
    chain.emplace(chain.begin(), commit);
    const std::vector<std::string_view>& own = parents.at(commit);
    const auto next =
        std::ranges::find_if(own, [&](std::string_view it) { return parents.contains(it); });
    commit = next == own.end() ? "" : *next;
  }
  return chain;
}

MaybeError Repository::add_tracked(const std::string& commit, Snapshot& snapshot) const {
  const auto items = git_.list({"diff", "--name-status", "-z", "--find-renames", "--no-relative",
                                "--no-ext-diff", "--ignore-submodules=all", commit, "--"},
                               copy_of_index(git_));
  if (!items)
    return Error{fmt::format("commit {:.7} cannot be read: {}", commit, items.error().message)};
  std::vector<FileVersion*> to_read;
  for (auto item = items->begin(); item != items->end(); ++item) {
    const char status = item->front();
    const std::string& then = *++item;
    FileVersion& file = snapshot[status == 'R' ? *++item : then] = {then};
    if (status != 'A') to_read.push_back(&file);
  }
  if (MaybeError error = read_contents(git_, commit, to_read)) return error;
  // pytest's names for tests have their files in them, and must be the same in each state.
  for (auto& [name, file] : snapshot) {
    if (name.ends_with(".py") && is_a_test_file(file_name(name)) &&
        is_a_test_file(file_name(file.path)))
      file.path = name;
  }
  return std::nullopt;
}

MaybeError Repository::add_submodules(const std::string& commit, Snapshot& snapshot) const {
  for (const Repository& submodule : submodules_) {
    const fs::path path = submodule.path_;
    const std::string entry = git_.answer({"ls-tree", commit, "--", path});
    // A new one stays in place: it has no effect until other lines use it.
    if (!entry.starts_with("160000")) continue;
    const std::string pinned(after_last(before(entry, "\t"), " "));
    if (commit_named(submodule.git_, pinned).empty())
      return Error{fmt::format("the submodule {} lacks commit {:.7}; run `git fetch` in it",
                               submodule.path_, pinned)};
    Result<Snapshot> inner = submodule.snapshot_of(pinned);
    if (!inner) return inner.error();
    for (auto& [name, file] : *inner) {
      file.path = path / file.path;
      snapshot[path / name] = std::move(file);
    }
  }
  return std::nullopt;
}

Result<Snapshot> Repository::snapshot_of(const std::string& commit) const {
  Snapshot snapshot;
  for (const std::string& path : untracked_) snapshot[path] = {path};
  if (const MaybeError error = add_tracked(commit, snapshot)) return *error;
  if (const MaybeError error = add_submodules(commit, snapshot)) return *error;
  return snapshot;
}

void Repository::lend_history_to(const fs::path& copy) const {
  // Most builds do not ask, so a failure is left for those that do.
  (void)git_.output({"clone", "--quiet", "--shared", "--no-checkout", "--template=", ".", copy},
                    {});
  if (fs::exists(copy / ".git")) (void)git_.in(copy).output({"read-tree", "HEAD"}, {});
  for (const Repository& submodule : submodules_) submodule.lend_history_to(copy / submodule.path_);
}

}  // namespace nearmiss::change
