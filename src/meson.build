simulation_sources = files(
  'model/particles.c', 'model/settings.c', 'model/track.c',
  'sim/air.c', 'sim/method.c', 'sim/population.c', 'sim/simulation.c',
  'shapes/hearth.c', 'shapes/mesh_boxes.c', 'shapes/mesh_building.c', 'shapes/shapes.c', 'shapes/solids.c',
  'sim/archive.c', 'sim/fuel_bed.c', 'sim/parcels.c', 'sim/simple_method.c', 'sim/source.c',
  'sim/source_sites.c', 'sim/weather.c',
  'sim/methods/ember_cubic.c', 'sim/methods/ember_flow.c', 'sim/methods/ember_lattice.c',
  'sim/methods/ember_tree.c', 'sim/methods/flame_ballistic.c', 'sim/methods/flame_flow.c',
  'sim/methods/flame_fractal.c', 'sim/methods/flame_gaussian.c', 'sim/methods/import.c',
  'sim/methods/smoke_cooling.c', 'sim/methods/smoke_flow.c',
)

# Everything down to the renderer needs only libc, libm and threads.
core_library = static_library('core', device_sources, simulation_sources,
  'base/clock.c', 'base/error.c', 'base/file.c', 'base/memory.c', 'base/pool.c', 'base/sequence.c', 'base/text.c',
  'render/blackbody.c', 'render/camera.c', 'render/kd_tree.c', 'render/renderer.c', 'render/shader.c',
  'render/texture.c', 'render/lamps.c', 'render/matter.c', 'render/moment.c', 'render/optics.c',
  'render/planes_memory.c', 'render/plate.c', 'render/surfaces.c', 'render/volumes.c', 'render/develop.c',
  'scene/catalogue.c', 'scene/world_parameters.c', 'scene/output_parameters.c', 'scene/parameters.c',
  'sim/paths.c',
  include_directories: includes, dependencies: system)
core = declare_dependency(link_with: [core_library] + tier_libraries, include_directories: includes,
                          dependencies: system)

if not get_option('program')
  subdir_done()
endif

fingerprint = custom_target(output: 'fingerprint.c', depfile: 'fingerprint.d',
  input: simulation_sources + simulation_kernels,
  command: [embed, 'fingerprint', '@OUTPUT@', '@INPUT@'])

assimp = dependency('assimp', required: get_option('meshes'))
libraries = [dependency('yaml-0.1'), dependency('libxxhash'), assimp]
pipeline_sources = files('formats/mesh_file.c', 'formats/png_read.c', 'pipeline/assets.c', 'pipeline/cache.c', 'pipeline/shot.c',
  'scene/binding.c', 'scene/document.c', 'scene/fields.c', 'scene/keyframes.c', 'scene/scene.c', 'scene/values.c')
subdir('formats')
subdir('pipeline')
pipeline_library = static_library('pipeline', builtin_scenes, fingerprint, pipeline_sources,
  dependencies: [core] + libraries)
pipeline = declare_dependency(link_with: pipeline_library, dependencies: [core] + libraries)

# Clients of the pipeline add their libraries, and the commands that call them.
clients = []
cli_sources = files('cli/keys.c')
subdir('compare')
subdir('studio')
subdir('cli')
