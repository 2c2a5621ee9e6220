// Reads the scene through the parameter table. An owner is [] for the scene itself, or a collection
// and a name, as in ['layers', 'flame']. Every scalar is a string, as it was written.
import { schema, state } from './store.js';

export const isMap = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const isKeyed = (value) => isMap(value) && 'keys' in value;

export const lookUp = (path, tree = state.tree) =>
  path.reduce(
    (node, key) => (isMap(node) && Object.hasOwn(node, key) ? node[key] : undefined),
    tree,
  );

export const pathOf = (owner, key) => [...owner, ...key.split('.')];
export const fieldId = (owner, key) => [...owner, key].join('/');

export function itemsOf(collection) {
  const items = lookUp([collection]);
  return isMap(items) ? Object.keys(items).map((name) => [collection, name]) : [];
}

export const allItems = () => Object.keys(schema.collections).flatMap(itemsOf);

// The row that says what an item is: a layer's method, an object's shape or a light's kind.
export function kindRow(collection) {
  if (collection !== 'layers')
    return schema.collections[collection].rows.find((row) => row.initial === null);
  return {
    key: 'method',
    type: 'choice',
    initial: null,
    simulated: true,
    unit: Object.keys(schema.methods).join('|'),
    help: 'How its particles are made.',
  };
}

export const kindOf = (owner) => lookUp([...owner, kindRow(owner[0]).key]);
export const choicesOf = (row) => row.unit.split('|');

export function rowsOfMethod(name) {
  const { rows, defaults } = schema.methods[name];
  return [kindRow('layers'), ...rows, ...schema.collections.layers.rows].map((row) =>
    row.key in defaults ? { ...row, initial: defaults[row.key] } : row,
  );
}

export function rowsOf(owner) {
  if (!owner.length) return schema.rows;
  return owner[0] === 'layers' ? rowsOfMethod(kindOf(owner)) : schema.collections[owner[0]].rows;
}

export const rowOf = (owner, key) => rowsOf(owner).find((row) => row.key === key);
export const written = (owner, key) => lookUp(pathOf(owner, key));
export const valueOf = (owner, key) =>
  written(owner, key) ?? rowOf(owner, key)?.initial ?? undefined;

// Choices are read in any case, and a switch may be written true or false.
export function choiceOf(owner, key) {
  const word = String(valueOf(owner, key)).toLowerCase();
  return { true: 'yes', false: 'no' }[word] ?? word;
}

// As numbers. Keyframes and `auto` are as at the `moment` of a picture; if unknown there, NaN.
export function numbersOf(owner, key, moment) {
  let value = valueOf(owner, key);
  if (isKeyed(value) || value === 'auto') {
    const width = { pair: 2, vector: 3 }[rowOf(owner, key).type];
    const now = moment?.values[fieldId(owner, key)];
    if (now) value = width ? now.slice(0, width) : now[0];
    else value = isKeyed(value) ? Object.values(value.keys)[0] : sourceOf(owner, moment)?.[key];
  }
  return Array.isArray(value) ? value.map(Number) : Number(value);
}

// Smoke that comes from the flames makes no use of its own emitter.
export const isFromFlame = (owner) =>
  rowOf(owner, 'from') &&
  choiceOf(owner, 'from') !== 'emitter' &&
  itemsOf('layers').some((layer) => kindOf(layer) === 'flame-flow');

// Where the emitter of a flow method is.
export const sourceOf = (owner, moment) =>
  owner[0] === 'layers' ? lookUp([owner[1]], moment?.emitters ?? {}) : undefined;

export const emitterShape = (owner) =>
  valueOf(owner, 'emitter.object')
    ? 'mesh'
    : rowOf(owner, 'emitter.shape')
      ? choiceOf(owner, 'emitter.shape')
      : 'disc';

// The change that removes an entry, and with it the groups that it leaves empty.
export function removal(owner, path) {
  let gone = path;
  while (
    gone.length > owner.length + 1 &&
    Object.keys(lookUp(gone.slice(0, -1)) ?? {}).length === 1
  )
    gone = gone.slice(0, -1);
  return [gone];
}

// The change that gives a key its value at a time: a keyframe if it has those, else the value.
export function setting(owner, key, value, time) {
  const old = written(owner, key);
  if (!isKeyed(old)) return [pathOf(owner, key), value];
  const near = Object.keys(old.keys).find((when) => Math.abs(when - time) < 1e-3);
  return [pathOf(owner, key), { ...old, keys: { ...old.keys, [near ?? +time.toFixed(4)]: value } }];
}

// Every keyframe's time, in the fire's seconds.
export function keyTimes(node = state.tree) {
  if (isKeyed(node) && isMap(node.keys)) return Object.keys(node.keys).map(Number);
  return isMap(node) ? Object.values(node).flatMap((child) => keyTimes(child)) : [];
}
