# A candle in a faint draught: 50 watts from a wick.
version: 1
frames: 120
camera:
  eye: [0.02, -0.33, 0.15]
  look_at: [0, 0, 0.113]
  fov: 20
  aperture: 0.004
air: {gust: 0.04, gust_time: 0.8, eddy_viscosity: 0.2}
film: {glow: 0.2, glow_size: 0.25}
objects:
  table: {shape: ground, material: wood, colour: [0.2, 0.11, 0.05]}
  candle: {shape: cylinder, centre: [0, 0, 0.045], radius: 0.013, length: 0.09, material: wax}
  wick: {shape: capsule, centre: [0.0003, 0, 0.096], rotation: [0, 9, 0], radius: 0.0007, length: 0.012,
         material: coal, glow: 950, collides: no}
layers:
  flame:
    method: flame-flow
    power: 0.05               # kW
    emitter: {shape: sphere, centre: [0, 0, 0.098], radius: 0.002}
    patchiness: 0
    burn_time: 0.65
    detail: 0.8
    temperature: [1300, 2400]
    shade: {fuel: wax, sheet: 1, sheet_width: 0.35, core: 0.6, blue: 1400, brightness: 300, cast: 3}
