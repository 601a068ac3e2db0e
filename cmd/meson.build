nearmiss = executable(
  'nearmiss',
  'analysis.cpp',
  'analyze.cpp',
  'command_line.cpp',
  'comment.cpp',
  'diagnostics.cpp',
  'fix.cpp',
  'main.cpp',
  'man_page.cpp',
  cpp_args: '-DNEARMISS_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [
    core,
    dependency('CLI11', include_type: 'system'),
    portable ? [] : dependency('spdlog', include_type: 'system'),
  ],
  install: true,
)

if meson.can_run_host_binaries()
  custom_target(
    'man-page',
    output: 'nearmiss.1',
    command: [nearmiss, '--man-page'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
