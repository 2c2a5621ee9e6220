// One setting: its label, editor, keyframes, reset button and any complaint.
import { iconButton, make, setText } from './dom.js';
import { makeEditor } from './editors.js';
import { switchKind } from './items.js';
import { numberBox } from './number.js';
import { screen } from './pictures.js';
import {
  fieldId,
  isKeyed,
  itemsOf,
  kindRow,
  numbersOf,
  pathOf,
  removal,
  setting,
  written,
} from './scene.js';
import { announce, edit, link, problems, withoutPlace } from './store.js';

const TIME = { type: 'number', minimum: -1e6, maximum: 1e6, unit: 's' };
const EASE = { type: 'choice', unit: 'smooth|linear|step' };

const timesOf = (value) => Object.keys(value.keys).sort((one, other) => one - other);
const same = (one, other) =>
  Array.isArray(one) && Array.isArray(other)
    ? one.length === other.length && one.every((item, index) => same(item, other[index]))
    : one === other || (one !== '' && other !== null && +one === +other);

// A row for each keyframe, with its time and value.
function keyframeEditor(row, label, count, commit) {
  const ease = makeEditor(EASE, `${label} ease`, (change) =>
    commit((old) => ({ ...old, ease: change() })),
  );
  const entries = Array.from({ length: count }, (_, index) => {
    const name = `${label} key ${index + 1}`;
    // `update` takes this key's time and value, and gives the keys that replace it.
    const change = (update, gesture) =>
      commit((old) => {
        const { [timesOf(old)[index]]: value, ...others } = old.keys;
        const keys = { ...others, ...update(timesOf(old)[index], value, others) };
        return Object.keys(keys).length ? { ...old, keys } : value;
      }, gesture);
    // Moving onto another key must not replace it. Spelled otherwise, the clash is refused.
    const time = numberBox(TIME, {
      label: `${name} time`,
      unit: 's',
      compact: true,
      commit: (text, gesture) =>
        change((_, value, others) => ({ [text in others ? `${text}e0` : text]: value }), gesture),
    });
    const editor = makeEditor({ ...row, automatic: false }, name, (update, gesture) =>
      change((when, value) => ({ [when]: update(value) }), gesture),
    );
    const remove = iconButton('remove', `Remove ${name}`, () => change(() => ({})));
    return { time, editor, element: make('div.entry', {}, time.element, editor.element, remove) };
  });
  return {
    element: ease.element,
    below: make(
      'div.stack.across.keys',
      {},
      entries.map(({ element }) => element),
    ),
    show(value) {
      ease.show(value.ease ?? 'smooth');
      timesOf(value).forEach((when, index) => {
        entries[index].time.show(when);
        entries[index].editor.show(value.keys[when]);
      });
    },
  };
}

// What the field's elements depend on; if this changes it must be made again.
export function fieldShape(owner, row) {
  const value = written(owner, row.key);
  return [
    fieldId(owner, row.key),
    row.type === 'name' && itemsOf('objects'),
    row.initial,
    row.help,
    isKeyed(value) && timesOf(value).length,
  ];
}

export function makeField(owner, row, label) {
  const id = fieldId(owner, row.key),
    path = pathOf(owner, row.key);
  const value = () => written(owner, row.key) ?? row.initial;
  const moment = () => screen.plate?.moment;
  const change = (changes, gesture) => edit(changes, { gesture, field: id });
  const commit = (update, gesture) => {
    if (owner.length && row.key === kindRow(owner[0]).key) return switchKind(owner, update());
    return change(() => {
      const next = update(value());
      return [next === undefined ? removal(owner, path) : [path, next]];
    }, gesture);
  };
  // The numbers that it has at this frame, if they are known.
  const resolved = () => {
    const now = numbersOf(owner, row.key, moment()),
      round = (number) => +number.toPrecision(6);
    return Array.isArray(now) ? now.map(round) : Number.isNaN(now) ? undefined : round(now);
  };
  const addKey = () =>
    change(() => {
      const time = moment()?.time ?? 0,
        now = resolved() ?? value();
      return [
        isKeyed(value())
          ? setting(owner, row.key, now, time)
          : [path, { keys: { [+time.toFixed(4)]: now } }],
      ];
    });

  if (row.type === 'name') row = { ...row, names: itemsOf('objects').map(([, name]) => name) };
  const keyed = isKeyed(value());
  const editor = keyed
    ? keyframeEditor(row, label, timesOf(value()).length, commit)
    : makeEditor(row, label, commit, resolved);
  const reset = iconButton('revert', `Reset ${label} to its default`, () =>
    commit(() => undefined),
  );
  const key = row.keyable ? iconButton('key', `Add a keyframe for ${label}`, addKey) : make('span');
  const complaint = make('p.complaint', { role: 'alert' });
  const unit =
    /pair|vector|size/.test(row.type) && row.unit && make('span.unit', {}, ` ${row.unit}`);
  const element = make(
    'div.field',
    { 'data-id': id, role: 'group', 'aria-description': row.help },
    make('span.label', {}, label, unit),
    editor.element,
    key,
    reset,
    editor.below,
    complaint,
  );
  element.classList.toggle('keyed', keyed);
  element.onkeydown = (event) => {
    if (event.key === 'Escape' && problems.delete(id)) announce('state');
  };
  return {
    element,
    row,
    show() {
      // A refused value stays in its box, beside the reason.
      const refused = problems.get(id);
      if (!refused) editor.show(value() ?? '');
      const problem = refused ?? (link.lastEdited === id ? withoutPlace(screen.problem) : '');
      const changed = row.initial !== null && !same(value(), row.initial);
      setText(complaint, problem);
      element.classList.toggle('wrong', Boolean(problem));
      element.classList.toggle('changed', changed);
      reset.disabled = !changed && !(refused && row.initial !== null);
    },
    fill: () => editor.show(value() ?? ''),
  };
}
