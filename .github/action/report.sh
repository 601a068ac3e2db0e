#!/usr/bin/env bash
# Reads the logs once, into a JSON report, and makes the other reports from that.
set -euo pipefail

refuse() {
  echo "::error title=nearmiss::$1"
  exit 2
}

# Runs nearmiss and keeps the gravest exit status, so that every report is still made.
status=0
nearmiss() {
  local own=0
  command "$PROGRAM" "$@" </dev/null || own=$?
  ((own <= status)) || status=$own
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

if [[ -z $INPUT_ANNOTATIONS ]]; then
  [[ -n $TRIGGERING_RUN ]] && INPUT_ANNOTATIONS=false || INPUT_ANNOTATIONS=true
fi
[[ $INPUT_COMMENT =~ ^(true|false)$ ]] || refuse "the input 'comment' must be true or false"
[[ $INPUT_ANNOTATIONS =~ ^(true|false)$ ]] || refuse "the input 'annotations' must be true or false"

sources=()
add_logs
if ((${#sources[@]} == 0)); then INPUT_RUN=${INPUT_RUN:-${TRIGGERING_RUN:-$GITHUB_RUN_ID}}; fi
case $INPUT_RUN in
'') ;;
http://* | https://*) sources+=("$INPUT_RUN") ;;
*) sources+=("--run=$INPUT_RUN") ;;
esac

report=$(mktemp -d "$RUNNER_TEMP/nearmiss.XXXXXX")/report.json
policy=(${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"})
fail_on=${INPUT_FAIL_ON//[[:space:]]/}

# The odd expansion of `policy` lets the bash of macOS accept an empty array.
nearmiss analyze --format=json --output="$report" --step-summary --step-outputs \
  ${policy[@]+"${policy[@]}"} ${INPUT_ROOT:+"--root=$INPUT_ROOT"} \
  ${INPUT_PLATFORM:+"--platform=$INPUT_PLATFORM"} ${fail_on:+"--fail-on=$fail_on"} "${sources[@]}"
[[ -f $report ]] || exit "$status"
echo "report=$report" >>"$GITHUB_OUTPUT"

html=${report%.json}.html
nearmiss analyze --format=html --output="$html" ${policy[@]+"${policy[@]}"} \
  ${INPUT_ROOT:+"--root=$INPUT_ROOT"} "$report"
[[ ! -f $html ]] || echo "html=$html" >>"$GITHUB_OUTPUT"

if [[ $INPUT_ANNOTATIONS == true ]]; then
  nearmiss analyze --format=github ${policy[@]+"${policy[@]}"} \
    ${INPUT_ROOT:+"--root=$INPUT_ROOT"} "$report"
fi

if [[ $INPUT_COMMENT == true ]]; then
  # A comment that cannot be posted goes to the step summary, which has the report already.
  GITHUB_STEP_SUMMARY=/dev/null nearmiss comment ${policy[@]+"${policy[@]}"} \
    ${INPUT_ROOT:+"--root=$INPUT_ROOT"} ${INPUT_PR:+"--pr=$INPUT_PR"} \
    ${INPUT_COMMENT_KEY:+"--key=$INPUT_COMMENT_KEY"} \
    ${INPUT_COMMENT_AUTHOR:+"--author=$INPUT_COMMENT_AUTHOR"} "$report"
fi
exit "$status"
