# Wiggs's embers on cubic paths: they shoot up, hover or dip, and leave.
version: 1
fps: 50
frames: 250
camera: {eye: [0, -3.4, 0.9], look_at: [0, 0, 0.76], fov: 30, shutter: 1440}  # long, to show the paths
layers:
  main:
    method: ember-cubic
    population: 700
    birth_percent: 2          # the chance, each step, that an empty place is refilled
