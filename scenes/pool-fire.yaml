# A pool of burning oil 4 m across, under its own black smoke at dusk.
version: 1
frames: 120
camera: {eye: [2, -26, 1.8], look_at: [1, 0, 5.8], fov: 30, motion_blur: yes}
air: {wind: [0.4, 0, 0], gust: 0.4, gust_time: 4}
film: {glow: 0.08, haze: 1}
output: {background: [0.035, 0.05, 0.085]}
objects:
  ground: {shape: ground}
lights:
  sky: {kind: sky, colour: [0.45, 0.6, 1], strength: 0.12}
layers:
  flame:
    method: flame-flow
    power: 19000              # kW
    emitter: {radius: 2}
    detail: 1.3               # finer parcels make a fire look larger
    shade: {fuel: oil, brightness: 2.6}
  smoke:
    method: smoke-flow
    amount: 4
    detail: 1.1
    shade: {extinction: 18, colour: [0.12, 0.115, 0.11]}
