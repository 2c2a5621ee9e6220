// Ties the buttons and keys to what they do, and starts the page.
import { openDialog } from './dialog.js';
import { byId, icon, make } from './dom.js';
import { openGallery, save, saveAs } from './files.js';
import { toggleVisible } from './items.js';
import { centreFlatViews, steer } from './navigation.js';
import { selectNext } from './outliner.js';
import { panes, run } from './pictures.js';
import { openRender } from './render.js';
import { announce, changeView, on, playRange, send, state, view, watch } from './store.js';
import './timeline.js';
import { goTo, togglePlay, update } from './transport.js';
import './viewport.js';

const layout = (name, keys, about) => ({
  id: `view-${name}`,
  keys,
  about,
  pressed: () => view.layout === name,
  act() {
    if (!view.flat) centreFlatViews();
    changeView({ layout: name });
  },
});
const overlay = (name, keys, about) => ({
  id: `show-${name}`,
  keys,
  about,
  pressed: () => view.overlays[name],
  act: () => changeView({ overlays: { ...view.overlays, [name]: !view.overlays[name] } }),
});

// Each has the id of its button, if it has one. Those with no `act` are handled where they apply.
const COMMANDS = {
  Scene: [
    { id: 'undo', keys: ['Ctrl+Z'], about: 'Undo', act: () => send('undo') },
    {
      id: 'redo',
      keys: ['Ctrl+Shift+Z', 'Ctrl+Y'],
      about: 'Redo',
      act: () => send('undo', { redo: true }),
    },
    { id: 'save', keys: ['Ctrl+S'], about: 'Save', act: save },
    { id: 'save-as', keys: ['Ctrl+Shift+S'], about: 'Save as', act: saveAs },
    { id: 'gallery', keys: ['G'], about: 'Gallery', act: openGallery },
    { id: 'render', keys: ['R'], about: 'Render to files', act: openRender },
    { id: 'shortcuts', keys: ['?'], about: 'Keyboard shortcuts', act: showShortcuts },
  ],
  Settings: [
    { keys: ['/'], about: 'Find a setting', act: () => byId('search').select() },
    { keys: ['['], about: 'Previous page or layer', act: () => selectNext(-1) },
    { keys: [']'], about: 'Next page or layer', act: () => selectNext(1) },
    {
      keys: ['H'],
      about: 'Hide or show the layer',
      act: () => view.selection.owner && toggleVisible(view.selection.owner),
    },
    { keys: ['Delete'], about: 'Remove it, in the list' },
    { keys: ['↑', '↓'], about: 'Nudge a number; Shift for more' },
    { keys: ['Escape'], about: 'Leave a box for the viewport' },
  ],
  Viewport: [
    layout('camera', ['1'], 'Camera'),
    layout('xy', ['2'], 'XY, from above'),
    layout('xz', ['3'], 'XZ, from the front'),
    layout('yz', ['4'], 'YZ, from the side'),
    layout('four', ['5'], 'Four in one'),
    { id: 'recentre', keys: ['F'], about: 'Centre XY, XZ and YZ', act: centreFlatViews },
    {
      id: 'widen',
      keys: ['W'],
      about: 'Hide or show the panels',
      pressed: () => view.wide,
      act: () => changeView({ wide: document.body.classList.toggle('wide') }),
    },
    { keys: ['Drag', 'Arrows'], about: 'Orbit; with Shift, pan' },
    {
      keys: ['+', '='],
      about: 'Zoom in, or use the wheel',
      act: () => steer(panes()[0], { zoom: 0.9 }),
    },
    { keys: ['-'], about: 'Zoom out', act: () => steer(panes()[0], { zoom: 1 / 0.9 }) },
  ],
  Guides: [
    overlay('axes', ['X'], 'Axes and grid'),
    overlay('emitters', ['E'], 'Emitter outlines'),
    overlay('paths', ['T'], 'Particle paths'),
    overlay('air', ['A'], 'Air arrows'),
    {
      id: 'pin',
      keys: ['P'],
      about: 'Pin this version, to wipe against',
      pressed: () => state.pinned > 0,
      act: () => send('pin', { pinned: !state.pinned }),
    },
  ],
  Time: [
    { id: 'play', keys: ['Space'], about: 'Start or stop', act: togglePlay },
    {
      id: 'step',
      keys: ['.', 'ArrowRight'],
      about: 'Single step',
      act: () => goTo(view.frame + 1),
    },
    { id: 'back', keys: [',', 'ArrowLeft'], about: 'Step back', act: () => goTo(view.frame - 1) },
    {
      id: 'reset',
      keys: ['Home'],
      about: 'Reset to the first frame',
      act: () => goTo(playRange()[0]),
    },
    { keys: ['End'], about: 'Go to the last frame', act: () => goTo(playRange()[1]) },
    {
      id: 'precalculate',
      keys: ['C'],
      about: 'Precalculate the range',
      act: () => changeView({ precalculating: !view.precalculating }),
    },
    {
      id: 'live',
      keys: ['L'],
      about: 'Simulate each edit at once',
      act: () => changeView({ live: !view.live }),
    },
    { id: 'update', keys: ['U'], about: 'Update: run the edits, reread files', act: update },
  ],
};
const commands = Object.values(COMMANDS).flat();

function showShortcuts() {
  const cap = (key) => make('kbd', {}, { ArrowLeft: '←', ArrowRight: '→' }[key] ?? key);
  openDialog(
    'shortcuts',
    'Keyboard',
    make(
      'div.columns',
      {},
      Object.entries(COMMANDS).map(([title, group]) =>
        make(
          'section',
          {},
          make('h3', {}, title),
          group.map(({ keys, about }) => make('p', {}, make('span', {}, about), keys.map(cap))),
        ),
      ),
    ),
  );
}

// Keys go to whatever is being typed in, and Space to a button that the keyboard is on.
document.onkeydown = (event) => {
  if (event.defaultPrevented || event.altKey || document.querySelector('dialog')) return;
  const control = event.ctrlKey || event.metaKey,
    { target } = event;
  if (event.key === 'Escape') return byId('picture').focus();
  const key =
    event.key === ' ' ? 'Space' : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const name = control ? `Ctrl+${event.shiftKey ? 'Shift+' : ''}${key}` : key;
  if (!control && target.matches('input, select')) return;
  if (name === 'Space' && target.matches('button, summary') && target !== clicked) return;
  const command = commands.find(({ keys, act }) => act && keys.includes(name));
  if (!command) return;
  event.preventDefault();
  command.act();
};
let clicked;
document.onpointerdown = ({ target }) => {
  clicked = target.closest('button, summary');
};

for (const button of document.querySelectorAll('[data-icon]'))
  button.prepend(icon(button.dataset.icon));
for (const { id, keys, about, act } of commands.filter((command) => command.id))
  Object.assign(byId(id), { onclick: () => act(), title: `${about} (${keys[0]})` });
on('state view', () => {
  for (const { id, pressed } of commands) if (pressed) byId(id).ariaPressed = pressed();
});

announce('state');
announce('view');
run();
watch();
