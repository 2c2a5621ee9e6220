# A tall column of pale smoke, rolling in a breeze under a low sun.
version: 1
frames: 120
camera: {eye: [1, -10.5, 1.4], look_at: [0.6, 0, 2.45], fov: 30}
air: {resolution: 0.8, wind: [0.35, 0, 0], gust: 0.25, gust_time: 3}
output: {background: [0.1, 0.17, 0.3]}
objects:
  ground: {shape: ground, fade: 60}   # metres
lights:
  sun: {kind: sun, direction: [-1, 0.3, 0.45], colour: [1, 0.88, 0.72], strength: 1.6}
  sky: {kind: sky, colour: [0.5, 0.7, 1], strength: 0.2}
layers:
  smoke:
    method: smoke-flow
    power: 200                # kW
    emitter: {radius: 0.4}
    height: 3                 # how far up the air is followed, against a flame's
    patchiness: 0.8
    amount: 2
    detail: 1.2
    shade: {colour: [0.8, 0.8, 0.8], bounce: 0.18}
