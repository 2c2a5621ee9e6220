// Decides which picture to ask for next: a quick one of whatever is wanted now, then the frames
// for playback, and when there is nothing else to do a finer one.
import { clamp, sleep } from './dom.js';
import { numbersOf } from './scene.js';
import {
  announce,
  awaitsUpdate,
  call,
  changeView,
  on,
  playRange,
  schema,
  state,
  view,
} from './store.js';

const [STAND_IN, QUICK, REEL, FINE] = [0, 1, 2, 3];
const QUICK_SECONDS = 0.08,
  IDLE_MS = 200,
  STAND_IN_MS = 900,
  REEL_BYTES = 400e6,
  MOST_PIXELS_A_SIDE = 4096;

// A plate is one frame, as a picture for each pane and another for the pinned version.
export const screen = { plate: null, bitmaps: [], problem: '' };
// The plates that are kept for playback, by frame. They all have the present look.
export const reel = new Map();

let look = '',
  failedAt = '',
  reelBytes = 0,
  quickPixels = 480 * 270,
  shownAt = 0,
  movedAt = 0;
let rebuffs = 0;
let wake = () => {};

export const panes = () => (view.layout === 'four' ? ['camera', 'xy', 'xz', 'yz'] : [view.layout]);

// Of one pane. No picture is larger than the scene's own.
function sizeFor(level) {
  const full = numbersOf([], 'size'),
    across = view.layout === 'four' ? 2 : 1;
  const most = Math.min(1, MOST_PIXELS_A_SIDE / Math.max(...full));
  const fine = Math.min(most, (view.size[0] * devicePixelRatio) / across / full[0]);
  const kept = Math.min(most, view.rows / across / Math.min(...full));
  const quick = Math.sqrt(
    quickPixels / (full[0] * full[1] * panes().length * (state.pinned ? 2 : 1)),
  );
  const scale = level === FINE ? fine : level === REEL ? kept : Math.min(fine, kept, quick);
  return full.map((side) => Math.max(Math.round(side * scale), 1));
}

function describeLook() {
  const flat = view.layout !== 'camera' && view.flat;
  return JSON.stringify([
    state.version,
    state.pinned,
    view.layout,
    flat,
    view.overlays.air,
    sizeFor(REEL),
  ]);
}

// Resolves to a plate, or to null if it is not to be had just now.
async function fetchPlate({ frame, level, standIn = false, ahead = 0 }) {
  const plate = {
    look,
    level,
    frame,
    layout: view.layout,
    size: sizeFor(level),
    pictures: [],
    seconds: 0,
    finished: level === FINE,
    simulation: state.simulation,
  };
  const quality = level === FINE ? ['draft', 'good', 'final'][schema.quality] : 'draft';
  const orders = panes().flatMap((pane) =>
    (state.pinned ? [false, true] : [false]).map((pinned) => ({
      pane,
      pinned,
      view: pane === 'camera' ? undefined : { plane: pane, ...view.flat },
    })),
  );
  for (const { pane, ...order } of orders) {
    if (level > QUICK && plate.look !== look) return null;
    const picture = await call('picture', {
      ...order,
      frame,
      size: plate.size,
      quality,
      standIn,
      ahead,
      refinement: level > QUICK,
      lossless: level === FINE,
      arrows: view.overlays.air && !order.pinned,
    });
    if (picture.pending) return null;
    if (picture.frame !== frame) Object.assign(plate, { level: STAND_IN, frame: picture.frame });
    plate.pictures.push({ ...picture, pane, pinned: order.pinned });
    plate.seconds += picture.renderSeconds;
  }
  const { moment, particles, simulateSeconds } = plate.pictures[0];
  return Object.assign(plate, { moment, particles, simulateSeconds });
}

export const decode = (plate) =>
  Promise.all(plate.pictures.map(({ image }) => createImageBitmap(new Blob([image]))));
export const isCurrent = (plate) => plate?.look === look;

export function show(plate, bitmaps) {
  screen.bitmaps.forEach((bitmap) => bitmap.close());
  Object.assign(screen, { plate, bitmaps });
  shownAt = performance.now();
  announce('picture');
}

function keep(plate) {
  const bytesOf = ({ pictures }) => pictures.reduce((sum, { image }) => sum + image.length, 0);
  reel.set(plate.frame, plate);
  reelBytes += bytesOf(plate);
  for (const [frame, oldest] of reel) {
    if (reelBytes <= REEL_BYTES) break;
    reel.delete(frame);
    reelBytes -= bytesOf(oldest);
    view.precalculating = false;
  }
  announce('picture');
}

// Playing looks a little ahead of the playhead; precalculating takes the whole range.
function missingFrame() {
  const [first, last] = playRange(),
    count = last - first + 1;
  const start = view.playing ? clamp(view.frame, first, last) - first : 0;
  for (let step = 0; step < (view.precalculating ? count : Math.min(count, 240)); step++) {
    const frame = first + ((start + step) % count);
    if (!reel.has(frame)) return frame;
  }
  return null;
}

function nextJob() {
  const { plate } = screen,
    { frame } = view,
    now = performance.now();
  if (!view.size[0] || awaitsUpdate() || failedAt === look + frame) return null;
  if (!isCurrent(plate) || plate.frame !== frame || plate.level === STAND_IN) {
    if (reel.has(frame)) return { frame, level: REEL, kept: reel.get(frame) };
    // While the simulation catches up, show how far it is now and then, and at once for a new look.
    const relooked = !isCurrent(plate) && plate?.simulation === state.simulation;
    return {
      frame,
      level: QUICK,
      standIn: relooked || now - Math.max(shownAt, movedAt) > STAND_IN_MS,
    };
  }
  const missing = view.playing || view.precalculating ? missingFrame() : null;
  if (missing !== null)
    return { frame: missing, level: REEL, ahead: Math.min(2, playRange()[1] - missing) };
  if (view.precalculating) changeView({ precalculating: false });
  if (view.playing || (plate.level === FINE && String(plate.size) === String(sizeFor(FINE))))
    return null;
  return {
    frame,
    level: reel.has(frame) ? FINE : REEL,
    wait: Math.max(shownAt, movedAt) + IDLE_MS - now,
  };
}

async function perform(job) {
  const asked = look + view.frame;
  try {
    const plate = job.kept ?? (await fetchPlate(job));
    // Another window's pictures cancel this one's refinements, so each must in time give way.
    if (!plate && job.level > QUICK && asked === look + job.frame)
      await sleep(Math.random() * 300 * ++rebuffs);
    if (!plate) return await sleep(5);
    rebuffs = 0;
    if (job.level === QUICK) {
      const pixels = plate.size[0] * plate.size[1] * plate.pictures.length;
      quickPixels = clamp(
        pixels * clamp(QUICK_SECONDS / plate.seconds, 0.4, 1.5),
        320 * 180,
        1920 * 1080,
      );
    }
    if (plate.level === REEL && !job.kept && isCurrent(plate)) keep(plate);
    // While the user drags, a picture that is a moment old is better than none.
    const wanted = () =>
      job.level === QUICK || job.kept || (isCurrent(plate) && plate.frame === view.frame);
    if (!wanted()) return;
    const bitmaps = await decode(plate);
    if (wanted()) show(plate, bitmaps);
    else bitmaps.forEach((bitmap) => bitmap.close());
    setProblem('');
  } catch (error) {
    if (!asked.startsWith(look)) return;
    failedAt = asked;
    changeView({ playing: false, precalculating: false });
    setProblem(error.message);
  }
}

function setProblem(problem) {
  if (problem === screen.problem) return;
  screen.problem = problem;
  announce('state');
}

export async function run() {
  for (;;) {
    const changed = new Promise((resolve) => {
      wake = resolve;
    });
    const job = nextJob();
    if (!job) await (view.playing ? Promise.race([changed, sleep(100)]) : changed);
    else if (job.wait > 0) await Promise.race([changed, sleep(job.wait)]);
    else if (job.level === QUICK || job.kept) await perform(job);
    else await Promise.race([changed, perform(job)]);
  }
}

let wish = '',
  frames = String(state.frames),
  simulation = state.simulation;
on('state view', () => {
  if (frames !== String(state.frames)) {
    frames = String(state.frames);
    view.frame = clamp(view.frame, ...state.frames);
    view.range &&= view.range.map((frame) => clamp(frame, ...state.frames));
  }
  if (view.live) view.accepted = state.simulation;
  if (simulation !== state.simulation) {
    simulation = state.simulation;
    view.precalculating = false;
    if (view.playing) view.frame = playRange()[0];
  }
  if (look !== describeLook()) {
    look = describeLook();
    screen.problem = '';
    reel.clear();
    reelBytes = 0;
  }
  // The playhead's own steps must not interrupt the frame that is being made ahead of it.
  const wished = JSON.stringify([
    look,
    view.playing || view.frame,
    view.precalculating,
    playRange(),
    sizeFor(FINE),
    awaitsUpdate(),
  ]);
  if (wished === wish) return;
  wish = wished;
  movedAt = performance.now();
  wake();
});
