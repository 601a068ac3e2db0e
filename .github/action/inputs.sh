# shellcheck shell=bash
# Sets `sources` to the files that the inputs `logs` and `record` name.

refuse() {
  echo "::error title=nearmiss::$1"
  exit 2
}

add_logs() {
  local line path IFS=$'\n'
  shopt -s globstar 2>/dev/null || true # The bash of macOS lacks it.
  while IFS=$' \t\r' read -r line; do
    local paths=("$line")
    # shellcheck disable=SC2206  # The line is a glob. One that matches nothing is reported by name.
    [[ -e $line ]] || paths=($line)
    for path in ${paths[@]+"${paths[@]}"}; do
      [[ $path != -* ]] || path=./$path
      sources+=("$path")
    done
  done <<<"$INPUT_LOGS"
}

sources=()
add_logs
[[ $INPUT_RECORD != -* ]] || INPUT_RECORD=./$INPUT_RECORD
[[ -z $INPUT_RECORD ]] || sources+=("$INPUT_RECORD")
