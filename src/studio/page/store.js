// The page's copy of the studio's state, and the requests that change it.
import { sleep } from './dom.js';

const listeners = { state: [], view: [], picture: [] };

// 'state': the scene or its file. 'view': how it is looked at. 'picture': what is on screen.
export const on = (topics, listener) =>
  topics.split(' ').forEach((topic) => listeners[topic].push(listener));
export const announce = (topic) => listeners[topic].forEach((listener) => listener());

// An answer is a line of JSON, and then any picture.
export async function call(name, request = {}) {
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    body: JSON.stringify(request),
  }).catch(() => Promise.reject(new Error('The studio is not answering. Is it still running?')));
  const bytes = new Uint8Array(await response.arrayBuffer());
  const end = bytes.indexOf(10);
  const line = new TextDecoder().decode(bytes.subarray(0, end));
  if (!response.ok) throw new Error(response.status === 400 ? JSON.parse(line).error : line);
  const answer = JSON.parse(line);
  if (end + 1 < bytes.length) answer.image = bytes.subarray(end + 1);
  return answer;
}

export const [schema, state] = await Promise.all([call('schema'), call('state')]);

for (const { rows } of [
  schema,
  ...Object.values(schema.collections),
  ...Object.values(schema.methods),
])
  for (const row of rows) row.unit = row.unit.replace('^2', '²').replace('^3', '³');

export const view = {
  frame: schema.range?.[0] ?? state.frames[0],
  range: schema.range ?? null, // null for all of the scene's frames
  rate: null, // null for the scene's
  rows: 540, // of the pictures that are kept for playback
  playing: false,
  precalculating: false,
  live: true, // whether a change to the simulation is run without waiting for Update
  accepted: state.simulation,
  layout: 'camera',
  flat: null, // the centre and extent of the XY, XZ and YZ views
  overlays: { axes: false, emitters: false, paths: false, air: false },
  wide: false, // with the side panels hidden
  wipe: 0.5,
  size: [0, 0], // of the picture on screen, in CSS pixels
  selection: { page: 'essentials' },
  notice: '',
};

export function changeView(changes) {
  Object.assign(view, changes);
  announce('view');
}

export const playRange = () => view.range ?? state.frames;
export const awaitsUpdate = () => !view.live && view.accepted !== state.simulation;

let noticeTimer;
export function notify(notice) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => changeView({ notice: '' }), 6000);
  changeView({ notice });
}

// What is wrong with each field, by its id: a message, and the value that was refused.
export const problems = new Map();
export const link = { problem: '', lastEdited: null };

// Requests that answer with the state go one at a time, so that it never runs backward.
const queue = [];
let known = JSON.stringify(state);

async function drain() {
  while (queue.length) {
    const { name, build, settle } = queue[0];
    let problem = null;
    try {
      const answer = await call(name, build());
      const text = JSON.stringify(answer);
      Object.assign(state, answer);
      if (known !== text) announce('state');
      known = text;
    } catch (error) {
      problem = error.message;
    }
    queue.shift();
    settle(problem);
  }
}

// Resolves to null, or to what went wrong. Of the waiting edits of one gesture, the last stands.
function enqueue(name, build, gesture) {
  return new Promise((settle) => {
    if (gesture && queue.length > 1 && queue.at(-1).gesture === gesture)
      queue.pop().settle(undefined);
    if (queue.push({ name, build, gesture, settle }) === 1) drain();
  });
}

export const editsPending = () => queue.some(({ name }) => name === 'edit');

export function send(name, request = {}) {
  if (name === 'undo' || name === 'open') {
    problems.clear();
    link.lastEdited = null;
  }
  return enqueue(name, () => request);
}

let gestures = 0;
export const newGesture = () => `${performance.timeOrigin}-${++gestures}`;

// The place in the file means nothing beside a field.
export const withoutPlace = (message) => message.replace(/^.*?:\d+:\d+: /, '');

// `changes` is called when its turn comes, and gives [path, value] pairs; no value removes a key.
// JSON is YAML, and the studio writes it out tidily.
export async function edit(changes, { gesture, field } = {}) {
  const build = () => ({
    gesture,
    changes: changes().map(([path, value]) => ({ path, value: toYaml(value) })),
  });
  const problem = await enqueue('edit', build, gesture);
  if (problem === undefined) return null;
  if (!problem) link.lastEdited = field;
  if (field && problem) problems.set(field, withoutPlace(problem));
  else if (field) problems.delete(field);
  announce('state');
  return problem && withoutPlace(problem);
}

export async function editOrNotify(changes, options) {
  const problem = await edit(changes, options);
  if (problem) notify(problem);
  return !problem;
}

// Keyframes go by rising time, which is not the order that JavaScript keeps.
function toYaml(value, isKeys = false) {
  if (typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  const entries = Object.entries(value);
  if (isKeys) entries.sort(([one], [other]) => one - other);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}: ${toYaml(item, key === 'keys')}`).join(', ')}}`;
}

// Asking for the state is also what notices an edit made to the file outside.
export async function watch() {
  for (;;) {
    await sleep(link.problem ? 2000 : 300);
    const problem = (await send('state')) ?? '';
    if (problem === link.problem) continue;
    link.problem = problem;
    announce('state');
  }
}
