cli_sources += files('bake.c', 'encode.c', 'export.c', 'farm.c', 'main.c', 'manual.c', 'manual_schema.c',
  'options.c', 'paths.c', 'progress.c', 'render.c', 'run.c', 'scenes.c')

# All but a CUDA back end, so that the tests can link the emulated one.
program = declare_dependency(dependencies: [pipeline] + clients,
  link_whole: static_library('cli', cli_sources, dependencies: [pipeline] + clients,
                             c_args: '-DBRAZIER_VERSION="@0@"'.format(meson.project_version())))
