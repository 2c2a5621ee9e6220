// Arranges the parameter table's rows into pages and sections. A row that is named nowhere here
// still gets a place, from its key.
import {
  allItems,
  choiceOf,
  emitterShape,
  isFromFlame,
  itemsOf,
  kindOf,
  kindRow,
  rowsOf,
  written,
} from './scene.js';

// Each page takes the keys that begin as it says, and shows `first` at the top.
export const PAGES = {
  essentials: { title: 'Essentials' },
  camera: {
    title: 'Camera',
    takes: /^camera\./,
    first: ['camera.eye', 'camera.look_at', 'camera.fov', 'camera.orbit'],
  },
  air: { title: 'Air', takes: /^air\./, first: ['air.wind', 'air.gust', 'air.gust_time'] },
  timing: {
    title: 'Timing',
    takes: /^(fps|frames|speed|seed|output\.loop)$/,
    first: ['frames', 'fps', 'speed', 'output.loop', 'seed'],
  },
  film: {
    title: 'Film',
    takes: /^(film|plate)\./,
    first: ['film.exposure', 'film.glow', 'film.glow_size', 'film.white_balance'],
  },
  output: {
    title: 'Output',
    takes: /^(?!version$)/,
    first: ['size', 'output.background', 'output.depth'],
  },
};

// What an artist reaches for first in each family of methods, most wanted first.
const ESSENTIALS = {
  flame: [
    'power',
    'emitter.radius',
    'fuel',
    'swirl',
    'shade.brightness',
    'patchiness',
    'height',
    'rise',
    'turbulence.amplitude',
    'population',
    'births.mean',
    'life',
  ],
  smoke: ['amount', 'shade.extinction', 'shade.colour', 'births.mean', 'life', 'emitter.radius'],
  ember: ['births.mean', 'population', 'shade.brightness', 'speed', 'life'],
  import: ['file', 'radius', 'shade.extinction'],
};
const FAMILY_TITLES = { flame: 'Fire', smoke: 'Smoke', ember: 'Embers' };

// The keys that only some kinds of item use.
const USED_BY = {
  layers: {
    'emitter.size': /box/,
    'emitter.length': /line/,
    'emitter.turn': /box|line/,
    'emitter.radius': /^(?!box|mesh)/,
    'emitter.centre': /^(?!mesh)/,
    'emitter.direction': /^(?!mesh)/,
  },
  objects: {
    size: /box/,
    radius: /sphere|capsule|cylinder|logs|coals|stones/,
    length: /capsule|cylinder/,
    count: /logs|coals|stones/,
    file: /mesh/,
    up: /mesh/,
  },
  lights: { direction: /sun/, angle: /sun/, position: /point/, radius: /point/ },
};

const LABELS = {
  fps: 'Frame rate',
  'camera.fov': 'Field of view',
  'births.mean': 'Birth rate',
  draw: 'Draw as',
  'shade.reference': 'Reference heat',
  'shade.cast': 'Cast light',
  'shade.fuel': 'Fuel type',
  'output.depth': 'Bit depth',
};

export const familyOf = (owner) => kindOf(owner).split('-')[0];
const sentence = (words) => words[0].toUpperCase() + words.slice(1).replace(/[._]/g, ' ');

// Without the words that its section's title already says.
export function labelOf(key, section) {
  const words = key.replace(/^(camera|air|film|output|shade|style)\./, '');
  const own = `${section.toLowerCase()}.`;
  return LABELS[key] ?? sentence(words.startsWith(own) ? words.slice(own.length) : words);
}

// A shading row's help begins by naming the models that read it.
function applies(owner, row) {
  if (!owner.length || written(owner, row.key) !== undefined) return true;
  if (owner[0] !== 'layers')
    return USED_BY[owner[0]]?.[row.key]?.test(kindOf(owner).toLowerCase()) ?? true;
  if (isFromFlame(owner) && /^(emitter\.|spread\.|power|start|duration|patchiness)/.test(row.key))
    return false;
  if (USED_BY.layers[row.key]?.test(emitterShape(owner)) === false) return false;
  if (row.key.startsWith('style.')) return choiceOf(owner, 'draw') !== 'volume';
  const model = choiceOf(owner, 'shade.model');
  return (
    !row.key.startsWith('shade.') ||
    !row.help.startsWith('For `') ||
    model === 'auto' ||
    row.help
      .match(/For `[^:]*:/g)
      .join()
      .includes(`\`${model}\``)
  );
}

const usableRows = (owner) =>
  rowsOf(owner).filter((row) => row.key !== 'visible' && applies(owner, row));
const pick = (rows, keys) => keys.flatMap((key) => rows.filter((row) => row.key === key));
const pageOf = (row) => Object.keys(PAGES).find((page) => PAGES[page].takes?.test(row.key));

// The `first` rows with no title, and then the rest under the titles that `titleOf` gives them.
function sections(owner, rows, first, titleOf, order = []) {
  const top = pick(rows, first);
  const rest = rows.filter((row) => !top.includes(row));
  return [
    { title: '', owner, rows: top },
    ...[...new Set([...order, ...rest.map(titleOf)])].map((title) => ({
      title,
      owner,
      rows: rest.filter((row) => titleOf(row) === title),
    })),
  ];
}

function essentialsOf(owner, most) {
  return pick(usableRows(owner), ESSENTIALS[familyOf(owner)] ?? []).slice(0, most);
}

function layerSections(owner) {
  const family = FAMILY_TITLES[familyOf(owner)] ?? 'Particles';
  const titleOf = ({ key }) =>
    /^(warm_up|steps|start|duration)$/.test(key)
      ? 'Timing'
      : ({
          emitter: 'Emitter',
          births: 'Emitter',
          shade: 'Shading',
          style: 'Style',
          spread: 'Spread',
          thinning: 'Thinning',
        }[key.split('.')[0]] ?? family);
  const first = ['method', 'draw', ...essentialsOf(owner, 4).map((row) => row.key)];
  return sections(owner, usableRows(owner), first, titleOf, [
    'Emitter',
    family,
    'Timing',
    'Shading',
    'Style',
  ]);
}

function sceneSections(page) {
  const titleOf = ({ key }) => {
    const words = key.split('.').filter((word) => word !== page);
    return words.length > 1 ? sentence(words[0]) : 'More';
  };
  return sections(
    [],
    rowsOf([]).filter((row) => pageOf(row) === page),
    PAGES[page].first,
    titleOf,
  );
}

function essentialSections() {
  const scene = (title, ...keys) => ({ title, owner: [], rows: pick(rowsOf([]), keys) });
  return [
    ...itemsOf('layers').map((owner) => ({
      title: owner[1],
      owner,
      rows: essentialsOf(owner, familyOf(owner) === 'flame' ? 5 : 2),
    })),
    scene('Air', 'air.wind', 'air.gust', 'seed'),
    scene('Look', 'film.exposure', 'film.glow', 'camera.fov'),
  ];
}

// A list of sections, each with a title, an owner and rows.
export function sectionsFor({ page, owner }, query) {
  const words = query
    .toLowerCase()
    .split(/\s+/)
    .filter((word) => word);
  const matches = (holder) => (row) =>
    row.key !== 'version' &&
    words.every((word) =>
      `${holder[1] ?? ''} ${row.key} ${labelOf(row.key, '')}`.toLowerCase().includes(word),
    );
  let all;
  if (words.length)
    all = [[], ...allItems()].map((holder) => ({
      title: holder[1] ?? 'Scene',
      owner: holder,
      rows: usableRows(holder).filter(matches(holder)),
    }));
  else if (page) all = page === 'essentials' ? essentialSections() : sceneSections(page);
  else if (owner[0] === 'layers') all = layerSections(owner);
  else all = sections(owner, usableRows(owner), [kindRow(owner[0]).key], () => 'Settings');
  return all.filter((section) => section.rows.length);
}
