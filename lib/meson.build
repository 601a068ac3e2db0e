# Each folder's sources, without `.cpp`.
sources = {
  'advice': ['advise', 'plan', 'replay', 'suggest', 'too_loose'],
  'assertions': [
    'bounds', 'custom', 'decimal_comma', 'dissect_go', 'dissect_java', 'dissect_native',
    'dissect_python', 'equality', 'families/approx', 'families/bare_assert', 'families/boost',
    'families/burn', 'families/catch2', 'families/cppunit', 'families/cubecl',
    'families/float_crates', 'families/ggml', 'families/gmock', 'families/gtest_compare',
    'families/gtest_near', 'families/in_house', 'families/jax', 'families/julia', 'families/junit',
    'families/numpy', 'families/paddle', 'families/pandas', 'families/pytest_approx',
    'families/rust_assert', 'families/silent', 'families/tensorflow', 'families/testify',
    'families/testthat', 'families/torch', 'families/torch_legacy', 'families/unittest',
    'families/xla', 'family', 'figures', 'message', 'spelling', 'stated_values', 'statement',
    'values', 'waldo',
  ],
  'audit': ['audit', 'needs', 'statement'],
  'change': [
    'file_kinds', 'files', 'git', 'hunks', 'moved_path', 'repository', 'scratch_copy',
    'scratch_folder',
  ],
  'config': ['config'],
  'evidence': [
    'arguments', 'attempt_setup', 'collector', 'commands', 'dead_shards', 'expected', 'fold', 'jobs',
    'join', 'joined_test', 'log_run', 'masking', 'mention', 'merge', 'migration', 'noise',
    'recorded_run', 'recorded_tests', 'retries', 'saved_report', 'store', 'tally', 'totals',
    'wrappers',
  ],
  'explain': [
    'commit_search', 'culprits', 'hunk_search', 'narrowing', 'outcome', 'outcome_cache', 'proof',
    'rust_probe', 'selection',
  ],
  'facts': [
    'baseline', 'counterparts', 'distinct_runs', 'dtype', 'facts', 'function', 'junit_twin',
    'location', 'loosened', 'machine', 'margin_pair', 'margins', 'measure', 'movement',
    'named_dtype', 'op', 'other_runs', 'platform', 'possible_counterparts', 'precision',
    'recorded_facts', 'repeats', 'run_conditions', 'same_code', 'same_data', 'scaled_error', 'times_over', 'twins',
  ],
  'fix': [
    'choose/branches', 'choose/chooser', 'choose/condition', 'choose/edit_records',
    'choose/other_uses', 'choose/set_apart', 'choose/siblings', 'choose/small_values', 'choose/use',
    'declined', 'edit', 'find/cases', 'find/check_names', 'find/knobs', 'find/logged_case',
    'find/logged_values', 'find/members', 'find/selector', 'find/site', 'find/source_tolerance',
    'find/test_body', 'find/trace', 'find/traced_request', 'messages', 'planner', 'rerun/awaited',
    'rerun/before_edits', 'rerun/breakage', 'rerun/first_verdicts', 'rerun/history', 'write/diff',
    'write/figures', 'write/formatter', 'write/imports', 'write/layout', 'write/line_breaks',
    'write/line_limit', 'write/local_names', 'write/manifest', 'write/merge', 'write/operands',
    'write/replacement', 'write/rewrite', 'write/saving', 'write/source_change',
  ],
  'github': [
    'api_error', 'artifacts', 'base_runs', 'client', 'comment', 'environment', 'http', 'payloads',
    'pull_request', 'run_address', 'run_logs', 'step_files',
  ],
  'input': [
    'annotation', 'archive', 'archive_limits', 'byte_source', 'cut_number', 'documents', 'escapes',
    'fingerprint', 'go_event', 'json_lines', 'json_pieces', 'learned_prefix', 'line_numbers',
    'line_reader', 'line_splitter', 'lost_colour', 'marks', 'peeler', 'prefixes', 'unwrapper',
    'utf16',
  ],
  'numeric': ['dtype', 'dtype_names', 'pass_rule', 'printed'],
  'pipeline': [
    'analyse', 'audit', 'edits/command_run', 'edits/from_advice', 'edits/from_audit',
    'edits/other_jobs', 'experiments/copy_runner', 'experiments/investigation',
    'experiments/test_runs', 'explain', 'fail_on', 'read/baseline_jobs', 'read/branch_baseline',
    'read/document', 'read/github_run', 'read/inputs', 'record', 'rerun', 'triage',
  ],
  'record': ['recorders', 'steering'],
  'report': [
    'annotations', 'audit_json', 'audit_text', 'audit_wording', 'culprits', 'fitting', 'gfm',
    'headline', 'html', 'html/addresses', 'html/audit_page', 'html/filters', 'html/markup',
    'html/platforms', 'html/plot', 'html/rows', 'html/tests', 'json', 'json_parts', 'loosened',
    'margins', 'markdown', 'markdown_rows', 'next_step', 'pages', 'reasons', 'row_wording',
    'safe_text', 'terminal', 'text', 'text_rows', 'wording',
  ],
  'runners': [
    'bazel', 'boost', 'catch2', 'cppunit', 'ctest', 'cues', 'dialect', 'diff_hunks', 'doctest',
    'ggml', 'go', 'go_packages', 'gradle', 'gtest', 'halts', 'headless', 'java', 'job_reader',
    'julia', 'junit', 'junit_names', 'libtest', 'maven', 'meson', 'nextest', 'origin_reader',
    'platform_clues', 'pytest', 'pytest_ids', 'pytest_line_style', 'recent_lines', 'secret_lines',
    'test_ids', 'testthat', 'transcript', 'unittest',
  ],
  'secrets': ['forms', 'masker', 'names'],
  'source': [
    'checkout', 'comparisons', 'conditions', 'expression', 'file', 'fixtures', 'names', 'outline',
    'outline_braces', 'outline_python', 'picks', 'python_imports', 'records', 'repository_path',
    'row_finder', 'rows', 'span', 'tokens', 'tolerance_names', 'trail', 'type_names', 'uses',
    'values',
  ],
  'summary': [
    'causes', 'clusters', 'counts', 'culprits', 'findings', 'gaps', 'matrix', 'patterns',
    'platform_table', 'repeats', 'rows', 'summary',
  ],
  'support': [
    'brackets', 'command', 'conveyor', 'echoed_call', 'helper_process', 'interruptions',
    'json_writer', 'output_file', 'parallel', 'pattern', 'process_tree', 'tee', 'text', 'text_edit',
    'unicode', 'words',
  ],
  'verdict': [
    'by_experiment', 'by_record', 'doubts', 'judge', 'limits', 'next_step', 'remarks', 'signs',
    'together', 'verdict',
  ],
}

fs = import('fs')
assets = configure_file(
  input: 'report/html/assets.cpp.in',
  output: 'html_assets.cpp',
  configuration: {'STYLE': fs.read('report/html/report.css'), 'SCRIPT': fs.read('report/html/report.js')},
)

# It is loaded into other people's programs, and so needs neither a C++ library nor a sanitizer.
direction = shared_module(
  'direction',
  'record/direction.cpp',
  cpp_args: '-fno-sanitize=all',
  link_args: ['-fno-sanitize=all', '-s'],
  override_options: ['b_sanitize=none'],
)
embedded = custom_target(
  'embedded',
  input: [
    'record/embed.sh',
    'record/pytest_nearmiss.py',
    'record/nearmiss_record.hpp',
    direction,
    'record/pytest_nearmiss_only.py',
    'record/sitecustomize.py',
  ],
  output: 'embedded.cpp',
  command: [
    'sh', '@INPUT0@',
    'kPytestPlugin', '@INPUT1@',
    'kHeader', '@INPUT2@',
    'kDirectionLibrary', '@INPUT3@',
    'kOnlyPlugin', '@INPUT4@',
    'kSiteCustomize', '@INPUT5@',
  ],
  capture: true,
)

# These are only headers.
compiler.has_header('fast_float/fast_float.h', required: true)
compiler.has_header('rapidjson/writer.h', required: true)

# The least versions are the oldest that it has been built with. RE2 and utf8proc misstate theirs.
libraries = [
  dependency('iconv'),
  dependency('libcurl', version: '>= 7.88', include_type: 'system'),
  dependency('libutf8proc', include_type: 'system', static: portable),
  dependency('nlohmann_json', version: '>= 3.11', include_type: 'system'),
  dependency('pugixml', version: '>= 1.13', include_type: 'system', static: portable),
  dependency('re2', include_type: 'system', static: portable),
  dependency('threads'),
]
if portable
  # pkg-config would add libxml2 and more for formats that are never enabled. These are what zip,
  # tar and the four compressions need.
  foreach name : ['archive', 'nettle', 'lzma', 'zstd', 'bz2', 'z']
    libraries += compiler.find_library(name, static: true)
  endforeach
else
  libraries += [
    dependency('fmt', version: '>= 9.1', include_type: 'system'),
    dependency('libarchive', version: '>= 3.6', include_type: 'system'),
    dependency('tomlplusplus', version: '>= 3.3', include_type: 'system'),
  ]
endif

# In a file as large as a folder, GCC stops inlining even `starts_with`, and reading takes twice as long.
keep_inlining = []
# These passes take an eighth of the compiler's time, and gain nothing on text and small records.
fewer_passes = []
if compiler.get_id() == 'gcc'
  keep_inlining = ['--param=inline-unit-growth=1000', '--param=large-unit-insns=1000000']
  fewer_passes = [
    '-fno-gcse', '-fno-ipa-icf', '-fno-ipa-modref', '-fno-partial-inlining', '-fno-schedule-insns2',
    '-fno-tree-vectorize',
  ]
endif

# The folders, by how much their speed matters. A unit is compiled as one file, and small folders share
# one. These libraries are internal: neither they nor their headers are installed.
groups = {
  'each-line': {
    'units': [['assertions'], ['runners'], ['input', 'secrets', 'support']],
    'arguments': keep_inlining,
  },
  'each-failure': {
    'units': [['evidence'], ['facts', 'numeric'], ['verdict', 'advice', 'summary'], ['report']],
    'arguments': fewer_passes,
  },
  'once': {
    'units': [['fix', 'source'], ['pipeline', 'audit', 'record']],
    'options': quick_to_compile,
  },
  'mostly-waiting': {
    'units': [['explain', 'change', 'config', 'github']],
    'options': quickest_to_compile,
  },
}

parts = [static_library('embedded-files', assets, embedded, override_options: ['unity=off'])]
foreach name, group : groups
  # Meson's own unity build cuts by a count of files, so one new file could make private names clash.
  units = []
  foreach folders : group['units']
    includes = ''
    foreach folder : folders
      foreach file : sources[folder]
        includes += '#include "@0@/@1@.cpp"\n'.format(folder, file)
      endforeach
    endforeach
    units += configure_file(
      input: 'unit.cpp.in',
      output: '-'.join(folders) + '.cpp',
      configuration: {'INCLUDES': includes},
    )
  endforeach
  parts += static_library(
    name,
    units,
    dependencies: libraries,
    cpp_args: group.get('arguments', []),
    override_options: ['unity=off'] + group.get('options', []),
  )
endforeach

core = declare_dependency(link_with: parts, include_directories: '.', dependencies: libraries)
