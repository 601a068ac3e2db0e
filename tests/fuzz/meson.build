foreach name : ['edits', 'messages', 'prefixes', 'runners', 'runs']
  executable(
    name,
    name + '_fuzzer.cpp',
    '../analysed.cpp',
    include_directories: '..',
    dependencies: core,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
