# Our embers, with mass and drag, riding the air of a small fire.
version: 1
fps: 24
frames: 120
camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.73], fov: 30}
layers:
  flame:                      # makes the air that they ride
    method: flame-flow
    emitter: {radius: 0.17}
  main:
    method: ember-flow
    emitter: {centre: [0, 0, 0.1], radius: 0.12}
    births: {mean: 300}       # a second
    diameter: [0.0003, 0.0013] # metres; the heaviest fall back and bounce
