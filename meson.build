project('brazier', 'c', version: '0.2.0', license: 'MIT', meson_version: '>=1.0',
        default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2'])

compiler = meson.get_compiler('c')
# A fire is chaotic, so every build must round alike: no fused multiply-adds unless a target asks.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno', '-Wshadow', '-Wvla',
                      '-Wstrict-prototypes', '-Wmissing-prototypes', language: 'c')
includes = include_directories('src', 'kernels')
system = [compiler.find_library('m'), dependency('threads')]
embed = [find_program('python3'), files('tools/embed.py')]

subdir('kernels')
subdir('scenes')
subdir('src')
if get_option('program')
  brazier = executable('brazier', dependencies: [program, cuda], install: true)
  subdir('packaging')
  executable('plume_probe', 'tools/plume_laws/probe.c', dependencies: [pipeline, cuda], build_by_default: false)
endif
subdir('tests')
