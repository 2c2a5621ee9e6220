# A campfire about a metre tall, with embers.
version: 1
size: [1920, 1080]
fps: 24
frames: 120
seed: 1                       # another number gives another fire
camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.73], fov: 30}
layers:
  flame:
    method: flame-flow
    emitter: {radius: 0.275}
  embers:
    method: ember-flow
    births: {mean: 70}        # a second
