simulation_sources = files(
  'model/particles.c',
  'sim/air.c', 'sim/method.c', 'sim/population.c', 'sim/simulation.c',
  'sim/simple_method.c',
  'sim/methods/ember_cubic.c', 'sim/methods/ember_flow.c', 'sim/methods/ember_lattice.c',
  'sim/methods/ember_tree.c', 'sim/methods/flame_ballistic.c', 'sim/methods/flame_flow.c',
  'sim/methods/flame_fractal.c', 'sim/methods/flame_gaussian.c', 'sim/methods/import.c',
  'sim/methods/smoke_cooling.c',
)

# Everything down to the renderer needs only libc, libm and threads.
core_library = static_library('core', device_sources, simulation_sources,
  'base/error.c', 'base/file.c', 'base/memory.c', 'base/pool.c', 'base/sequence.c', 'base/text.c',
  'render/blackbody.c', 'render/camera.c', 'render/kd_tree.c', 'render/renderer.c', 'render/shader.c',
  'render/texture.c', 'scene/parameters.c', 'sim/paths.c',
  include_directories: includes, dependencies: system)
core = declare_dependency(link_with: [core_library] + tier_libraries, include_directories: includes,
                          dependencies: system)

if not get_option('program')
  subdir_done()
endif

fingerprint = custom_target(output: 'fingerprint.c', depfile: 'fingerprint.d',
  input: simulation_sources + simulation_kernels,
  command: [embed, 'fingerprint', '@OUTPUT@', '@INPUT@'])

libraries = [dependency('libtiff-4', version: '>=4.5')]
foreach name : ['yaml-0.1', 'libpng', 'libdeflate', 'libzstd', 'libxxhash', 'cairo']
  libraries += dependency(name)
endforeach
video_source = 'formats/video.c'
foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libswscale']
  libraries += dependency(name, required: get_option('video'))
  if not libraries[-1].found()
    video_source = 'formats/video_absent.c'
  endif
endforeach

pipeline_library = static_library('pipeline', builtin_scenes, fingerprint, video_source,
  'scene/binding.c', 'scene/document.c', 'scene/scene.c', 'scene/values.c',
  'formats/format.c', 'formats/frame_cache.c', 'formats/ply.c', 'formats/ply_header.c',
  'formats/png.c', 'formats/png_read.c', 'formats/tiff.c',
  'pipeline/cache.c', 'pipeline/fitting.c', 'pipeline/imports.c', 'pipeline/outputs.c',
  'pipeline/pipeline.c', 'pipeline/reporter.c', 'compare/path_chart.c',
  dependencies: [core] + libraries)
pipeline = declare_dependency(link_with: pipeline_library, dependencies: [core] + libraries)

# All but a CUDA back end, so that the tests can link the emulated one.
program = declare_dependency(dependencies: pipeline, link_whole: static_library('cli',
  'cli/bake.c', 'cli/keys.c', 'cli/main.c', 'cli/options.c', 'cli/paths.c', 'cli/progress.c',
  'cli/render.c', 'cli/run.c', 'cli/scenes.c',
  dependencies: pipeline, c_args: '-DBRAZIER_VERSION="@0@"'.format(meson.project_version())))
