libraries += dependency('libtiff-4', version: '>=4.5')
foreach name : ['libpng', 'libdeflate', 'libzstd']
  libraries += dependency(name)
endforeach

video_sources = files('decoder.c', 'palette.c', 'video.c', 'video_formats.c', 'ycbcr.c')
foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libswscale']
  libraries += dependency(name, required: get_option('video'))
  if not libraries[-1].found()
    video_sources = files('video_absent.c')
  endif
endforeach

libraries += dependency('OpenEXR', version: '>=3.1', required: get_option('exr'))
exr_sources = libraries[-1].found() ? files('exr.c', 'exr_read.c') : files('exr_absent.c')

# OpenVDB takes longer to load than the rest of the program, so it is a module that export opens.
openvdb = compiler.find_library('openvdb', required: get_option('vdb'))
have_vdb = openvdb.found() and add_languages('cpp', native: false, required: get_option('vdb'))
module_folder = get_option('libdir') / 'brazier'
if have_vdb
  shared_module('brazier-vdb', 'vdb_module.cpp', name_prefix: '', include_directories: includes,
    dependencies: [openvdb, dependency('tbb')], install: true, install_dir: module_folder,
    cpp_args: ['-w'], override_options: ['cpp_std=c++17', 'optimization=0', 'b_sanitize=none'])
endif

configure_file(output: 'build_options.h',
  configuration: {'HAVE_MESHES': assimp.found().to_int(), 'HAVE_VDB': have_vdb.to_int(),
                  'INSTALLED_MODULES': '"../@0@"'.format(module_folder)})

pipeline_sources += video_sources + exr_sources + files(
  'camera_file.c', 'chan.c', 'columns.c', 'csv.c', 'flipbook.c', 'footage.c', 'format.c', 'frame_cache.c',
  'gltf_camera.c', 'particle_file.c', 'pixels.c', 'ply.c', 'ply_header.c', 'ply_write.c', 'png.c', 'prt.c',
  'scene_write.c', 'stamp.c', 'table.c', 'tiff.c', 'tiff_read.c', 'vdb.c', 'voxels.c',
)
if assimp.found()
  pipeline_sources += files('assimp_file.c')
endif
