# Fire climbs a wooden chair from one foot, chars it, and burns out.
version: 1
frames: 240
camera: {eye: [1.4, -2.7, 1.65], look_at: [0, 0, 0.74], fov: 30, shutter: 70, motion_blur: yes}
air: {gust: 0.15}
film: {glow: 0.12}
objects:
  floor: {shape: ground, material: stone}
  chair: {shape: chair}       # or your own: {shape: mesh, file: thing.obj, material: wood}
lights:
  room: {kind: sky, colour: [0.6, 0.75, 1], strength: 0.03}
layers:
  flame:
    method: flame-flow
    power: 170                # kW, were all of it alight at once
    emitter: {object: chair}
    burn_time: 1.2
    start: -4                 # seconds; frame 1 is at 0
    duration: 8               # for which each place burns
    spread: {speed: 0.05, from: [0.19, -0.18, 0]}
    shade: {cast: 2.5}
  smoke: {method: smoke-flow}
