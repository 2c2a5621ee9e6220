# A pool of burning oil 4 m across, under its own black smoke at dusk.
version: 1
frames: 120
camera: {eye: [2, -26, 1.8], look_at: [1, 0, 6], fov: 30, shutter: 70, motion_blur: yes}
air: {wind: [0.4, 0, 0], gust: 0.4, gust_time: 4}
film: {glow: 0.08, haze: 1}
output: {background: [0.025, 0.036, 0.065]}
objects:
  ground: {shape: ground, fade: 60}   # metres
lights:
  sky: {kind: sky, colour: [0.45, 0.6, 1], strength: 0.12}
layers:
  flame:
    method: flame-flow
    power: 19000              # kW
    emitter: {radius: 2}
    detail: 1.6               # finer parcels make a fire look larger
    patchiness: 0.7
    burn_time: 1.6
    swirl: 1.5
    temperature: [1200, 2300]
    shade: {fuel: oil, brightness: 4.2, extinction: 1.2, cast: 2}
  smoke:
    method: smoke-flow
    amount: 7
    detail: 1.25
    shade: {extinction: 22, colour: [0.06, 0.058, 0.055]}
