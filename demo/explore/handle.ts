import { showPercent } from '../ui/format.js';
import { pointOf, sharesAt, stepped, type Triple } from '../ui/triangle.js';
import { PART_NAMES } from './scene.js';

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const STEP = 0.02;
const FINE_STEP = 0.002;

export interface HandleOptions {
  name: string;
  /** The smallest share that it can be moved to. */
  least: number;
  /** Whether a press anywhere on the triangle moves it there. */
  followsPresses: boolean;
  onMove(shares: Triple): void;
}

/** Lets a pointer or the arrow keys move a marker on its triangle. Returns the function that places it. */
export function makeHandle(marker: HTMLElement, options: HandleOptions): (shares: Triple) => void {
  const triangle = marker.parentElement as HTMLElement;
  let current: Triple = [1 / 3, 1 / 3, 1 / 3];
  const follow = ({ clientX, clientY }: MouseEvent): void => {
    const { left, top, width, height } = triangle.getBoundingClientRect();
    options.onMove(sharesAt({ across: (clientX - left) / width, down: (clientY - top) / height }, options.least));
  };
  const isOnPicture = ({ target }: Event): boolean => options.followsPresses && target instanceof HTMLCanvasElement;

  // A finger or a pen that lands on the picture may be about to scroll, so only its tap moves the marker.
  triangle.addEventListener('click', (event) => isOnPicture(event) && follow(event));
  triangle.addEventListener('pointerdown', (event) => {
    const onPicture = isOnPicture(event) && event.pointerType === 'mouse';
    if (event.button !== 0 || !(onPicture || marker.contains(event.target as Node))) return;
    event.preventDefault();
    marker.setPointerCapture(event.pointerId);
    marker.focus({ preventScroll: true });
    if (onPicture) follow(event);
  });
  marker.addEventListener('pointermove', (event) => {
    if (marker.hasPointerCapture(event.pointerId)) follow(event);
  });
  marker.addEventListener('keydown', (event) => {
    if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? FINE_STEP : STEP));
    options.onMove(stepped(current, { across, down }, options.least));
  });

  return (shares) => {
    current = shares;
    const point = pointOf(shares);
    marker.style.left = `${100 * point.across}%`;
    marker.style.top = `${100 * point.down}%`;
    const place = PART_NAMES.map((name, part) => `${showPercent(shares[part])} ${name}`).join(', ');
    marker.ariaLabel = `${options.name}: ${place}. The arrow keys move it.`;
  };
}
