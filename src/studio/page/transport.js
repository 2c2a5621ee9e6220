// Start, stop, step and reset, and playback at a steady rate.
import { byId, clamp, icon, make, setText, sleep } from './dom.js';
import { decode, isCurrent, reel, screen, show } from './pictures.js';
import { numbersOf } from './scene.js';
import { awaitsUpdate, changeView, on, playRange, send, state, view } from './store.js';

const RATES = [5, 12, 15, 24, 25, 30, 48, 60];
const LAST_FRAME = 1000000;
let plays = 0;

// The frames a second that playback has reached lately, or 0.
export const pace = { measured: 0 };

export const goTo = (frame) =>
  changeView({ frame: clamp(frame, state.frames[0], LAST_FRAME), playing: false });

// Frames are due at fixed times, so lateness does not add up. A frame that is not ready holds the
// clock; one that is ready but late is passed over.
async function play(ticket) {
  const shownAt = [];
  const going = () => view.playing && plays === ticket;
  for (let due = performance.now(); going(); ) {
    const [first, last] = playRange(),
      period = 1000 / (view.rate ?? numbersOf([], 'fps'));
    const after = (steps) =>
      first + ((clamp(view.frame, first, last) - first + steps) % (last - first + 1));
    const late = Math.max(Math.floor((performance.now() - due) / period) - 1, 0);
    const steps = reel.has(after(1 + late)) ? 1 + late : 1,
      plate = reel.get(after(steps));
    if (!plate) {
      await sleep(10);
      due = performance.now() - period;
      continue;
    }
    due += steps * period;
    const bitmaps = await decode(plate);
    await sleep(due - performance.now());
    if (!going() || !isCurrent(plate)) {
      bitmaps.forEach((bitmap) => bitmap.close());
      continue;
    }
    if (shownAt.push(performance.now()) > 48) shownAt.shift();
    pace.measured = (1000 * (shownAt.length - 1)) / (shownAt.at(-1) - shownAt[0]) || 0;
    view.frame = plate.frame;
    show(plate, bitmaps);
    changeView({});
  }
}

export function togglePlay() {
  const [first, last] = playRange();
  pace.measured = 0;
  changeView({
    playing: !view.playing,
    frame: view.playing ? view.frame : clamp(view.frame, first, last),
  });
  if (view.playing) play(++plays);
}

export async function update() {
  await send('update');
  changeView({ accepted: state.simulation });
}

function onWhole(id, act) {
  const input = byId(id);
  input.onfocus = () => input.select();
  input.onchange = () => {
    if (/^\d+$/.test(input.value.trim())) act(clamp(+input.value, state.frames[0], LAST_FRAME));
    input.blur();
    changeView({});
  };
}

onWhole('frame', goTo);
onWhole('first', (first) => changeView({ range: [first, Math.max(first, playRange()[1])] }));
onWhole('last', (last) => changeView({ range: [Math.min(last, playRange()[0]), last] }));
byId('rate').append(
  make('option', { value: '' }),
  ...RATES.map((rate) => make('option', { value: rate }, `${rate} fps`)),
);
byId('rate').onchange = ({ target }) => changeView({ rate: +target.value || null });
byId('rows').onchange = ({ target }) => changeView({ rows: +target.value });

on('state view picture', () => {
  const [first, last] = playRange(),
    button = byId('play');
  for (const [id, value] of Object.entries({ frame: view.frame, first, last }))
    if (document.activeElement !== byId(id)) byId(id).value = value;
  setText(byId('clock'), `${(screen.plate?.moment.time ?? 0).toFixed(2)} s`);
  setText(byId('rate').options[0], `${numbersOf([], 'fps')} fps (scene)`);
  setText(byId('precalculate'), view.precalculating ? 'Cancel' : 'Precalculate');
  byId('live').ariaPressed = view.live;
  byId('update').classList.toggle('primary', awaitsUpdate());
  if (button.ariaLabel === (view.playing ? 'Stop' : 'Start')) return;
  button.ariaLabel = view.playing ? 'Stop' : 'Start';
  button.replaceChildren(icon(view.playing ? 'stop' : 'play'));
});
