// The gallery, saving, and word of edits made outside.
import { arrowThrough, ask, openDialog } from './dialog.js';
import { byId, icon, make, setText } from './dom.js';
import { call, changeView, notify, on, schema, send, state } from './store.js';

export const saveAs = () =>
  ask({
    title: 'Save the scene',
    text: `In ${schema.folder}`,
    label: 'Name',
    value: state.name,
    action: 'Save',
    attempt: (name) => send('save', { name: /\.ya?ml$/i.test(name) ? name : `${name}.yaml` }),
  });

export async function save() {
  // Leaving a box sends what was typed in it, ahead of the save.
  const { activeElement } = document;
  activeElement.blur();
  activeElement.focus();
  if (!state.hasFile) return saveAs();
  return notify((await send('save')) ?? `Saved ${state.name}.`);
}

async function open(dialog, request) {
  if (
    state.edited &&
    !(await ask({
      title: 'Leave this scene?',
      action: 'Discard the changes',
      text: `${state.name} has changes that are not saved.`,
    }))
  )
    return;
  dialog.close();
  const problem = await send('open', request);
  if (problem) notify(problem);
}

export async function openGallery() {
  const { builtins, files } = await call('gallery');
  const card = ({ name, about }) =>
    make(
      'button.card',
      { 'data-name': name, onclick: () => open(dialog, { name, builtin: true }) },
      make(
        'div.still',
        {},
        make('img', {
          src: `gallery/${name}.jpg`,
          alt: '',
          onerror: ({ target }) => target.replaceWith(icon('flame')),
        }),
      ),
      make('strong', {}, name),
      make('span', {}, about),
    );
  const cards = (wanted) =>
    arrowThrough(
      make(
        'div.cards',
        {},
        builtins.filter(({ name }) => name in schema.methods === wanted).map(card),
      ),
    );
  const dialog = openDialog(
    'gallery',
    'Start from a scene',
    make(
      'div.scroll',
      {},
      cards(false),
      make('h3', {}, 'One method at a time'),
      cards(true),
      files.length && make('h3', {}, `In ${schema.folder}`),
      arrowThrough(
        make(
          'div.files',
          {},
          files.map((name) =>
            make(
              'button.framed',
              { 'data-name': name, onclick: () => open(dialog, { name }) },
              name,
            ),
          ),
        ),
      ),
    ),
  );
  dialog.querySelector('.card').focus();
}

let { reloads, openings } = state;
on('state', () => {
  document.title = `${state.edited ? '• ' : ''}${state.name} – Brazier`;
  setText(byId('name'), state.name);
  setText(byId('saved'), state.edited ? 'Edited' : state.hasFile ? 'Saved' : 'Not saved yet');
  byId('saved').classList.toggle('edited', state.edited);
  byId('undo').disabled = !state.canUndo;
  byId('redo').disabled = !state.canRedo;
  if (openings !== state.openings) {
    openings = state.openings;
    changeView({
      frame: state.frames[0],
      range: null,
      playing: false,
      precalculating: false,
      layout: 'camera',
      flat: null,
      accepted: state.simulation,
      selection: { page: 'essentials' },
    });
  }
  if (reloads === state.reloads) return;
  reloads = state.reloads;
  notify(
    `${state.name} was edited outside, and is reloaded.${
      state.clashes
        ? ' Where you both changed a setting the file won; Undo brings yours back.'
        : state.edited
          ? ' Your unsaved changes are kept.'
          : ''
    }`,
  );
});
