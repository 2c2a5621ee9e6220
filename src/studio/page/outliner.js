// The list of pages, layers, objects and lights.
import { choose } from './dialog.js';
import { byId, icon, iconButton, make, refill } from './dom.js';
import { focusInspector } from './inspector.js';
import { addItem, isVisible, removeItem, toggleVisible } from './items.js';
import { PAGES, familyOf } from './panels.js';
import { allItems, choicesOf, itemsOf, kindOf, kindRow } from './scene.js';
import { changeView, on, schema, view } from './store.js';

const outliner = byId('outliner');
let shape = '';

function entry(selection, symbol, title, ...tools) {
  const id = selection.page ?? selection.owner.join('/');
  const current = JSON.stringify(selection) === JSON.stringify(view.selection);
  const button = make(
    'button.pick',
    { onclick: () => changeView({ selection }), 'aria-current': current, title },
    icon(symbol),
    make('span', {}, title),
  );
  return make(`div.item${current ? '.current' : ''}`, { 'data-id': id }, button, tools);
}

function item(owner) {
  const name = owner[1],
    visible = isVisible(owner);
  const element = entry(
    { owner },
    owner[0] === 'layers' ? familyOf(owner) : schema.collections[owner[0]].item,
    name,
    iconButton('remove', `Remove ${name}`, () => removeItem(owner)),
    iconButton(visible ? 'shown' : 'hidden', `${visible ? 'Hide' : 'Show'} ${name}`, () =>
      toggleVisible(owner),
    ),
  );
  element.classList.toggle('off', !visible);
  return element;
}

function collection([key, { item: noun }]) {
  const add = () =>
    choose(
      `New ${noun}`,
      choicesOf(kindRow(key)).map((kind) => ({
        name: kind,
        about:
          key === 'layers' ? schema.methods[kind].help.split('. ')[0].replace(/`|\.$/g, '') : '',
        act: () => addItem(key, kind),
      })),
    );
  return [
    make('h2', { 'data-id': key }, key, iconButton('add', `New ${noun}`, add)),
    ...itemsOf(key).map(item),
  ];
}

function update() {
  const wanted = JSON.stringify([
    view.selection,
    allItems().map((owner) => [owner, kindOf(owner), isVisible(owner)]),
  ]);
  if (wanted === shape) return;
  shape = wanted;
  refill(outliner, [
    ...Object.entries(PAGES).map(([page, { title }]) => entry({ page }, page, title)),
    ...Object.entries(schema.collections).flatMap(collection),
  ]);
}

export function selectNext(direction) {
  const buttons = [...outliner.querySelectorAll('.pick')];
  const next = buttons[buttons.findIndex((button) => button.ariaCurrent === 'true') + direction];
  next?.click();
  outliner.querySelector('.current .pick').focus();
}

outliner.onkeydown = (event) => {
  const { owner } = view.selection;
  const act = {
    ArrowDown: () => selectNext(1),
    ArrowUp: () => selectNext(-1),
    ArrowRight: focusInspector,
    Delete: () => owner && removeItem(owner),
  }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
};
on('state view', update);
