cli_sources += files('../cli/studio.c')

studio_libraries = []
studio_found = true
foreach name : ['libmicrohttpd', 'jansson', 'libturbojpeg']
  studio_libraries += dependency(name, required: get_option('studio'))
  studio_found = studio_found and studio_libraries[-1].found()
endforeach

# A build without the studio still knows the command, and says what is missing.
if not studio_found
  clients += declare_dependency(compile_args: '-DWITHOUT_STUDIO')
  subdir_done()
endif

page = custom_target(output: 'page.c', depfile: 'page.d',
  command: [find_program('python3'), files('../../tools/embed_page.py'), '@OUTPUT@',
            meson.current_source_dir() / 'page'])
studio_library = static_library('studio', page,
  'delivery.c', 'folder.c', 'guides.c', 'job.c', 'moment.c', 'painter.c', 'scene_text.c',
  'schema.c', 'server.c', 'session.c', 'simulator.c', 'studio.c', 'viewport.c',
  'yaml_edit.c', 'yaml_write.c',
  dependencies: [pipeline] + studio_libraries)
clients += declare_dependency(link_with: studio_library, dependencies: studio_libraries)
