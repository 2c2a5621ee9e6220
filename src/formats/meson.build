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
pipeline_sources += files('footage.c', 'format.c', 'pixels.c', 'tiff_read.c', 'frame_cache.c', 'ply.c', 'ply_header.c', 'png.c', 'tiff.c') + video_sources
