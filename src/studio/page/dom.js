// Builds elements. Strings always become text, never markup.

export const byId = (id) => document.getElementById(id);

// `name` is a tag with any classes, as in 'div.row'. Keys with a hyphen are attributes.
export function make(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes('-') || key === 'role') element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat().filter((child) => child));
  return element;
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const ICONS = {
  undo: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6',
  redo: 'm10.5 3 3 3-3 3m3-3H6a3.5 3.5 0 0 0 0 7h4',
  help: 'M1.5 4h13v8.5h-13zM4 6.8h.1m2.6 0h.1m2.5 0h.1m2.5 0h.1M5 9.8h6',
  four: 'M2 3h12v10H2zM8 3v10M2 8h12',
  centre: 'M2 5.5V3h3m6 0h3v2.5m0 5V13h-3m-6 0H2v-2.5M8 8h.1',
  widen: 'M9.5 2.5h4v4m0-4L9 7M6.5 13.5h-4v-4m0 4L7 9',
  pin: 'M5.5 2h5M6.5 2v4L4 9.5h8L9.5 6V2M8 9.5V14',
  reset: 'M3.5 3.5v9M12.5 3.5 6 8l6.5 4.5z',
  back: 'M10 3.5 5.5 8l4.5 4.5',
  step: 'm6 3.5 4.5 4.5L6 12.5',
  play: 'm5 3 8 5-8 5z',
  stop: 'M4 4h8v8H4z',
  add: 'M8 3.5v9M3.5 8h9',
  remove: 'm4.5 4.5 7 7m0-7-7 7',
  revert: 'M3.5 3v3h3M3.7 6A4.7 4.7 0 1 1 3.5 9.5',
  key: 'm8 4 4 4-4 4-4-4z',
  shown:
    'M1.5 8C3 5.3 5.2 4 8 4s5 1.3 6.5 4C13 10.7 10.8 12 8 12s-5-1.3-6.5-4zM8 6.5a1.5 1.5 0 1 0 .01 0',
  hidden: 'M2 6.5C3.5 9 5.5 10 8 10s4.5-1 6-3.5M4 9l-1.2 2M8 10v2.3M12 9l1.2 2',
  essentials: 'M2.5 5h5m3 0h3m-11 6h2m3 0h6M9 3.5a1.5 1.5 0 1 0 .01 0M6 9.5a1.5 1.5 0 1 0 .01 0',
  camera: 'M2 4.5h8.5v7H2zM10.5 7 14 5v6l-3.5-2',
  air: 'M2 6h7.5a1.8 1.8 0 1 0-1.7-2.3M2 8.5h10.2a1.9 1.9 0 1 1-1.8 2.5M2 11h4.5',
  timing: 'M8 2.5a5.5 5.5 0 1 0 .01 0M8 5v3l2 1.5',
  film: 'M8 2.5a5.5 5.5 0 1 0 .01 0M8 2.5v11M8 5.5h4.7M8 8h5.5M8 10.5h4.7',
  output: 'M2.5 3.5h11v9h-11zm0 7.5L6 7.5l3 3 1.5-1.5 3 3',
  flame:
    'M8.3 2c.3 2.8 3.7 4.2 3.7 7.8a4 4 0 0 1-8 0c0-1.3.5-2.3 1.4-3.2.2.9.6 1.4 1.2 1.7C6.4 5.5 6.8 3.5 8.3 2z',
  smoke: 'M5 12a2.7 2.7 0 0 1-.3-5.4 3.5 3.5 0 0 1 6.8.4 2.5 2.5 0 0 1 0 5z',
  ember: 'm4 13 1-3m3 2.5V8m4 4-1-3M5.5 6.5 5 4.5M9 5l.5-2.5M12.5 6l.5-1',
  import: 'M4 2h5l3 3v9H4zm5 0v3h3',
  object: 'm8 2 5.5 3v6L8 14l-5.5-3V5zM2.5 5 8 8l5.5-3M8 8v6',
  light:
    'M8 5.5a2.5 2.5 0 1 0 .01 0M8 1.5V3m0 10v1.5M1.5 8H3m10 0h1.5M3.4 3.4l1 1m7.2 7.2 1 1m0-9.2-1 1m-7.2 7.2-1 1',
};

export function icon(name) {
  const [svg, path] = ['svg', 'path'].map((tag) =>
    document.createElementNS('http://www.w3.org/2000/svg', tag),
  );
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', ICONS[name] ?? ICONS.import);
  svg.append(path);
  return svg;
}

export const iconButton = (name, label, onclick) =>
  make(
    `button.small.${name}`,
    { type: 'button', title: label, 'aria-label': label, onclick },
    icon(name),
  );

export function makeSelect(choices, properties) {
  return make(
    'select',
    properties,
    choices.map((choice) => make('option', { value: choice }, choice)),
  );
}

// Replaces an element's children, and keeps the keyboard where it was.
export function refill(element, children) {
  const stops = (owner) => [...owner.querySelectorAll('input, select, button')];
  const active = document.activeElement;
  const owner = element.contains(active) && active.closest('[data-id]');
  const place = owner && stops(owner).indexOf(active);
  element.replaceChildren(...children);
  if (!owner) return;
  const heir = element.querySelector(`[data-id="${CSS.escape(owner.dataset.id)}"]`);
  if (heir) (stops(heir)[place] ?? stops(heir)[0])?.focus();
}

// Reports each move of a drag that starts with `down`, and says at its end whether there was any.
export function follow(down, onMove, onEnd = () => {}) {
  const target = down.currentTarget;
  let last = down;
  target.setPointerCapture(down.pointerId);
  target.onpointermove = (move) => {
    if (last === down && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < 3)
      return;
    onMove(move, move.clientX - last.clientX, move.clientY - last.clientY);
    last = move;
  };
  target.onpointerup = target.onpointercancel = () => {
    target.onpointermove = target.onpointerup = target.onpointercancel = null;
    onEnd(last !== down);
  };
}

// Gives a canvas one sample for each of the screen's, and a context that measures in CSS pixels.
export function prepareCanvas(canvas, width, height) {
  const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const context = canvas.getContext('2d');
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  const { fontSize, fontFamily } = getComputedStyle(canvas);
  context.font = `${0.88 * parseFloat(fontSize)}px ${fontFamily}`;
  return context;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
