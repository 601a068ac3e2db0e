#!/usr/bin/env bash
# run.sh BUILD SECONDS [TARGET...]: runs each fuzzer, starting from the logs and suites in testdata/.
set -euo pipefail

build=$1 seconds=$2
shift 2
(($# > 0)) || set -- edits messages prefixes runners runs

for target; do
  corpus=$build/corpus/$target
  mkdir -p "$corpus"
  if [[ $target == edits ]]; then
    find testdata/suites testdata/example testdata/fix -type f -exec cp {} "$corpus" \;
  elif [[ $target == runs ]]; then
    for log in testdata/logs/pytest-tb-{no,line}.log testdata/logs/gtest-{crash,repeat}.log; do
      # shellcheck disable=SC2016  # The dollar sign is a prompt.
      { printf '$ t\n=== 9 passed in 1s ===\n\f$ t\n' && cat "$log" && printf '\f'; } >"$corpus/head"
      cat "$corpus/head" "$log" >"$corpus/${log##*/}-twice"
      cat "$corpus/head" testdata/logs/junit-pytest.xml >"$corpus/${log##*/}-junit"
      "$build/cmd/nearmiss" -f json "$log" | cat "$corpus/head" - >"$corpus/${log##*/}-saved"
    done
  else
    # Short pieces mutate faster than whole logs, and are pastes cut at both ends besides.
    for log in testdata/{logs,written}/*.log; do split -l 25 "$log" "$corpus/${log##*/}-"; done
  fi
done

printf '%s\n' "$@" | xargs -P "$(nproc)" -I '{}' env "$build/tests/fuzz/{}" "$build/corpus/{}" \
  -max_total_time="$seconds" -max_len=8192 -timeout=10 -verbosity=0 -print_funcs=0 \
  -print_final_stats=1 -artifact_prefix="$build/{}-"
