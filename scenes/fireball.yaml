# A burst of fuel that swells, rolls upward and dies to smoke, at half speed.
version: 1
frames: 96
speed: 0.5
camera: {eye: [0, -15, 1.5], look_at: [0, 0, 3.5], fov: 30, shutter: 90, motion_blur: yes}
air: {resolution: 1.2}
film: {glow: 0.12}
output: {background: [0.012, 0.018, 0.035]}
objects:
  ground: {shape: ground, fade: 25}   # metres
lights:
  afterglow: {kind: sun, direction: [-1, 0.1, 0.25], colour: [1, 0.75, 0.6], strength: 1, angle: 30}
  dusk: {kind: sky, colour: [0.4, 0.6, 1], strength: 0.2}
layers:
  flame:
    method: flame-flow
    power: 60000              # kW
    start: -0.1               # seconds; frame 1 is at 0
    duration: 0.2
    emitter: {shape: burst, centre: [0, 0, 1], radius: 0.4, speed: 2.5}
    burn_time: 3.5
    fuel: 2.5
    patchiness: 0.3
    swirl: 0.8
    detail: 1.3
    temperature: [1300, 2300]
    shade: {fuel: oil, brightness: 3, extinction: 0.8, cast: 1.3}
  smoke:
    method: smoke-flow
    life: 4
    amount: 1.2
    detail: 1.3
    shade: {extinction: 22, colour: [0.09, 0.088, 0.085]}
  embers:
    method: ember-flow
    emitter: {shape: sphere, centre: [0, 0, 1], radius: 0.3}
    births: {mean: {keys: {-0.1: 1200, 0.15: 0}}}
    diameter: [0.0007, 0.0025]
    speed: [3, 14]
    scatter: 1.2
