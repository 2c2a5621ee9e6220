// An editor for each type of value. Each has an `element` and `show(value)`, and calls
// `commit(change, gesture)` with a function from the old value to the new.
import { iconButton, make, makeSelect } from './dom.js';
import { numberBox } from './number.js';
import { choicesOf } from './scene.js';
import { newGesture } from './store.js';

const encode = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
const decode = (code) => (code <= 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4);
const strength = (colour) => Math.max(1, ...colour);
const toHex = (colour) =>
  `#${colour
    .map((light) =>
      Math.round(255 * encode(light / strength(colour)))
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;

// The picker chooses a colour of at most 1. A brighter one keeps its strength.
function swatch(label, commit) {
  let gesture, scale;
  const element = make('input', { type: 'color', 'aria-label': `${label} picker` });
  element.oninput = () => {
    gesture ??= newGesture();
    const colour = element.value
      .match(/\w\w/g)
      .map((pair) => Number((scale * decode(parseInt(pair, 16) / 255)).toPrecision(3)));
    commit(() => colour, gesture);
  };
  element.onchange = element.onblur = () => {
    gesture = undefined;
  };
  return {
    element,
    show(value) {
      if (gesture) return;
      const colour = Array.isArray(value) ? value.map(Number) : [0.05, 0.05, 0.05];
      scale = strength(colour);
      element.value = toHex(colour);
    },
  };
}

// `resolved` gives the numbers that `auto` stands for, where those are known.
function scalar(row, label, commit, resolved) {
  return numberBox(row, {
    label,
    usual: row.initial,
    resolved,
    unit: row.unit,
    commit: (text, gesture) => commit(() => text, gesture),
  });
}

function several(row, label, commit, resolved) {
  const isColour = /colour$|tint$|background$|ramp$/.test(row.key);
  const names = { pair: ['from', 'to'], size: ['width', 'height'] }[row.type] ?? [
    ...(isColour ? 'RGB' : 'XYZ'),
  ];
  const boxes = names.map((name, index) =>
    numberBox(row, {
      label: `${label} ${name}`,
      compact: true,
      usual: Array.isArray(row.initial) ? row.initial[index] : NaN,
      commit: (text, gesture) =>
        commit((old) => {
          if (text === 'auto') return text;
          const numbers = Array.isArray(old)
            ? old
            : (resolved?.() ?? names.map(() => (isColour ? text : 0)));
          return numbers.map((number, place) => (place === index ? text : number));
        }, gesture),
    }),
  );
  const picker = isColour && swatch(label, commit);
  return {
    element: make(
      'div.several',
      {},
      picker.element,
      boxes.map((box) => box.element),
    ),
    show(value) {
      boxes.forEach((box, index) => box.show(Array.isArray(value) ? value[index] : value));
      if (picker) picker.show(value);
    },
  };
}

function choice(row, label, commit) {
  if (row.unit === 'no|yes' && !row.automatic) {
    const element = make('input.switch', { type: 'checkbox', role: 'switch', 'aria-label': label });
    element.onchange = () => {
      const word = element.checked ? 'yes' : 'no';
      commit(() => word);
    };
    return {
      element,
      show(value) {
        element.checked = /^(yes|true)$/i.test(value);
      },
    };
  }
  const element = makeSelect([...(row.automatic ? ['auto'] : []), ...choicesOf(row)], {
    'aria-label': label,
  });
  element.onchange = () => {
    const word = element.value;
    commit(() => word);
  };
  return {
    element,
    show(value) {
      element.value = value.toLowerCase();
    },
  };
}

function choices(row, label, commit) {
  const chosen = (value) =>
    [value]
      .flat()
      .filter((word) => word)
      .map((word) => word.toLowerCase());
  const toggle = (word) => (old) =>
    choicesOf(row).filter((each) => chosen(old).includes(each) !== (each === word));
  const buttons = choicesOf(row).map((word) =>
    make('button.framed', { onclick: () => commit(toggle(word)) }, word),
  );
  return {
    element: make('div.chips', { role: 'group', 'aria-label': label }, buttons),
    show(value) {
      buttons.forEach((button) => {
        button.ariaPressed = chosen(value).includes(button.textContent);
      });
    },
  };
}

function objectName(row, label, commit) {
  const element = makeSelect(['', ...row.names], { 'aria-label': label });
  element.options[0].text = 'none';
  element.onchange = () => {
    const name = element.value;
    commit(() => name || undefined);
  };
  return {
    element,
    show(value) {
      element.value = value;
    },
  };
}

function words(row, label, commit) {
  const element = make('input', { 'aria-label': label, placeholder: 'none', spellcheck: false });
  let typing = false;
  element.oninput = () => {
    typing = true;
  };
  element.onchange = () => {
    const text = element.value;
    typing = false;
    commit(() => text || undefined);
  };
  return {
    element,
    show(value) {
      if (!typing) element.value = value ?? '';
    },
  };
}

function background(row, label, commit) {
  const kind = choice({ ...row, unit: 'transparent|colour' }, label, (change) =>
    commit(() => (change() === 'colour' ? [0, 0, 0] : change())),
  );
  const colour = several({ ...row, type: 'vector', maximum: 1 }, label, commit);
  return {
    element: make('div.stack', {}, kind.element, colour.element),
    show(value) {
      colour.element.hidden = !Array.isArray(value);
      kind.show(Array.isArray(value) ? 'colour' : value);
      colour.show(value);
    },
  };
}

// Rows of kelvin and colour, under a strip that shows them.
function ramp(row, label, commit) {
  const strip = make('div.strip');
  const list = make('div.stack');
  const added = (old) =>
    Array.isArray(old) ? [...old, [+old.at(-1)[0] + 200, ...old.at(-1).slice(1)]] : row.initial;
  let stops = [];

  function stop(index) {
    const change = (update, gesture) =>
      commit((old) => old.map((each, place) => (place === index ? update(each) : each)), gesture);
    const name = `${label} stop ${index + 1}`;
    const heat = numberBox(
      { ...row, unit: 'K' },
      {
        label: `${name} kelvin`,
        usual: 1500,
        unit: 'K',
        commit: (text, gesture) => change((each) => [text, ...each.slice(1)], gesture),
      },
    );
    const colour = several(
      { ...row, type: 'vector', minimum: 0, initial: [1, 1, 1] },
      name,
      (update, gesture) => change((each) => [each[0], ...update(each.slice(1))], gesture),
    );
    const remove = iconButton('remove', `Remove ${name}`, () =>
      commit((old) => old.filter((_, place) => place !== index)),
    );
    return { heat, colour, element: make('div.entry', {}, heat.element, colour.element, remove) };
  }

  return {
    element: make(
      'div.stack.across',
      {},
      make(
        'div.several',
        {},
        strip,
        iconButton('add', 'Add a stop', () => commit(added)),
      ),
      list,
    ),
    show(value) {
      const rows = Array.isArray(value) ? value : [];
      if (rows.length !== stops.length) {
        stops = rows.map((_, index) => stop(index));
        list.replaceChildren(...stops.map(({ element }) => element));
      }
      stops.forEach(({ heat, colour }, index) => {
        heat.show(rows[index][0]);
        colour.show(rows[index].slice(1));
      });
      const share = (kelvin) => (100 * (kelvin - rows[0][0])) / (rows.at(-1)[0] - rows[0][0] || 1);
      const colours = rows.map(
        ([kelvin, ...colour]) => `${toHex(colour.map(Number))} ${share(kelvin)}%`,
      );
      strip.textContent = rows.length ? '' : value;
      strip.style.background = rows.length
        ? `linear-gradient(90deg, ${colours[0]}, ${colours})`
        : '';
    },
  };
}

const EDITORS = {
  number: scalar,
  integer: scalar,
  pair: several,
  vector: several,
  size: several,
  choice,
  choices,
  path: words,
  name: objectName,
  background,
  ramp,
};

export const makeEditor = (row, label, commit, resolved) =>
  EDITORS[row.type](row, label, commit, resolved);
