// Draws the picture, the wipe and the readouts, and turns the pointer and keys into camera moves.
import { byId, clamp, follow, prepareCanvas, setText } from './dom.js';
import { beginGesture, steer } from './navigation.js';
import { drawOverlays } from './overlays.js';
import { isCurrent, panes, reel, screen } from './pictures.js';
import { numbersOf } from './scene.js';
import { awaitsUpdate, changeView, link, on, playRange, schema, state, view } from './store.js';
import { pace } from './transport.js';

const canvas = byId('picture'),
  stage = byId('stage'),
  wipe = byId('wipe');
const MARGIN = 12;
let room = [0, 0];

// The picture has the scene's shape, and is as large as fits.
function fit() {
  const full = numbersOf([], 'size');
  const zoom = Math.min(...room.map((side, axis) => (side - 2 * MARGIN) / full[axis]));
  const size = full.map((side) => Math.max(Math.round(side * zoom), 0));
  if (String(size) === String(view.size)) return;
  [canvas.style.width, canvas.style.height] = size.map((side) => `${side}px`);
  changeView({ size });
}

function boxOf(layout, index) {
  const [width, height] = view.size;
  return layout === 'four'
    ? [((index % 2) * width) / 2, ((index >> 1) * height) / 2, width / 2, height / 2]
    : [0, 0, width, height];
}

function clipped(context, box, draw) {
  context.save();
  context.beginPath();
  context.rect(...box);
  context.clip();
  draw();
  context.restore();
}

function draw() {
  const [width, height] = view.size,
    { plate, bitmaps } = screen;
  const context = prepareCanvas(canvas, width, height);
  const current = plate?.pictures.filter(({ pinned }) => !pinned) ?? [];
  plate?.pictures.forEach(({ pane, pinned }, index) => {
    const box = boxOf(
      plate.layout,
      current.findIndex((picture) => picture.pane === pane),
    );
    if (!pinned) context.drawImage(bitmaps[index], ...box);
    else if (state.pinned)
      clipped(context, [0, 0, view.wipe * width, height], () =>
        context.drawImage(bitmaps[index], ...box),
      );
  });
  current.forEach((picture, index) => {
    const box = boxOf(plate.layout, index);
    clipped(context, box, () => drawOverlays(context, picture, box));
    if (plate.layout !== 'four') return;
    context.fillStyle = '#b5b1ab';
    context.fillText(
      picture.pane === 'camera' ? 'Camera' : picture.pane.toUpperCase(),
      box[0] + 10,
      box[1] + 18,
    );
    context.strokeStyle = '#2e2d2f';
    context.strokeRect(...box);
  });
  wipe.hidden = !state.pinned;
  wipe.style.left = `${100 * view.wipe}%`;
  wipe.ariaValueNow = Math.round(100 * view.wipe);
}

// What is going on, and whether that is still work.
function activity() {
  const { plate } = screen,
    [first, last] = playRange();
  if (screen.problem) return ['Showing the last good picture', false];
  if (awaitsUpdate()) return ['The simulation has changed. Press Update to run it.', false];
  if (!plate || plate.simulation !== state.simulation || plate.frame < state.frames[0])
    return ['Lighting the fire', true];
  if (plate.frame !== view.frame && !reel.has(view.frame)) {
    const held = state.held.some(([from, to]) => from <= view.frame && view.frame <= to);
    return [held ? 'Rendering' : `Simulating to frame ${view.frame}`, true];
  }
  const ready = [...reel.keys()].filter((frame) => frame >= first && frame <= last).length;
  if (view.precalculating) return [`Precalculating: ${ready} of ${last - first + 1} frames`, true];
  if (view.playing) return [`Playing at ${pace.measured.toFixed(1)} fps`, ready <= last - first];
  const finished = isCurrent(plate) && plate.finished && plate.frame === view.frame;
  return [
    `${finished ? ['Draft', 'Good', 'Final'][schema.quality] : 'Refining'} · ${plate.size.join(' × ')}`,
    !finished,
  ];
}

function report() {
  const { plate } = screen,
    [text, busy] = activity(),
    ms = (seconds) => `${Math.round(1000 * seconds)} ms`;
  setText(byId('activity'), text);
  stage.ariaBusy = busy;
  byId('activity').classList.toggle('busy', busy);
  setText(byId('particles'), plate ? `${plate.particles.toLocaleString('en')} particles` : '');
  setText(
    byId('frame-time'),
    plate ? `simulate ${ms(plate.simulateSeconds)} · render ${ms(plate.seconds)}` : '',
  );
  const trouble =
    link.problem ||
    screen.problem ||
    (state.fileProblem &&
      `The file was edited outside, and cannot be loaded. ${state.fileProblem}`);
  for (const [id, message] of [
    ['trouble', trouble],
    ['notice', view.notice],
  ]) {
    setText(byId(id), message);
    byId(id).hidden = !message;
  }
}

function paneAt({ offsetX, offsetY }) {
  const index = (offsetX >= view.size[0] / 2) + 2 * (offsetY >= view.size[1] / 2);
  return panes()[index] ?? panes()[0];
}

canvas.oncontextmenu = (event) => event.preventDefault();
canvas.onpointerdown = (down) => {
  const pane = paneAt(down),
    height = boxOf(view.layout, 0)[3];
  beginGesture();
  follow(
    down,
    (move, across, downward) => {
      const pans = down.button || move.shiftKey || pane !== 'camera';
      steer(
        pane,
        pans
          ? { pan: [across / height, downward / height], held: true }
          : { orbit: [across / 180, downward / 180], held: true },
      );
    },
    beginGesture,
  );
};
canvas.addEventListener(
  'wheel',
  (event) => {
    event.preventDefault();
    steer(paneAt(event), {
      zoom: Math.exp(clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 900),
    });
  },
  { passive: false },
);
canvas.onkeydown = (event) => {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
    event.key
  ];
  if (!way || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [pane] = panes();
  steer(
    pane,
    event.shiftKey || pane !== 'camera'
      ? { pan: way.map((x) => x / 25) }
      : { orbit: way.map((x) => (-x * Math.PI) / 36) },
  );
};

const wipeTo = (share) => changeView({ wipe: clamp(share, 0, 1) });
wipe.onpointerdown = (down) =>
  follow(down, ({ clientX }) =>
    wipeTo((clientX - canvas.getBoundingClientRect().left) / view.size[0]),
  );
wipe.onkeydown = (event) => {
  const step = { ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  wipeTo(view.wipe + step);
};

new ResizeObserver(() => {
  room = [stage.clientWidth, stage.clientHeight];
  fit();
}).observe(stage);
on('state', fit);
on('view picture', draw);
on('state view picture', report);
