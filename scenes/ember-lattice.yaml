# Wiggs's embers in a small lattice Boltzmann box, blown up from its floor.
version: 1
fps: 50
frames: 250
camera: {eye: [0, -3.4, 0.9], look_at: [0, 0, 0.76], fov: 30, shutter: 360}
layers:
  main:
    method: ember-lattice
    shade: {brightness: 9}
    population: 700
    birth_percent: 2          # the chance, each step, that an empty place is refilled
    boundaries: listing       # or `text`: the thesis disagrees with itself
