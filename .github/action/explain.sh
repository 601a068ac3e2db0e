#!/usr/bin/env bash
# Runs the experiments on the logs' failures. If they cannot be run, the logs are reported as they are.
set -euo pipefail

# shellcheck source=.github/action/inputs.sh
source "${BASH_SOURCE[0]%/*}/inputs.sh"

[[ ! ${GITHUB_EVENT_NAME-} =~ ^(workflow_run|pull_request_target)$ ]] ||
  refuse "the input 'explain' runs the change's code, which is unsafe under $GITHUB_EVENT_NAME; give it in the job that runs the tests"
((${#sources[@]} > 0)) || refuse "the input 'explain' needs 'logs' or 'record'"

report=$(mktemp -d "$RUNNER_TEMP/nearmiss.XXXXXX")/explained.json
output=$GITHUB_OUTPUT
# What the tests write to the runner's files would stand there once for each experiment.
GITHUB_OUTPUT=/dev/null GITHUB_ENV=/dev/null GITHUB_PATH=/dev/null GITHUB_STEP_SUMMARY=/dev/null \
  "$PROGRAM" explain --format=json --output="$report" --budget="$INPUT_EXPLAIN_BUDGET" \
  ${INPUT_EXPLAIN_BASE:+"--base=$INPUT_EXPLAIN_BASE"} ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} \
  ${INPUT_PLATFORM:+"--platform=$INPUT_PLATFORM"} ${INPUT_DTYPE:+"--dtype=$INPUT_DTYPE"} \
  "${sources[@]}" -- "$INPUT_EXPLAIN" </dev/null || true
if [[ -f $report ]]; then
  echo "report=$report" >>"$output"
else
  echo "::warning title=nearmiss::the experiments could not be run, so no line is blamed; the log of this step says why"
fi
