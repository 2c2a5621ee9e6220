libraries += dependency('libtiff-4', version: '>=4.5')
foreach name : ['libpng', 'libdeflate', 'libzstd']
  libraries += dependency(name)
endforeach
video_sources = files('decoder.c', 'video.c')
foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libswscale']
  libraries += dependency(name, required: get_option('video'))
  if not libraries[-1].found()
    video_sources = files('video_absent.c')
  endif
endforeach
pipeline_sources += video_sources + files(
  'camera_file.c', 'chan.c', 'columns.c', 'csv.c', 'footage.c', 'format.c', 'frame_cache.c', 'gltf_camera.c',
  'particle_file.c', 'pixels.c', 'ply.c', 'ply_header.c', 'png.c', 'prt.c', 'table.c', 'tiff.c', 'tiff_read.c',
)

features = configuration_data({'HAVE_MESHES': assimp.found().to_int()})
configure_file(output: 'build_options.h', configuration: features)
