# A campfire about a metre tall: logs on glowing coals, lit ground, smoke and embers.
version: 1
size: [1920, 1080]
fps: 24
frames: 120
seed: 1                       # another number gives another fire
camera:
  eye: [0.3, -2.9, 1.45]
  look_at: [0, 0, 0.55]
  fov: 30
  shutter: 70                 # degrees; a short one keeps the flames crisp
  motion_blur: yes
  aperture: 0.025             # metres; a 50 mm lens at f/2
air: {gust: 0.25}             # metres a second
film: {glow: 0.12}
objects:
  ground: {shape: ground}
  stones: {shape: stones, radius: 0.48, count: 19}
  ash: {shape: cylinder, radius: 0.45, length: 0.008, material: coal, glow: 0, collides: no}
  coals: {shape: coals, radius: 0.33, glow: 1400, collides: no}
  logs: {shape: logs, radius: 0.3, colour: [0.06, 0.04, 0.03]}
lights:
  night: {kind: sky, colour: [0.4, 0.6, 1], strength: 0.012}
layers:
  flame:
    method: flame-flow
    power: 145                # kW
    emitter: {radius: 0.275}
    burn_time: 1.3
    detail: 1.05
    shade: {brightness: 24, cast: 4.5}   # 4.5 times the true light on the things around
  smoke:
    method: smoke-flow
    shade: {colour: [0.4, 0.42, 0.46]}
  embers:
    method: ember-flow
    births: {mean: 70}        # a second
