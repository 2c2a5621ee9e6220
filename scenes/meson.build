builtin_scenes = custom_target(output: 'builtin_scenes.c',
  input: ['campfire.yaml', 'candle.yaml', 'torch.yaml', 'pool-fire.yaml', 'fireball.yaml',
          'flamethrower.yaml', 'burning-mesh.yaml', 'smoke-column.yaml', 'sparks.yaml',
          'flame-flow.yaml', 'flame-fractal.yaml', 'flame-ballistic.yaml',
          'flame-gaussian.yaml', 'smoke-flow.yaml', 'smoke-cooling.yaml',
          'ember-flow.yaml', 'ember-lattice.yaml',
          'ember-tree.yaml', 'ember-cubic.yaml'],
  command: [embed, 'scenes', '@OUTPUT@', '@INPUT@'])
