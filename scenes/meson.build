builtin_scenes = custom_target(output: 'builtin_scenes.c',
  input: ['campfire.yaml', 'flame-flow.yaml'],
  command: [embed, 'scenes', '@OUTPUT@', '@INPUT@'])
