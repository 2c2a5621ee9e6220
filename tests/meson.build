support = declare_dependency(include_directories: '.', dependencies: core,
  link_with: static_library('support', 'support/fixtures.c', 'support/reference.c', dependencies: core,
                            build_by_default: false))

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  foreach name : ['lattice', 'march', 'flame_flow', 'colour', 'maths']
    test(name, executable('test_' + name, 'unit' / name + '.c', dependencies: [support, cmocka]), timeout: 300)
  endforeach
endif
