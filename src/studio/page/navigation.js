// Orbit, pan and zoom. In the camera's pane they edit the scene's camera; the flat views have a
// centre and an extent of their own, which are not saved.
import { clamp } from './dom.js';
import { screen } from './pictures.js';
import { choiceOf, numbersOf, setting, valueOf } from './scene.js';
import {
  changeView,
  editOrNotify,
  editsPending,
  newGesture,
  notify,
  state,
  view,
} from './store.js';
import { add, length, scale, subtract, turn } from './vector.js';

const GESTURE_PAUSE_MS = 600,
  STEEPEST = Math.PI / 2 - 0.01;
// What is to the right, and what is down.
const FLAT_AXES = {
  xy: [
    [1, 0, 0],
    [0, -1, 0],
  ],
  xz: [
    [1, 0, 0],
    [0, 0, -1],
  ],
  yz: [
    [0, 1, 0],
    [0, 0, -1],
  ],
};

// The camera as it is being moved, which is ahead of the pictures.
let pose = null,
  gesture,
  movedAt = -Infinity,
  version;
// The scene's camera in the last picture that had it.
let seen = null;

function sceneCamera() {
  seen = screen.plate?.pictures.find(({ pane }) => pane === 'camera') ?? seen;
  return seen;
}

const heightSeen = ({ eye, lookAt, focal, parallel }) =>
  (parallel ? 1 : length(subtract(eye, lookAt))) / focal;

export function centreFlatViews() {
  const camera = sceneCamera()?.moment.camera;
  changeView({
    flat: { centre: camera?.lookAt ?? [0, 0, 0.6], extent: camera ? 1.15 * heightSeen(camera) : 2 },
  });
}

export function beginGesture() {
  movedAt = -Infinity;
}

function moved(camera, { orbit = [0, 0], pan = [0, 0], zoom = 1 }) {
  const back = subtract(camera.eye, camera.lookAt),
    distance = length(back) * zoom;
  const around = Math.atan2(back[1], back[0]) - orbit[0],
    rise = Math.asin(back[2] / length(back));
  const up = orbit[1] ? clamp(rise + orbit[1], -STEEPEST, STEEPEST) : rise;
  const right = turn([0, 1, 0], around),
    down = turn([Math.sin(up), 0, -Math.cos(up)], around);
  const height = heightSeen(camera);
  const lookAt = add(add(camera.lookAt, right, -pan[0] * height), down, -pan[1] * height);
  return {
    ...camera,
    lookAt,
    focal: camera.focal / (camera.parallel ? zoom : 1),
    eye: add(lookAt, scale(turn([Math.cos(up), 0, Math.sin(up)], around), distance)),
  };
}

// A camera with keyframes gets one at this time. One that orbits is turned back to its start.
function cameraChanges(camera, time, panned) {
  const back = subtract(camera.eye, camera.lookAt);
  const digits = clamp(3 - Math.floor(Math.log10(length(back))), 0, 15);
  const set = (key, value) => setting([], key, value, time);
  const round = (vector) => vector.map((x) => +x.toFixed(digits));
  const start = add(
    camera.lookAt,
    turn(back, (-numbersOf([], 'camera.orbit') * time * Math.PI) / 180),
  );
  const fixedExtent =
    choiceOf([], 'camera.projection') === 'orthographic' && valueOf([], 'camera.extent') !== 'auto';
  return [
    set('camera.eye', round(start)),
    ...(panned || valueOf([], 'camera.look_at') === 'auto'
      ? [set('camera.look_at', round(camera.lookAt))]
      : []),
    ...(fixedExtent ? [set('camera.extent', +heightSeen(camera).toPrecision(4))] : []),
  ];
}

async function steerCamera(move) {
  const picture = sceneCamera(),
    now = performance.now();
  if (!picture) return;
  if (valueOf([], 'camera.file'))
    return notify('This camera comes from a file. Clear Camera, File to move it.');
  if (now - movedAt > GESTURE_PAUSE_MS) {
    gesture = newGesture();
    const ahead =
      pose && (editsPending() || (version === state.version && picture.version !== version));
    pose = ahead ? pose : { ...picture.moment.camera, panned: false };
  }
  movedAt = move.held ? Infinity : now;
  const camera = (pose = { ...moved(pose, move), panned: pose.panned || Boolean(move.pan) });
  await editOrNotify(() => cameraChanges(camera, picture.moment.time, camera.panned), { gesture });
  version = state.version;
}

// `orbit` is in radians and `pan` in heights of the pane. A flat view pans where a camera orbits.
// Moves that are `held` make one gesture until beginGesture(); others, until a pause.
export function steer(pane, move) {
  if (pane === 'camera') return steerCamera(move);
  const { centre, extent } = view.flat,
    [right, down] = FLAT_AXES[pane],
    { pan = [0, 0], zoom = 1 } = move;
  return changeView({
    flat: {
      centre: add(add(centre, right, -pan[0] * extent), down, -pan[1] * extent),
      extent: clamp(extent * zoom, 1e-4, 1e9),
    },
  });
}
