// Modal dialogs. The browser's own keeps the keyboard inside, and closes on Escape.
import { iconButton, make } from './dom.js';

export function openDialog(kind, title, ...children) {
  const dialog = make(
    `dialog.${kind}`,
    { 'aria-label': title },
    make('h2', {}, title),
    ...children,
    iconButton('remove', 'Close', () => dialog.close()),
  );
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// Asks to go ahead, with a line of text if there is a `label`. `attempt` resolves to any problem,
// which keeps the dialog open. Resolves to whether it was done.
export function ask({ title, text, label, value = '', action, attempt = () => null }) {
  const input =
    label && make('input', { value, required: true, spellcheck: false, 'aria-label': label });
  const complaint = make('p.complaint', { role: 'alert' });
  const form = make(
    'form',
    {},
    make('p', {}, text),
    input,
    complaint,
    make(
      'div.actions',
      {},
      make('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel'),
      make('button.primary', {}, action),
    ),
  );
  const dialog = openDialog('question', title, form);
  input?.setSelectionRange(0, Math.max(value.lastIndexOf('.'), 0));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const problem = await attempt(input?.value);
    if (problem) complaint.textContent = problem;
    else dialog.close('done');
  };
  return new Promise((settle) =>
    dialog.addEventListener('close', () => settle(dialog.returnValue === 'done')),
  );
}

// The arrow keys move between the buttons of a list or grid.
export function arrowThrough(container) {
  container.onkeydown = (event) => {
    const buttons = [...container.querySelectorAll('button')];
    const columns = getComputedStyle(container).gridTemplateColumns.split(' ').length;
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: columns, ArrowUp: -columns }[event.key];
    if (!step) return;
    event.preventDefault();
    buttons[buttons.indexOf(document.activeElement) + step]?.focus();
  };
  return container;
}

export function choose(title, options) {
  const dialog = openDialog(
    'menu',
    title,
    arrowThrough(
      make(
        'div.options',
        {},
        options.map(({ name, about, act }) =>
          make(
            'button',
            {
              'data-name': name,
              onclick() {
                dialog.close();
                act();
              },
            },
            make('strong', {}, name),
            about && make('span', {}, about),
          ),
        ),
      ),
    ),
  );
}
