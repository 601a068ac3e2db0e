name: nearmiss
description: Reads test logs, tells rounding failures from bugs, and gives the tolerance to write.
branding:
  icon: crosshair
  color: orange

inputs:
  logs:
    description: Logs, folders, archives, JUnit files or saved reports; one path or glob per line.
  record:
    description: >-
      The file that `nearmiss record` wrote. A branch keeps it as an artifact, which is then the
      baseline of its pull requests. Each job needs a file name of its own.
  run:
    description: >-
      The id or URL of a run whose finished jobs are read. Without `logs` or `record`, it is the
      run that triggered a `workflow_run` workflow, or else the current one.
  explain:
    description: >-
      The tests' shell command. If it is given and `logs` or `record` has failures, they are run
      with and without parts of the change to find the lines to blame. It runs the change's code, so
      it is refused under `workflow_run` and `pull_request_target`.
  explain-base:
    description: The commit at which the change starts. By default, where it leaves its base branch.
  explain-budget:
    description: The seconds after which the experiments stop, and what is known is reported.
    default: "1800"
  platform:
    description: A name for the platform, in place of the one inferred from the logs.
  dtype:
    description: What the job computes in, whatever its tests' names say. One of f64, f32, f16, bf16, f8.
  only-platform-changed:
    description: True if this code has passed on another machine or toolchain. A near miss is then rounding.
    default: "false"
  config:
    description: The project's policy file. By default .nearmiss.toml, if there is one.
  baseline:
    description: An earlier run, as a JSON report, a log or a URL. Failures are marked as new, known or gone, and a test that passed there is excused less readily.
  baseline-branch:
    description: >-
      The branch whose run of this workflow is the baseline, where `baseline` is not given. `auto`
      is the base branch of a pull request or a merge queue, and `none` turns it off.
    default: auto
  root:
    description: The checkout for which a patch is proposed. Empty for no patch.
    default: .
  fail-on:
    description: >-
      Fail the step if any of these is found, separated by commas: suspect, unclear, rounding,
      not_numeric, no_details, any, new, flaky, no-tests, drift, loosened. `any` and `new` also hold
      for a run that was not seen to end well.
  comment:
    description: Whether to keep a comment on the pull request; true or false.
    default: "true"
  comment-key:
    description: Tells this step's comment from those of other steps, jobs and workflows.
  comment-author:
    description: The login that `token` writes as. Needed only for the token of a GitHub App.
  pr:
    description: The number of the pull request. By default the one that the workflow is about.
  annotations:
    description: >-
      Whether to annotate the failing tests' lines; true or false. By default true, except under
      `workflow_run`, where they would land on the default branch.
  token:
    description: Reads logs (`actions` permission) and comments (`pull-requests` permission).
    default: ${{ github.token }}
  sha256:
    description: The checksum that the release archive must have, in place of the published one.

outputs:
  report:
    description: The path of the JSON report.
    value: ${{ steps.report.outputs.report }}
  html:
    description: The path of the HTML report, which is one file to upload as an artifact.
    value: ${{ steps.report.outputs.html }}
  passed:
    description: How many tests passed.
    value: ${{ steps.report.outputs.passed }}
  failed:
    description: How many tests failed; the five verdicts below add up to this.
    value: ${{ steps.report.outputs.failed }}
  flaky:
    description: How many tests passed only on retry.
    value: ${{ steps.report.outputs.flaky }}
  drifted:
    description: How many tests pass, though their results moved far beyond their noise.
    value: ${{ steps.report.outputs.drifted }}
  loosened:
    description: How many assertions allow more than they did in the baseline's record.
    value: ${{ steps.report.outputs.loosened }}
  suspect:
    description: How many failures look like a bug.
    value: ${{ steps.report.outputs.suspect }}
  unclear:
    description: How many failures the log cannot settle.
    value: ${{ steps.report.outputs.unclear }}
  rounding:
    description: How many failures look like rounding.
    value: ${{ steps.report.outputs.rounding }}
  not-numeric:
    description: How many failures are not numeric.
    value: ${{ steps.report.outputs.not-numeric }}
  no-details:
    description: How many failures show no message.
    value: ${{ steps.report.outputs.no-details }}

runs:
  using: composite
  steps:
    - id: install
      name: Find or download nearmiss
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ inputs.token }}
        INPUT_SHA256: ${{ inputs.sha256 }}
    - id: restore
      name: Restore an earlier build
      if: steps.install.outputs.key != ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.install.outputs.key }}
        path: ${{ steps.install.outputs.folder }}
    - id: build
      name: Build nearmiss
      if: steps.install.outputs.key != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh"
      env:
        FOLDER: ${{ steps.install.outputs.folder }}
    # Saved at once: `actions/cache` saves only when the job passes, and this one may well be red.
    - id: save
      name: Keep the build
      if: steps.build.outputs.is_to_be_kept != ''
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.install.outputs.key }}
        path: ${{ steps.install.outputs.folder }}
    # A step of its own, so that the tests do not get the token.
    - id: explain
      name: Find the lines to blame
      if: inputs.explain != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/explain.sh"
      env:
        PROGRAM: ${{ steps.install.outputs.program }}${{ steps.build.outputs.program }}
        INPUT_EXPLAIN: ${{ inputs.explain }}
        INPUT_EXPLAIN_BASE: ${{ inputs.explain-base }}
        INPUT_EXPLAIN_BUDGET: ${{ inputs.explain-budget }}
        INPUT_LOGS: ${{ inputs.logs }}
        INPUT_RECORD: ${{ inputs.record }}
        INPUT_PLATFORM: ${{ inputs.platform }}
        INPUT_DTYPE: ${{ inputs.dtype }}
        INPUT_CONFIG: ${{ inputs.config }}
    - id: report
      name: Report the failures
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/report.sh"
      env:
        PROGRAM: ${{ steps.install.outputs.program }}${{ steps.build.outputs.program }}
        GH_TOKEN: ${{ inputs.token }}
        EXPLAINED: ${{ steps.explain.outputs.report }}
        TRIGGERING_RUN: ${{ github.event.workflow_run.id }}
        INPUT_LOGS: ${{ inputs.logs }}
        INPUT_RECORD: ${{ inputs.record }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_PLATFORM: ${{ inputs.platform }}
        INPUT_DTYPE: ${{ inputs.dtype }}
        INPUT_ONLY_PLATFORM_CHANGED: ${{ inputs.only-platform-changed }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BASELINE_BRANCH: ${{ inputs.baseline-branch }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_KEY: ${{ inputs.comment-key }}
        INPUT_COMMENT_AUTHOR: ${{ inputs.comment-author }}
        INPUT_PR: ${{ inputs.pr }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
    - id: keep
      name: Keep the record
      if: always() && steps.report.outputs.record != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.report.outputs.artifact }}
        path: ${{ steps.report.outputs.record }}
        overwrite: true
