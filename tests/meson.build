wanted = get_option('tests')
gtest = dependency('gtest_main', required: wanted, include_type: 'system')
gmock = dependency('gmock', required: wanted, include_type: 'system')
rapidcheck = compiler.find_library('rapidcheck', required: wanted)
# Debian's Python packages belong to its own interpreter, which need not be the first on the PATH.
python = find_program('/usr/bin/python3', 'python3', required: wanted)

if not (gtest.found() and gmock.found() and rapidcheck.found() and python.found())
  subdir_done()
endif

if get_option('fuzzers')
  subdir('fuzz')
endif

unit_tests = executable(
  'unit_tests',
  'advice/advice_test.cpp',
  'advice/sufficient_test.cpp',
  'analysed.cpp',
  'assertions/fixtures_test.cpp',
  'assertions/forms_test.cpp',
  'assertions/misreading_test.cpp',
  'assertions/statement_test.cpp',
  'change/paths_test.cpp',
  'config/config_test.cpp',
  'evidence/gaps_test.cpp',
  'evidence/hash_set_test.cpp',
  'evidence/retries_test.cpp',
  'evidence/store_test.cpp',
  'explain/search_test.cpp',
  'explain/selection_test.cpp',
  'facts/labels_test.cpp',
  'fix/figures_test.cpp',
  'fix/merge_test.cpp',
  'github/addresses_test.cpp',
  'github/refusal_test.cpp',
  'input/allowance_test.cpp',
  'input/lines_test.cpp',
  'input/saved_logs_test.cpp',
  'made_logs.cpp',
  'numeric/numeric_test.cpp',
  'runners/junit_test.cpp',
  'runners/outside_tests_test.cpp',
  'runners/pytest_test.cpp',
  'runners/runners_test.cpp',
  'runners/statuses_test.cpp',
  'secrets/masker_test.cpp',
  'source/repository_path_test.cpp',
  'source/tokens_test.cpp',
  'support/command_test.cpp',
  'support/threads_test.cpp',
  'verdict/properties_test.cpp',
  'verdict/verdict_test.cpp',
  dependencies: [core, gtest, gmock, rapidcheck],
  override_options: ['optimization=0'],
  build_by_default: false,
)

environment = {
  'NEARMISS': nearmiss.full_path(),
  'NEARMISS_TESTDATA': meson.project_source_root() / 'testdata',
  'PYTHONDONTWRITEBYTECODE': '1',
  'RC_PARAMS': 'seed=1 max_success=300',
}

test('unit', unit_tests, args: '--gtest_brief=1', env: environment, timeout: 300)
test(
  'command',
  python,
  args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'cmd'],
  depends: nearmiss,
  env: environment,
  timeout: 1200,
)
