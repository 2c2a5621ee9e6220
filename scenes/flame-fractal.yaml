# Baekkelund, Laszlo and Starr's hypertexture: density spheres in fractal turbulence.
version: 1
fps: 24
frames: 120
camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.73], fov: 30}
layers:
  main:
    method: flame-fractal
    turbulence: {amplitude: 11, scale: 0.16}
    stretch: 0                # the paper's spheres are round; try 0.04
