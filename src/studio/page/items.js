// Adds, removes, hides and changes the kind of layers, objects and lights.
import { ask } from './dialog.js';
import {
  choiceOf,
  isMap,
  kindOf,
  kindRow,
  lookUp,
  pathOf,
  removal,
  rowsOfMethod,
  written,
} from './scene.js';
import { announce, changeView, edit, editOrNotify, schema } from './store.js';

// Makes the edit, first asking for the file if this kind of item is nothing without one.
async function withFile(collection, kind, changes) {
  const rows =
    collection === 'layers' ? schema.methods[kind].rows : schema.collections[collection].rows;
  const row = rows.find(
    ({ key, initial }) => key === 'file' && (initial === null || kind === 'mesh'),
  );
  if (!row) return editOrNotify(() => changes({}));
  return ask({
    title: 'Choose a file',
    text: `${row.help} Name it from ${schema.folder}.`,
    label: 'File',
    action: 'Use it',
    attempt: (file) => edit(() => changes({ file })),
  });
}

export async function addItem(collection, kind) {
  const stem = kind.replace(/-.*/, '').replace('ember', 'embers');
  let name = stem;
  for (let copy = 2; lookUp([collection, name]); copy++) name = `${stem}-${copy}`;
  const owner = [collection, name];
  if (
    await withFile(collection, kind, (more) => [
      [owner, { [kindRow(collection).key]: kind, ...more }],
    ])
  )
    changeView({ selection: { owner } });
}

export const removeItem = (owner) => editOrNotify(() => [removal([], owner)]);
export const isVisible = (owner) => choiceOf(owner, 'visible') !== 'no';

export function toggleVisible(owner) {
  const path = [...owner, 'visible'];
  return editOrNotify(() => [isVisible(owner) ? [path, 'no'] : [path]]);
}

// A new method keeps where the emitter is, and the layer's look where the two methods agree on
// their defaults. Its other keys mean something else, or nothing.
function keysToDrop(owner, method) {
  const next = rowsOfMethod(method);
  const keeps = (row) =>
    next.some(
      ({ key, initial, keyable }) =>
        key === row.key &&
        (keyable || !isMap(written(owner, key))) &&
        ((/^emitter\.(centre|radius)$/.test(key) && written(owner, key) !== 'auto') ||
          (!schema.methods[method].rows.some((own) => own.key === key) &&
            String(initial) === String(row.initial))),
    );
  const kept = rowsOfMethod(kindOf(owner))
    .filter(keeps)
    .map((row) => pathOf(owner, row.key));
  const unwanted = (path) => {
    const within = kept.filter(
      (each) => path.every((key, depth) => key === each[depth]) && lookUp(each) !== undefined,
    );
    if (!within.length) return [path];
    if (within[0].length === path.length) return [];
    return Object.keys(lookUp(path)).flatMap((key) => unwanted([...path, key]));
  };
  return unwanted(owner);
}

export async function switchKind(owner, kind) {
  await withFile(owner[0], kind, (more) => [
    ...(owner[0] === 'layers' ? keysToDrop(owner, kind).map((path) => [path]) : []),
    ...Object.entries({ [kindRow(owner[0]).key]: kind, ...more }).map(([key, value]) => [
      [...owner, key],
      value,
    ]),
  ]);
  announce('state');
}
