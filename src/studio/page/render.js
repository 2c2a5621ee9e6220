// The dialog that renders to files, and the progress on the Render button.
import { openDialog } from './dialog.js';
import { byId, make, makeSelect, setText } from './dom.js';
import { save } from './files.js';
import { numbersOf } from './scene.js';
import { call, notify, on, schema, send, state, view } from './store.js';

const duration = (seconds) =>
  seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
const running = () => state.render?.stage === 'running';

function summary({ stage, done, count, seconds, output, message }) {
  if (stage === 'done') return `Wrote ${output} in ${duration(seconds)}.`;
  if (stage === 'cancelled') return `Cancelled after ${done} of ${count} frames.`;
  if (stage === 'failed') return message;
  return done
    ? `Frame ${done} of ${count}, about ${duration((seconds / done) * (count - done))} left`
    : 'Lighting the fire…';
}

const formats = schema.formats.map((format) => ({
  ...format,
  ending: `${format.video ? '' : '.####'}${format.extension}`,
}));
const format = make(
  'select',
  { id: 'render-format' },
  formats.map(({ name, video }, index) =>
    make('option', { value: index }, `${name} ${video ? 'video' : 'stills'}`),
  ),
);
const output = make('input', { id: 'render-output', required: true, spellcheck: false });
const frames = make('input', { id: 'render-frames', spellcheck: false });
const quality = makeSelect(['draft', 'good', 'final'], { id: 'render-quality' });
const size = make('span.note');
const command = make('code', { id: 'render-command' });
const unsaved = make(
  'p.note',
  {},
  'The command reads the saved file, and this scene is not saved. ',
  make('button.link', { type: 'button', onclick: save }, 'Save it'),
);
const complaint = make('p.complaint', { role: 'alert' });
const progress = make('progress', { 'aria-label': 'Frames rendered' });
const status = make('p', { id: 'render-status', role: 'status' });
const cancel = make(
  'button.framed',
  { id: 'render-cancel', type: 'button', onclick: () => send('cancel') },
  'Cancel render',
);
const start = make('button.primary', { id: 'render-start' }, 'Render');
const copy = () =>
  navigator.clipboard.writeText(command.textContent).then(() => notify('Copied the command.'));
const line = (label, ...controls) => make('label.line', {}, make('span', {}, label), ...controls);
const form = make(
  'form',
  {},
  line('Format', format),
  line('File', output),
  make('p.note.under', {}, `In ${schema.outputFolder}`),
  line('Frames', frames),
  line('Quality', quality),
  line('Size', size),
  make(
    'h3',
    {},
    'The same from the command line',
    make('button.link', { type: 'button', onclick: copy }, 'Copy'),
  ),
  command,
  unsaved,
  complaint,
  progress,
  make('div.actions', {}, status, cancel, start),
);

const order = () => ({ output: output.value, frames: frames.value.trim(), quality: quality.value });
let asked = 0,
  namedFor;

async function showCommand() {
  const ticket = ++asked;
  const answer = await call('command', order()).catch(({ message }) => ({ message }));
  if (ticket !== asked) return;
  setText(complaint, answer.message ?? '');
  if (answer.command) setText(command, answer.command);
}

format.value = Math.max(
  formats.findIndex(({ extension }) => extension === '.mp4'),
  0,
);
quality.selectedIndex = schema.quality;
format.onchange = () => {
  output.value = output.value.replace(/(\.#+)?(\.\w+)?$/, formats[format.value].ending);
};
form.oninput = form.onchange = showCommand;
form.onsubmit = async (event) => {
  event.preventDefault();
  setText(complaint, (await send('render', order())) ?? '');
  if (running()) cancel.focus();
};

export function openRender() {
  if (namedFor !== state.openings) {
    namedFor = state.openings;
    output.value = `renders/${state.name.replace(/\.\w+$/, '')}${formats[format.value].ending}`;
    frames.value = view.range?.join('-') ?? '';
  }
  openDialog('render', 'Render to files', form);
  (running() ? cancel : start).focus();
  showCommand();
}

let stage = state.render?.stage,
  { name } = state;
on('state', () => {
  const { render } = state,
    button = byId('render');
  const share = render?.count ? render.done / render.count : 0;
  setText(button, running() ? `Rendering ${Math.floor(100 * share)}%` : 'Render');
  setText(status, render ? summary(render) : '');
  setText(size, `${numbersOf([], 'size').join(' × ')}, from the Output page`);
  frames.placeholder = `all: ${state.frames.join('-')}`;
  status.classList.toggle('complaint', render?.stage === 'failed');
  progress.value = share;
  progress.hidden = cancel.hidden = !running();
  start.disabled = running();
  unsaved.hidden = state.hasFile && !state.edited;
  if (form.isConnected && stage === 'running' && !running()) start.focus();
  if (form.isConnected && name !== state.name) showCommand();
  if (stage === 'running' && !running() && !form.isConnected) notify(summary(render));
  stage = render?.stage;
  name = state.name;
});
