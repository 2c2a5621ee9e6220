# A jet of burning fuel that sweeps slowly up and down.
version: 1
frames: 96
camera: {eye: [0.4, -7.2, 1.3], look_at: [0.1, 0, 1.55], fov: 26, shutter: 45, motion_blur: yes}
air: {resolution: 0.75}
film: {glow: 0.12}
objects:
  ground: {shape: ground}
  nozzle: {shape: cylinder, centre: [-2.95, 0, 1], rotation: [0, 90, 0], radius: 0.035, length: 0.9,
           colour: [0.2, 0.2, 0.21], collides: no}
layers:
  flame:
    method: flame-flow
    power: 2000               # kW
    emitter:
      shape: jet
      centre: [-2.5, 0, 1]
      radius: 0.03
      speed: 15               # metres a second
      direction: {keys: {0: [1, 0, 0], 1.5: [1, 0.05, 0.1], 3: [1, -0.05, -0.06], 4: [1, 0, 0.03]}}
    fuel: 2.4
    burn_time: 1.3
    swirl: 1.7
    detail: 1.6
    shade: {brightness: 9, cast: 2}
  smoke:
    method: smoke-flow
    amount: 2
    detail: 1.8
    shade: {colour: [0.12, 0.115, 0.11]}
