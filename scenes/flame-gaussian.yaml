# Liu, Duan, Qian and Wang's flame: textured sprites from a Gaussian ball.
version: 1
fps: 24
frames: 120
camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.73], fov: 30}
layers:
  main:
    method: flame-gaussian
    emitter: {centre: [0, 0, 0.22]}
    style: {texture: flame}   # or soft, disc, ring, star, or `file:` and a PNG
