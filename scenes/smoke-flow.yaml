# Our smoke alone: parcels of soot that roll and thin in buoyant air, lit by a sun and the sky.
version: 1
frames: 120
camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.78], fov: 30}
air: {resolution: 0.8}
lights:
  sun: {kind: sun, direction: [-1, 0.15, 0.45], colour: [1, 0.92, 0.8], strength: 1.5}
  sky: {kind: sky, colour: [0.5, 0.7, 1], strength: 0.1}
layers:
  main:
    method: smoke-flow
    power: 8                  # kW; more rises faster
    emitter: {radius: 0.12}
    height: 3.4               # how far up the air is followed, against a flame's
    patchiness: 0.5
