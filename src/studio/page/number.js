// A number's box: drag across it, use the arrow keys, or click and type.
import { clamp, follow, make, setText } from './dom.js';
import { newGesture } from './store.js';

// How far one drag goes in a range that has no natural scale.
const REACHES = { degrees: 90, 'degrees/s': 90, K: 1000, 'm/s': 4 };

const DRAG_PX = 260; // for the whole of a box's scale

const isWhole = (row) => row.type === 'integer' || row.type === 'size';
const tidy = (number, digits = 3) => Number(number.toPrecision(digits));

// Maps a value to a place along the box and back. Most ranges are far wider than is useful, so
// there the default lies in the middle, on a scale that is logarithmic but starts at zero.
function scaleFor(row, usual, compact) {
  const { minimum, maximum } = row;
  const span = maximum - minimum;
  const even = (from, length, filled) => {
    const step = isWhole(row) ? 1 : 10 ** Math.floor(Math.log10(length / 60));
    return {
      filled,
      step: () => step,
      place: (value) => (value - from) / length,
      value: (place) => tidy(Math.round((from + place * length) / step) * step, 12),
    };
  };
  if (isWhole(row) && !(usual > 30)) return even(0, 24, false);
  if (minimum < 0) {
    const length = REACHES[row.unit] ?? Math.min(span, compact ? 1 : 12);
    return even(-length / 2, length, !compact && span <= 60);
  }
  if (span <= 1 || span <= 4 * (usual - minimum)) return even(minimum, span, true);
  const middle = usual > 0 ? usual : Math.min(span / 8, 1);
  return {
    filled: true,
    step: (value) =>
      Math.max(10 ** Math.floor(Math.log10(Math.max(value, middle / 10)) - 1), +isWhole(row)),
    place: (value) => Math.log1p((4 * value) / middle) / Math.log(25),
    value: (place) => tidy((middle * (25 ** Math.max(place, 0) - 1)) / 4),
  };
}

// `commit(text, gesture)` is called with each new value. `usual` is the default, and `resolved`
// gives what `auto` stands for.
export function numberBox(row, { label, usual, resolved, unit = '', compact = false, commit }) {
  // With no default, the first number that it has stands in the middle.
  let middle = Number(usual),
    scale = scaleFor(row, middle, compact);
  const input = make('input', {
    role: 'spinbutton',
    'aria-label': label,
    autocomplete: 'off',
    spellcheck: false,
  });
  const suffix = make('span.unit');
  const element = make('div.number', {}, input, suffix);
  let shown = '',
    busy = false,
    keyGesture;

  const current = () =>
    Number.isFinite(+input.value)
      ? +input.value
      : clamp(resolved?.() ?? (middle || 1), row.minimum, row.maximum);
  function display(text) {
    const meant = text === 'auto' ? resolved?.() : undefined,
      number = meant ?? +text;
    if (Number.isNaN(middle) && number > 0) scale = scaleFor(row, (middle = number), compact);
    setText(suffix, `${meant === undefined ? '' : tidy(meant)} ${unit}`.trim());
    if (input.value !== text) input.value = text;
    input.setAttribute('aria-valuetext', `${text} ${row.unit}`.trim());
    const share = scale.filled && Number.isFinite(number) ? clamp(scale.place(number), 0, 1) : 0;
    element.style.setProperty('--fill', `${100 * share}%`);
  }
  function slide(number, gesture) {
    display(String(clamp(isWhole(row) ? Math.round(number) : number, row.minimum, row.maximum)));
    commit(input.value, gesture);
  }
  function commitTyped() {
    if (busy) commit(input.value.trim());
    busy = false;
  }

  element.onpointerdown = (down) => {
    if (document.activeElement === input || down.button) return;
    down.preventDefault();
    document.activeElement?.blur();
    const gesture = newGesture();
    let place = scale.place(current());
    busy = true;
    follow(
      down,
      (move, across) => {
        place += across / DRAG_PX / (move.shiftKey ? 8 : 1);
        slide(scale.value(place), gesture);
      },
      (dragged) => {
        busy = false;
        if (!dragged) input.focus();
      },
    );
  };
  input.onfocus = () => {
    keyGesture = newGesture();
    input.select();
  };
  input.oninput = () => {
    busy = true;
  };
  input.onblur = commitTyped;
  input.onkeydown = (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (direction) {
      event.preventDefault();
      busy = false;
      slide(
        tidy(current() + direction * scale.step(current()) * (event.shiftKey ? 10 : 1), 12),
        keyGesture,
      );
    } else if (event.key === 'Enter') {
      commitTyped();
      input.select();
    } else if (event.key === 'Escape') {
      busy = false;
      display(shown);
    }
  };
  return {
    element,
    show(text) {
      shown = text;
      if (!busy) display(text);
    },
  };
}
