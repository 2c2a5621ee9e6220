# A fountain of sparks that bounce off a ball and skitter over the floor.
version: 1
frames: 96
camera: {eye: [0.2, -2.3, 0.95], look_at: [0.05, 0, 0.3], fov: 30, aperture: 0.035, shutter: 300}
film: {glow: 0.2}
objects:
  floor: {shape: ground, material: stone}
  ball: {shape: sphere, centre: [0.3, 0, 0.16], radius: 0.16, material: stone}
lights:
  lamp: {kind: point, position: [1.2, 0.3, 1.3], radius: 0.2, colour: [0.6, 0.75, 1], strength: 0.25}
  room: {kind: sky, colour: [0.5, 0.7, 1], strength: 0.015}
layers:
  sparks:
    method: ember-flow
    steps: 240
    emitter: {centre: [-0.75, 0, 0.62], direction: [1, 0, -0.05], radius: 0.004}
    births: {mean: 2500, variance: 1}
    density: 7800             # steel
    diameter: [0.0002, 0.0008]
    speed: [1.5, 5.5]
    scatter: 0.13
    life: [0.5, 1.7]
    temperature: 2150
    cooling: 2
    turbulence: 0.1
    bounce: 0.5
    shade: {brightness: 150, cast: 5}
