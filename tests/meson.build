support = declare_dependency(include_directories: '.', dependencies: core,
  link_with: static_library('support', 'support/fixtures.c', 'support/reference.c', dependencies: core))

gpu_check_sources = files('gpu_check/compare.c', 'gpu_check/main.c', 'gpu_check/timing.c')
executable('gpu_check', gpu_check_sources, dependencies: [support, cuda])

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found() or not get_option('program')
  subdir_done()
endif

foreach name : ['lattice', 'march', 'flame_flow', 'methods', 'styles', 'colour', 'maths', 'light',
                'sources']
  test(name, executable('test_' + name, 'unit' / name + '.c', dependencies: [support, cmocka]), timeout: 300)
endforeach

# The emulator switches stacks, which AddressSanitizer cannot follow; it has guard pages instead.
if get_option('b_sanitize') == 'none'
  emulator = static_library('cuda_emulator', cuda_host_source,
    'cuda_emulator/blocks.c', 'cuda_emulator/kernels.c', 'cuda_emulator/runtime.c',
    include_directories: [includes, include_directories('cuda_emulator')])
  emulated_check = executable('gpu_check_emulated', gpu_check_sources, dependencies: support, link_with: emulator)
  test('cuda, threads forward', emulated_check, args: ['small', 'compare', 'time'], timeout: 300)
  test('cuda, threads reversed', emulated_check, args: ['small', 'compare'], env: {'EMULATED_REVERSED': '1'}, timeout: 300)
  executable('brazier_emulated', dependencies: program, link_with: emulator)
endif
