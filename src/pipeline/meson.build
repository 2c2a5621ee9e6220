pipeline_sources += files('fitting.c', 'imports.c', 'outputs.c', 'pipeline.c', 'reporter.c')
