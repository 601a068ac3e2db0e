project(
  'nearmiss',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: [
    'cpp_std=c++20',
    'optimization=2',
    'debug=false',
    'b_staticpic=false',
    'warning_level=3',
    # Most of a small file's time goes on the standard headers, so a folder is compiled as one file.
    'unity=on',
    'unity_size=100',
  ],
)

compiler = meson.get_compiler('cpp')
least_compiler = {'gcc': '12', 'clang': '16'}.get(compiler.get_id(), '0')
if compiler.version().version_compare('< ' + least_compiler)
  error('nearmiss needs GCC 12 or Clang 16 at least, and this is', compiler.get_id(), compiler.version())
endif

add_project_arguments(
  compiler.get_supported_arguments(
    '-Wconversion',
    '-Wshadow',
    # Records are built with designated initialisers, and what is left out takes its default.
    '-Wno-missing-field-initializers',
    # GCC reports this inside std::optional's own comparisons.
    '-Wno-maybe-uninitialized',
    # A fused multiply-add would make the same log give other digits on another machine.
    '-ffp-contract=off',
    # On x86, GCC otherwise clears small records with `rep stos`, which is slow to start.
    '-mstringop-strategy=libcall',
    # Each line of a log takes several short calls of `memchr`.
    '-fno-plt',
  ),
  language: 'cpp',
)

if compiler.get_id() == 'gcc'
  # It spends a tenth of its time collecting garbage unless it may take this many kB first.
  add_project_arguments('--param=ggc-min-heapsize=700000', language: 'cpp')
endif

# For code whose speed matters less. -Og compiles faster than -O0, as it leaves less to assemble.
quick_to_compile = get_option('optimization') == '2' ? ['optimization=1'] : []
quickest_to_compile = get_option('optimization') == '2' ? ['optimization=g'] : []

portable = get_option('portable')
if portable
  # fmt, spdlog and toml++ have no static libraries in Debian, so they are used as headers.
  add_project_arguments('-DFMT_HEADER_ONLY', '-DSPDLOG_FMT_EXTERNAL', language: 'cpp')
  add_project_link_arguments(
    '-static-libgcc',
    '-static-libstdc++',
    '-Wl,--gc-sections',
    language: 'cpp',
  )
endif

subdir('lib')
subdir('cmd')
subdir('tests')
