libraries += dependency('libtiff-4', version: '>=4.5')
foreach name : ['libpng', 'libdeflate', 'libzstd']
  libraries += dependency(name)
endforeach
video_source = 'video.c'
foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libswscale']
  libraries += dependency(name, required: get_option('video'))
  if not libraries[-1].found()
    video_source = 'video_absent.c'
  endif
endforeach
pipeline_sources += files('format.c', 'frame_cache.c', 'ply.c', 'ply_header.c', 'png.c', 'tiff.c', video_source)
