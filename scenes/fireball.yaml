# A burst of fuel that swells, rolls upward and dies to smoke, at half speed.
version: 1
frames: 96
speed: 0.5
camera: {eye: [0, -14, 1.5], look_at: [0, 0, 3.1], fov: 30, motion_blur: yes}
film: {glow: 0.12}
output: {background: [0.03, 0.04, 0.07]}
objects:
  ground: {shape: ground}
lights:
  afterglow: {kind: sun, direction: [-1, 0.1, 0.25], colour: [1, 0.75, 0.6], strength: 0.2, angle: 30}
  dusk: {kind: sky, colour: [0.4, 0.6, 1], strength: 0.12}
layers:
  flame:
    method: flame-flow
    power: 18000              # kW, for a third of a second
    start: -0.08              # seconds; frame 1 is at 0
    emitter: {shape: burst, centre: [0, 0, 0.8], radius: 0.35, speed: 3}
    burn_time: 2.6
    fuel: 2.5
    patchiness: 0.3
    swirl: 1.3
    detail: 1.25
    shade: {fuel: oil, brightness: 3.5}
  smoke:
    method: smoke-flow
    life: 4
    amount: 3
    swirl: 2
    shade: {extinction: 9, colour: [0.3, 0.29, 0.28]}
  embers:
    method: ember-flow
    emitter: {shape: sphere, centre: [0, 0, 0.8], radius: 0.3}
    births: {mean: {keys: {-0.1: 1200, 0.15: 0}}}
    diameter: [0.0007, 0.0025]
    speed: [3, 14]
    scatter: 1.2
