# A torch swung through the dark. Its flame and embers trail behind it.
version: 1
frames: 120
camera: {eye: [0, -2.1, 1.45], look_at: [0, 0, 1.56], fov: 30, shutter: 70, motion_blur: yes}
air: {resolution: 0.8}
film: {glow: 0.12}
objects:
  head:                       # the flame burns on it, and goes where it goes
    shape: capsule
    radius: 0.036
    length: 0.09
    material: coal
    centre: {keys: {0: [-0.25, 0, 1.3], 1: [0.3, 0, 1.28], 2.1: [-0.3, 0, 1.34], 3.1: [0.2, 0, 1.26], 4: [-0.2, 0, 1.3], 5: [0.1, 0, 1.3]}}
  handle:
    shape: capsule
    radius: 0.015
    length: 0.5
    material: wood
    collides: no
    centre: {keys: {0: [-0.25, 0, 1.05], 1: [0.3, 0, 1.03], 2.1: [-0.3, 0, 1.09], 3.1: [0.2, 0, 1.01], 4: [-0.2, 0, 1.05], 5: [0.1, 0, 1.05]}}
layers:
  flame:
    method: flame-flow
    power: 36                 # kW
    emitter: {object: head}
    burn_time: 1.5
    fuel: 1.4
    patchiness: 0.6
    shade: {cast: 2.2}
  smoke: {method: smoke-flow, shade: {colour: [0.3, 0.31, 0.34]}}
  embers:
    method: ember-flow
    births: {mean: 40}
    speed: [0.2, 1.5]
    emitter:
      shape: sphere
      radius: 0.05
      centre: {keys: {0: [-0.25, 0, 1.36], 1: [0.3, 0, 1.34], 2.1: [-0.3, 0, 1.4], 3.1: [0.2, 0, 1.32], 4: [-0.2, 0, 1.36], 5: [0.1, 0, 1.36]}}
