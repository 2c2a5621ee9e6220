// The scrubber. Its bar is dim where frames are simulated, and bright where they are ready to play.
import { byId, clamp, follow, prepareCanvas } from './dom.js';
import { reel } from './pictures.js';
import { isKeyed, keyTimes, numbersOf, valueOf } from './scene.js';
import { on, playRange, state, view } from './store.js';
import { goTo } from './transport.js';

const timeline = byId('timeline');
const HEIGHT = 34,
  MARGIN = 18;
let width = 0;

const extent = () => [state.frames[0], Math.max(state.frames[1], playRange()[1], view.frame)];

function draw() {
  const [first, last] = extent(),
    each = (width - 2 * MARGIN) / (last - first + 1);
  const left = (frame) => MARGIN + (frame - first) * each,
    middle = (frame) => left(frame + 0.5);
  const context = prepareCanvas(timeline.firstChild, width, HEIGHT);
  const bar = (colour, runs, top = 24, height = 4) => {
    context.fillStyle = colour;
    for (const [from, to] of runs) {
      const start = Math.floor(left(from));
      if (from <= last)
        context.fillRect(start, top, Math.ceil(left(Math.min(to, last) + 1)) - start, height);
    }
  };
  if (view.range) bar('#ffffff0d', [view.range], 2, 26);
  bar('#2e2d2f', [[first, last]]);
  bar('#6b4d38', state.held);
  bar(
    '#f2944c',
    [...reel.keys()].map((frame) => [frame, frame]),
  );

  const steps = [1, 2, 5].flatMap((lead) =>
    [1, 10, 100, 1e3, 1e4, 1e5].map((power) => lead * power),
  );
  const step = Math.min(...steps.filter((frames) => frames * each >= 64), 1e6);
  context.textAlign = 'center';
  for (let frame = Math.ceil(first / step) * step; frame <= last; frame += step) {
    context.fillStyle = '#8f8b86';
    context.fillText(frame, middle(frame), 14);
    context.fillStyle = '#4a484a';
    context.fillRect(Math.round(middle(frame)), 19, 1, 5);
  }
  // With a keyed speed, the fire's seconds are not evenly spaced.
  const framesASecond = numbersOf([], 'fps') / numbersOf([], 'speed');
  context.fillStyle = '#8fc1e8';
  for (const time of isKeyed(valueOf([], 'speed')) ? [] : keyTimes())
    context.fill(new Path2D(`M${middle(1 + time * framesASecond)} 21.5l4.5 4.5-4.5 4.5-4.5-4.5z`));

  const x = Math.round(middle(view.frame)),
    half = context.measureText(view.frame).width / 2 + 6;
  context.fillStyle = '#ece8e3';
  context.fillRect(x - 1, 16, 2, 16);
  context.beginPath();
  context.roundRect(x - half, 2, 2 * half, 16, 4);
  context.fill();
  context.fillStyle = '#141315';
  context.fillText(view.frame, x, 14);
  Object.assign(timeline, { ariaValueMin: first, ariaValueMax: last, ariaValueNow: view.frame });
}

function scrub({ clientX }) {
  const [first, last] = extent();
  const share = (clientX - timeline.getBoundingClientRect().left - MARGIN) / (width - 2 * MARGIN);
  goTo(clamp(Math.floor(first + share * (last - first + 1)), first, last));
}

timeline.onpointerdown = (down) => {
  scrub(down);
  follow(down, scrub);
};
new ResizeObserver(() => {
  width = timeline.clientWidth;
  draw();
}).observe(timeline);
on('state view picture', () => width && draw());
