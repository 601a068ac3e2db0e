#!/usr/bin/env bash
# Sets the step's output `program` to the cached build if that runs, and else to a fresh one.
set -euo pipefail

program=$FOLDER/nearmiss
runs() { "$program" --version >/dev/null 2>&1; }

# A fresh runner lacks the libraries that the cached build was linked with.
if [[ -f $program ]] && ! runs; then bash "$GITHUB_ACTION_PATH/dev" packages; fi

if ! runs; then
  echo "nearmiss: building from source, which takes a few minutes" >&2
  # The job's compiler and flags are for its own project, and this build is shared with other jobs.
  unset CC CXX CPPFLAGS CXXFLAGS LDFLAGS PKG_CONFIG_PATH
  bash "$GITHUB_ACTION_PATH/dev" run --version
  mkdir -p "$FOLDER"
  cp "$GITHUB_ACTION_PATH/build/cmd/nearmiss" "$program"
  echo "is_new=true" >>"$GITHUB_OUTPUT"
fi
echo "program=$program" >>"$GITHUB_OUTPUT"
