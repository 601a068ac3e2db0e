#!/usr/bin/env bash
# Reads the logs and the baseline once, into a JSON report, and makes the other reports from that.
set -euo pipefail

# shellcheck source=.github/action/inputs.sh
source "${BASH_SOURCE[0]%/*}/inputs.sh"

# Runs nearmiss and keeps the gravest exit status, so that every report is still made.
status=0
nearmiss() {
  local own=0
  command "$PROGRAM" "$@" ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} \
    ${INPUT_ROOT:+"--root=$INPUT_ROOT"} </dev/null || own=$?
  ((own <= status)) || status=$own
}

if [[ -z $INPUT_ANNOTATIONS ]]; then
  [[ -n $TRIGGERING_RUN ]] && INPUT_ANNOTATIONS=false || INPUT_ANNOTATIONS=true
fi
[[ $INPUT_COMMENT =~ ^(true|false)$ ]] || refuse "the input 'comment' must be true or false"
[[ $INPUT_ANNOTATIONS =~ ^(true|false)$ ]] || refuse "the input 'annotations' must be true or false"
case $INPUT_ONLY_PLATFORM_CHANGED in
true) same_code=--only-platform-changed ;;
false | '') same_code= ;;
*) refuse "the input 'only-platform-changed' must be true or false" ;;
esac

# That report holds the logs and the record.
[[ -z $EXPLAINED ]] || sources=("$EXPLAINED")
artifact=
if [[ -n $INPUT_RECORD ]]; then
  artifact=nearmiss-${INPUT_RECORD##*/}
  artifact=${artifact//[^A-Za-z0-9._-]/_}
fi
if ((${#sources[@]} == 0)); then INPUT_RUN=${INPUT_RUN:-${TRIGGERING_RUN:-$GITHUB_RUN_ID}}; fi
case $INPUT_RUN in
'') ;;
http://* | https://*) sources+=("$INPUT_RUN") ;;
*) sources+=("--run=$INPUT_RUN") ;;
esac

report=$(mktemp -d "$RUNNER_TEMP/nearmiss.XXXXXX")/report.json
fail_on=${INPUT_FAIL_ON//[[:space:]]/}
case $INPUT_BASELINE_BRANCH in
'' | none | false | off) baseline= ;;
auto | true) baseline=--auto-baseline ;;
*) baseline=--baseline-branch=$INPUT_BASELINE_BRANCH ;;
esac
from_artifact=${baseline:+${artifact:+--baseline-artifact=$artifact}}
[[ -z $INPUT_BASELINE ]] || baseline=--baseline=$INPUT_BASELINE from_artifact=

nearmiss analyze --format=json --output="$report" --step-summary --step-outputs \
  ${baseline:+"$baseline"} ${from_artifact:+"$from_artifact"} \
  ${INPUT_PLATFORM:+"--platform=$INPUT_PLATFORM"} ${INPUT_DTYPE:+"--dtype=$INPUT_DTYPE"} \
  ${same_code:+"$same_code"} ${fail_on:+"--fail-on=$fail_on"} "${sources[@]}"
[[ -f $report ]] || exit "$status"
echo "report=$report" >>"$GITHUB_OUTPUT"

# Only these runs are ever a baseline. Anyone may read an artifact, so a masked copy is kept.
if [[ -f $INPUT_RECORD && ${GITHUB_EVENT_NAME-} =~ ^(push|schedule|workflow_dispatch|merge_group)$ ]]; then
  record=${report%/*}/record.json
  nearmiss analyze --format=json --output="$record" "$INPUT_RECORD"
  [[ ! -f $record ]] || printf '%s\n' "record=$record" "artifact=$artifact" >>"$GITHUB_OUTPUT"
fi

html=${report%.json}.html
nearmiss analyze --format=html --output="$html" "$report"
[[ ! -f $html ]] || echo "html=$html" >>"$GITHUB_OUTPUT"

[[ $INPUT_ANNOTATIONS == false ]] || nearmiss analyze --format=github "$report"

if [[ $INPUT_COMMENT == true ]]; then
  # A comment that cannot be posted goes to the step summary, which has the report already.
  GITHUB_STEP_SUMMARY=/dev/null nearmiss comment ${INPUT_PR:+"--pr=$INPUT_PR"} \
    ${INPUT_COMMENT_KEY:+"--key=$INPUT_COMMENT_KEY"} \
    ${INPUT_COMMENT_AUTHOR:+"--author=$INPUT_COMMENT_AUTHOR"} "$report"
fi
exit "$status"
