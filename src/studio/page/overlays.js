// Guides drawn over a pane: axes, emitters, particles' paths and the air.
import { sleep } from './dom.js';
import { emitterShape, isFromFlame, itemsOf, numbersOf, rowOf, sourceOf } from './scene.js';
import { announce, awaitsUpdate, call, notify, on, state, view } from './store.js';
import { add, cross, dot, length, scale, subtract, unit } from './vector.js';

const AXES = [
  ['x', '#e5706b', [1, 0, 0]],
  ['y', '#8cc97a', [0, 1, 0]],
  ['z', '#72a7ee', [0, 0, 1]],
];
const PATH_COLOURS = ['#ffffffb0', '#ffd98a90', '#c9a7ffa0'];
const GRID_COLOUR = '#ffffff1c';
const NEAREST_M = 1e-3;

// A dark rim keeps a line visible over the flames.
function strokeWithRim(context, colour, thickness) {
  if (colour !== GRID_COLOUR)
    Object.assign(context, { strokeStyle: '#00000058', lineWidth: thickness + 1.5 }).stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: thickness }).stroke();
}

// Draws in the world's metres, through the camera of a picture.
function penFor(context, camera, [left, top, width, height]) {
  const inView = (point) => camera.axes.map((axis) => dot(axis, subtract(point, camera.eye)));
  const onScreen = ([x, y, depth]) => {
    const zoom = (camera.focal * height) / (camera.parallel ? 1 : depth);
    return [left + width / 2 + x * zoom, top + height / 2 + y * zoom];
  };
  const behind = (point) => !camera.parallel && point[2] < NEAREST_M;
  return {
    place: (point) => (behind(inView(point)) ? null : onScreen(inView(point))),
    // Each line is a list of points, and is cut where it passes the eye.
    stroke(lines, colour, thickness = 1) {
      context.beginPath();
      for (const line of lines.map((points) => points.map(inView)))
        for (let index = 1; index < line.length; index++) {
          const [far, near] = [line[index - 1], line[index]].sort(
            (one, other) => other[2] - one[2],
          );
          if (behind(far)) continue;
          context.moveTo(...onScreen(far));
          context.lineTo(
            ...onScreen(
              behind(near)
                ? add(far, subtract(near, far), (far[2] - NEAREST_M) / (far[2] - near[2]))
                : near,
            ),
          );
        }
      strokeWithRim(context, colour, thickness);
    },
    write(text, at, colour) {
      if (!at) return;
      Object.assign(context, {
        fillStyle: colour,
        strokeStyle: '#000000b0',
        lineWidth: 3,
        lineJoin: 'round',
      });
      context.strokeText(text, at[0] + 5, at[1] - 5);
      context.fillText(text, at[0] + 5, at[1] - 5);
    },
  };
}

const range = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const triples = (numbers) =>
  range(numbers.length / 3, (index) => numbers.slice(3 * index, 3 * index + 3));

// A grid on the ground, or in a flat view on its own plane. Returns its spacing.
function drawAxes(pen, camera, pane) {
  const seen = (camera.parallel ? 1 : length(subtract(camera.eye, camera.lookAt))) / camera.focal;
  const power = 10 ** Math.floor(Math.log10(seen / 5));
  const step = power * [5, 2, 1].find((lead) => lead * power <= (seen / 5) * 1.0001);
  const [one, other] = ({ xz: [0, 2], yz: [1, 2] }[pane] ?? [0, 1]).map((axis) => AXES[axis][2]);
  const reach = pane === 'camera' ? 6 : 16;
  const snapped = (axis) => scale(axis, Math.round(dot(camera.lookAt, axis) / step) * step);
  const centre = add(snapped(one), snapped(other));
  const lines = (across, along) =>
    range(2 * reach + 1, (index) =>
      [-1, 1].map((end) =>
        add(add(centre, across, (index - reach) * step), along, end * reach * step),
      ),
    );
  pen.stroke([...lines(one, other), ...lines(other, one)], GRID_COLOUR);
  for (const [name, colour, axis] of AXES) {
    if (pane !== 'camera' && !pane.includes(name)) continue;
    pen.stroke([[[0, 0, 0], scale(axis, 2 * step)]], colour, 1.5);
    pen.write(name, pen.place(scale(axis, 2 * step)), colour);
  }
  return `grid ${+step.toPrecision(3)} m`;
}

// The other methods' emitters are as their keys say.
function simpleSource(owner, moment) {
  if (!rowOf(owner, 'emitter.centre')) return null;
  const read = (key, otherwise) => (rowOf(owner, key) ? numbersOf(owner, key, moment) : otherwise);
  const radius = read('emitter.radius', 0),
    up = unit(read('emitter.direction', [0, 0, 1]));
  const across = Math.hypot(up[0], up[1]) < 1e-9 ? [1, 0, 0] : unit(cross([0, 0, 1], up));
  return {
    centre: read('emitter.centre'),
    axes: [across, cross(up, across), up],
    low: [-radius, -radius, 0],
    high: [radius, radius, 0],
    'emitter.radius': radius,
  };
}

// A ring, a ball of three rings or a box, and a stroke the way that it faces.
function emitterOutline(owner, moment) {
  const source = !isFromFlame(owner) && (sourceOf(owner, moment) ?? simpleSource(owner, moment));
  if (!source) return null;
  const { centre, axes, low, high, 'emitter.radius': radius } = source,
    shape = emitterShape(owner);
  const place = (own) =>
    own.reduce((point, distance, axis) => add(point, axes[axis], distance), centre);
  const ring = (normal) =>
    range(49, (step) =>
      place(
        range(
          3,
          (axis) =>
            radius *
            [0, Math.cos((step * Math.PI) / 24), Math.sin((step * Math.PI) / 24)][
              (axis - normal + 3) % 3
            ],
        ),
      ),
    );
  const corner = (bits) => place(range(3, (axis) => ((bits >> axis) & 1 ? high : low)[axis]));
  const edges = range(8, (bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => [corner(bits), corner(bits | bit)]),
  ).flat();
  const lines = /disc|jet/.test(shape)
    ? [ring(2)]
    : /sphere|burst/.test(shape)
      ? range(3, ring)
      : edges;
  if (shape !== 'mesh')
    lines.push([centre, place([0, 0, high[2] + high[1] * (shape === 'jet' ? 6 : 0.5) || 0.05])]);
  return { lines, label: place([high[0], 0, 0]) };
}

// On the plane that faces the camera best. Returns the fastest speed.
function drawArrows(context, pen, camera, { gap, planes }) {
  const facing = camera.axes[2].map(Math.abs),
    vectors = triples(planes[facing.indexOf(Math.max(...facing))]);
  const arrows = range(vectors.length / 2, (index) => vectors.slice(2 * index, 2 * index + 2));
  const fastest = Math.max(...arrows.map(([, velocity]) => length(velocity)), 1e-9);
  context.beginPath();
  for (const [at, velocity] of arrows) {
    // By the root of the speed, so that the slow air around the plume shows too.
    const reach = 1.3 * gap * Math.sqrt(length(velocity) / fastest);
    const from = pen.place(at),
      to = pen.place(add(at, unit(velocity), reach));
    if (!from || !to) continue;
    const x = 0.25 * (from[0] - to[0]),
      y = 0.25 * (from[1] - to[1]);
    context.moveTo(...from);
    context.lineTo(...to);
    context.moveTo(to[0] + x - y / 2, to[1] + y + x / 2);
    context.lineTo(...to);
    context.lineTo(to[0] + x + y / 2, to[1] + y - x / 2);
  }
  strokeWithRim(context, '#6fbdf5d0', 1);
  return arrows.length ? `air up to ${fastest.toFixed(1)} m/s` : 'no air to show';
}

// Paths take a simulation of their own, so they are fetched only while they are shown.
let traced = { simulation: null, layers: [] },
  tracing = false;

async function trace() {
  const wanted = () =>
    view.overlays.paths && traced.simulation !== state.simulation && !awaitsUpdate();
  if (tracing || !wanted()) return;
  for (tracing = true; wanted(); await sleep(250)) {
    const { simulation } = state;
    const answer = await call('paths').catch(({ message }) => notify(message));
    if (!answer?.pending)
      traced = { simulation, layers: answer?.paths.map((paths) => paths.map(triples)) ?? [] };
    announce('picture');
  }
  tracing = false;
}
on('state view', trace);

export function drawOverlays(context, { pane, moment, arrows }, box) {
  const { camera } = moment,
    pen = penFor(context, camera, box),
    { overlays } = view,
    notes = [];
  if (overlays.axes) notes.push(drawAxes(pen, camera, pane));
  if (overlays.air && arrows) notes.push(drawArrows(context, pen, camera, arrows));
  if (overlays.paths && traced.simulation !== state.simulation) notes.push('tracing paths…');
  else if (overlays.paths)
    traced.layers.forEach((paths, index) =>
      pen.stroke(paths, PATH_COLOURS[index % PATH_COLOURS.length]),
    );
  const labels = [];
  for (const owner of overlays.emitters ? itemsOf('layers') : []) {
    const outline = emitterOutline(owner, moment);
    if (!outline) continue;
    const colour = String(view.selection.owner) === String(owner) ? '#ffffff' : '#7fe0d0';
    pen.stroke(outline.lines, colour, 1.25);
    const at = pen.place(outline.label);
    while (at && labels.some(([x, y]) => Math.abs(x - at[0]) < 50 && Math.abs(y - at[1]) < 13))
      at[1] -= 13;
    if (at) labels.push(at);
    pen.write(owner[1], at, colour);
  }
  pen.write(notes.join('  ·  '), [box[0] + 5, box[1] + box[3] - 5], '#b5b1ab');
}
