foreach name : ['edits', 'messages', 'prefixes', 'runners']
  executable(
    name,
    name + '_fuzzer.cpp',
    '../analysed.cpp',
    include_directories: '..',
    dependencies: core,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
