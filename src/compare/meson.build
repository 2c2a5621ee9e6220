compare_needs = [pipeline, dependency('cairo')]
clients += declare_dependency(dependencies: compare_needs,
  link_with: static_library('compare', 'path_chart.c', dependencies: compare_needs))
