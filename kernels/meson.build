# The kernels are compiled once per tier: name, lanes, flags, and whether a processor can run it.
# The plain ones use no intrinsics, and let any processor test the code for 16 lanes and for Arm.
tiers = [['baseline', 4, [], 'true'], ['scalar', 1, [], 'true'],
         ['plain4', 4, ['-O1', '-DPLAIN_VECTORS'], 'true'], ['plain16', 16, ['-O0', '-Wno-psabi'], 'true']]
if host_machine.cpu_family() == 'x86_64'
  tiers = [
    ['avx512', 16, ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mavx512bw', '-mfma', '-mbmi'],
     'HAS(avx512f) && HAS(avx512dq) && HAS(avx512vl) && HAS(avx512bw)'],
    ['avx2', 8, ['-mavx2', '-mfma', '-mbmi'], 'HAS(avx2) && HAS(fma) && HAS(bmi)'],
  ] + tiers
endif

# Left alone, gcc gathers a kernel's loads at its start and spills them all: the lattice runs at
# two thirds of the speed on AVX2. AVX-512 has twice the registers, and compiles slowly with these.
keep_order = compiler.get_id() == 'gcc' ? ['-fno-tree-ter', '-fno-tree-pre', '-fno-code-hoisting'] : []
# Checking every vector's pointer makes a kernel many times slower, and AddressSanitizer does it too.
sanitized = get_option('b_sanitize') == 'none' ? [] : ['-fno-sanitize=null,alignment,pointer-overflow,object-size', '-O2']
tier_rows = []
tier_libraries = []
foreach tier : tiers
  if tier[0] not in get_option('lanes')
    continue
  endif
  tier_rows += 'X(@0@, @1@)'.format(tier[0], tier[3])
  foreach part, flags : {'simulation': tier[1] < 16 ? keep_order : [], 'rendering': ['-ffp-contract=fast']}
    tier_libraries += static_library(part + '_' + tier[0], 'cpu' / part + '.c',
      include_directories: includes,
      c_args: ['-DTIER=' + tier[0], '-DLANES=@0@'.format(tier[1]), '-fno-trapping-math']
              + tier[2] + flags + sanitized)
  endforeach
endforeach
configure_file(output: 'tiers.h', configuration: {'CPU_TIERS(X)': ' '.join(tier_rows)})

device_sources = files('device.c', 'cpu/device.c', 'cpu/sort.c')
simulation_kernels = files('simulation_kernels.h')

subdir('cuda')
