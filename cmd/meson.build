nearmiss = executable(
  'nearmiss',
  'analysis.cpp',
  'analyze.cpp',
  'audit.cpp',
  'command_line.cpp',
  'comment.cpp',
  'completions.cpp',
  'diagnostics.cpp',
  'explain.cpp',
  'fix.cpp',
  'fix_description.cpp',
  'links.cpp',
  'main.cpp',
  'man_page.cpp',
  'mistyped_flag.cpp',
  'output_guard.cpp',
  'own_flags.cpp',
  'record.cpp',
  'shared_flags.cpp',
  cpp_args: '-DNEARMISS_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [
    core,
    dependency('CLI11', version: '>= 2.1', include_type: 'system'),
    portable ? [] : dependency('spdlog', version: '>= 1.10', include_type: 'system'),
  ],
  override_options: quick_to_compile,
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
  completions = {
    'bash': ['nearmiss.bash', 'bash-completion/completions'],
    'fish': ['nearmiss.fish', 'fish/vendor_completions.d'],
    'zsh': ['_nearmiss', 'zsh/site-functions'],
  }
  foreach shell, place : completions
    custom_target(
      shell + '-completions',
      output: place[0],
      command: [nearmiss, '--completions', shell],
      capture: true,
      install: true,
      install_dir: get_option('datadir') / place[1],
    )
  endforeach
endif
