// The settings of whatever is selected, and the help for the one in hand.
import { byId, make, refill } from './dom.js';
import { fieldShape, makeField } from './field.js';
import { PAGES, labelOf, sectionsFor } from './panels.js';
import { kindOf, lookUp } from './scene.js';
import { editsPending, on, problems, schema, view } from './store.js';

const search = byId('search');
const closed = new Set(['Spread', 'Thinning']);
let fields = [],
  shape = '',
  selection;

// Help is written with `code` in backticks.
const prose = (text) =>
  text.split('`').map((part, index) => (index % 2 ? make('code', {}, part) : part));
const spell = (value) => (Array.isArray(value) ? `[${value.map(spell).join(', ')}]` : value);

function explain(row) {
  const facts =
    row &&
    [
      row.initial && row.type !== 'ramp' && `Default ${spell(row.initial)}`,
      row.minimum < row.maximum &&
        row.maximum < 1e5 &&
        `${row.minimum} to ${row.maximum} ${row.unit}`,
      row.simulated && 'simulates again',
    ]
      .filter((fact) => fact)
      .join(' · ');
  byId('help').replaceChildren(
    ...(row
      ? [make('h3', {}, row.key), make('p', {}, prose(row.help)), make('p.facts', {}, facts)]
      : [
          make(
            'p.facts',
            {},
            'Drag a number to change it, or click it and type. Point at a setting to read about it.',
          ),
        ]),
  );
}

function heading() {
  const { page, owner } = view.selection;
  if (search.value.trim()) return [make('h2', {}, fields.length ? 'Found' : 'Nothing found')];
  if (page) return [make('h2', {}, PAGES[page].title)];
  const about =
    owner[0] === 'layers' ? [make('p.about', {}, prose(schema.methods[kindOf(owner)].help))] : [];
  return [make('h2', {}, owner[1]), ...about];
}

function build({ title, owner, rows }) {
  const own = rows.map((row) => makeField(owner, row, labelOf(row.key, title)));
  for (const field of own) {
    field.fill();
    for (const event of ['pointerenter', 'focusin'])
      field.element.addEventListener(event, () => explain(field.row));
  }
  fields.push(...own);
  const elements = own.map((field) => field.element);
  if (!title) return make('section', {}, elements);
  const details = make(
    'details',
    { open: Boolean(search.value) || !closed.has(title) },
    make('summary', {}, title),
    elements,
  );
  details.ontoggle = () => closed[details.open ? 'delete' : 'add'](title);
  return details;
}

function update() {
  if (view.selection.owner && !lookUp(view.selection.owner))
    view.selection = { page: 'essentials' };
  if (selection !== view.selection) {
    selection = view.selection;
    search.value = '';
    problems.clear();
    byId('inspector').scrollTop = 0;
    explain();
  }
  const sections = sectionsFor(selection, search.value);
  const wanted = JSON.stringify([
    selection,
    Boolean(search.value.trim()),
    sections.map(({ title, owner, rows }) => [title, rows.map((row) => fieldShape(owner, row))]),
  ]);
  if (wanted !== shape) {
    shape = wanted;
    fields = [];
    const elements = sections.map(build);
    refill(byId('inspector'), [...heading(), ...elements]);
  }
  // An answer to an earlier edit must not put an old value back in a box.
  if (!editsPending()) fields.forEach((field) => field.show());
}

export const focusInspector = () => byId('inspector').querySelector('input, select')?.focus();

search.oninput = update;
search.onkeydown = (event) => {
  if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
  event.preventDefault();
  focusInspector();
};
on('state', update);
// A picture says what `auto` came to.
on('picture', () => view.playing || update());
on('view', () => selection !== view.selection && update());
