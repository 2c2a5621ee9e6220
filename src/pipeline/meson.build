pipeline_sources += files('checkpoint.c', 'encode.c', 'fingerprint.c', 'fitting.c', 'imports.c', 'loop.c', 'outputs.c',
  'outputs_plan.c', 'pipeline.c', 'reporter.c')
