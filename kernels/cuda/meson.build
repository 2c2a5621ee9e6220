# nvcc runs as a custom target: meson 1.0's own CUDA support misses header edits and cannot link
# the runtime statically.
cuda_host_source = files('device.c')
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
if not nvcc.found()
  cuda = declare_dependency(link_with: static_library('cuda', 'absent.c', include_directories: includes))
  subdir_done()
endif

toolkit = run_command('realpath', nvcc.full_path(), check: true).stdout().strip().split('/bin/')[0]
known = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
# The PTX serves any later GPU that has no code of its own here.
nvcc_flags = ['-O3', '-std=c++17', '--threads=0', '-gencode=arch=compute_75,code=compute_75',
              '-Xcompiler=-fPIC,-fno-exceptions,-fno-threadsafe-statics', '-Xptxas=--warn-on-spills',
              '-I' + meson.project_source_root() / 'src', '-I' + meson.project_source_root() / 'kernels']
foreach architecture : get_option('gpus')
  if 'sm_' + architecture in known
    nvcc_flags += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endif
endforeach
if get_option('werror')
  nvcc_flags += '-Werror=all-warnings'
endif

cuda_objects = []
foreach name, flags : {'simulation': ['--fmad=false'], 'rendering': ['--use_fast_math'], 'primitives': []}
  cuda_objects += custom_target(input: name + '.cu', output: name + '.o', depfile: name + '.d',
    command: [nvcc, nvcc_flags, flags, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
endforeach

cuda = declare_dependency(
  link_with: static_library('cuda', cuda_host_source, cuda_objects, include_directories: includes,
                            c_args: toolkit == '/usr' ? [] : ['-isystem', toolkit / 'include']),
  dependencies: [compiler.find_library('cudart_static', dirs: [toolkit / 'lib64', toolkit / 'lib']),
                 compiler.find_library('dl'), compiler.find_library('rt')])
