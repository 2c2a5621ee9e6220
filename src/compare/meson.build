compare_needs = [pipeline, dependency('cairo'), dependency('pangocairo')]

pixel_loops = []
foreach tier : tiers
  if tier[0] in get_option('lanes')
    pixel_loops += static_library('pixel_loops_' + tier[0], 'measures/tier.c',
      include_directories: includes,
      c_args: ['-DTIER=' + tier[0], '-DADD_PIXEL_LOOPS=add_pixel_loops_' + tier[0],
               '-DLANES=@0@'.format(tier[1]),
               '-fno-trapping-math', '-ffp-contract=fast'] + tier[2])
  endif
endforeach

compare_library = static_library('compare',
  'blind.c', 'canvas.c', 'clip.c', 'compare.c', 'findings.c', 'lineup.c', 'montage.c', 'movie.c',
  'path_chart.c', 'record.c', 'sheets.c', 'tally.c',
  'measures/activity.c', 'measures/embers.c', 'measures/likeness.c', 'measures/pixel_loops.c',
  'measures/signal.c',
  'report/chart.c', 'report/escape.c', 'report/folder.c', 'report/lettering.c', 'report/page.c',
  'report/report.c', 'report/table.c',
  'study/ember_trials.c', 'study/embers.c', 'study/flames.c', 'study/smoke.c', 'study/study.c',
  'study/tree.c',
  dependencies: compare_needs)
clients += declare_dependency(dependencies: compare_needs,
                              link_with: [compare_library] + pixel_loops)
cli_sources += files('../cli/compare.c', '../cli/compare_clips.c', '../cli/compare_session.c',
                     '../cli/study.c', '../cli/tally.c')
