nearmiss = executable(
  'nearmiss',
  'analysis.cpp',
  'analyze.cpp',
  'command_line.cpp',
  'diagnostics.cpp',
  'fix.cpp',
  'main.cpp',
  cpp_args: '-DNEARMISS_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [
    core,
    dependency('CLI11', include_type: 'system'),
    dependency('spdlog', include_type: 'system'),
  ],
  install: true,
)
