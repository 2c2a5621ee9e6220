# A candle in a faint draught: 50 watts from a wick.
version: 1
frames: 120
camera:
  eye: [0.02, -0.33, 0.15]
  look_at: [0, 0, 0.112]
  fov: 20
  aperture: 0.004
air: {gust: 0.04, gust_time: 0.8, eddy_viscosity: 0.2}
film: {glow: 0.2, glow_size: 0.25}
objects:
  table: {shape: ground, material: wood, colour: [0.2, 0.11, 0.05]}
  candle: {shape: cylinder, centre: [0, 0, 0.045], radius: 0.013, length: 0.09, material: wax}
  wick: {shape: capsule, centre: [0.0003, 0, 0.096], rotation: [0, 9, 0], radius: 0.0007, length: 0.012,
         material: coal, glow: 1100, collides: no}
layers:
  flame:
    method: flame-flow
    power: 0.05               # kW
    emitter: {centre: [0, 0, 0.0945], radius: 0.003}
    patchiness: 0
    burn_time: 1.2
    shade: {fuel: wax, core: 0.5, cast: 0.9, brightness: 260}
