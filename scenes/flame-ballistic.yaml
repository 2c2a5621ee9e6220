# Lyes and Hawick's flame: a fixed pool of coloured particles in a sine wind.
version: 1
fps: 24
frames: 120
camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.73], fov: 30}
layers:
  main:
    method: flame-ballistic
    population: 16384         # the paper's best trade, 128 by 128
    draw: sprites             # the paper also tries points, lines and triangles
    style: {opacity: 0.15}
