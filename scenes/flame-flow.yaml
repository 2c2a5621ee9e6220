# Our flame alone: buoyant air carrying parcels of fuel that stretch, split, burn and cool.
version: 1
size: [1920, 1080]
fps: 24
frames: 120
seed: 1                       # another number gives another fire
camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.73], fov: 30}
air:
  wind: [0, 0, 0]             # metres a second
layers:
  main:
    method: flame-flow
    emitter: {radius: 0.275}  # the whole fire scales with its bed
    fuel: 1                   # more gives fuller, taller flames
    swirl: 1                  # less gives smoother tongues
