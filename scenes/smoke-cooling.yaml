# Hou, Wang and Liu's smoke: cooling puffs on crossed quads, against a sky.
version: 1
fps: 24
frames: 120
camera: {eye: [4, -48, 6], look_at: [4, 0, 11.5], fov: 30}
air: {wind: [1.2, 0, 0]}
output: {background: [0.3, 0.45, 0.8]}
layers:
  main:
    method: smoke-cooling
    shade: {colour: [0.11, 0.105, 0.1]}
    thinning: {distance: 50}  # metres; farther off, fewer puffs are drawn
