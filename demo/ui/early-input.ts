/** The browser empties a drop's own list of files once the event is over. */
function copyOfDrop(event: DragEvent): DragEvent {
  const dataTransfer = new DataTransfer();
  for (const file of event.dataTransfer?.files ?? []) dataTransfer.items.add(file);
  return new DragEvent('drop', { dataTransfer, bubbles: true });
}

/** Holds back the clicks, choices and drops in a part whose script is still loading. Returns the function that replays them. */
export function holdInput(part: HTMLElement): () => void {
  const held = new Map<Element, Event>();
  const holding = new AbortController();
  const options = { capture: true, signal: holding.signal };
  const hold = (event: Event, target: Element | null, copy: Event): void => {
    if (!target) return;
    event.stopPropagation();
    // Only the last of each control's events is kept, in the order in which they came.
    held.delete(target);
    held.set(target, copy);
  };
  const onClick = (event: Event): void =>
    hold(event, (event.target as Element).closest('button'), new MouseEvent('click', { bubbles: true }));
  const onChange = (event: Event): void => hold(event, event.target as Element, new Event('change', { bubbles: true }));
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    hold(event, part, copyOfDrop(event));
  };

  part.addEventListener('click', onClick, options);
  part.addEventListener('change', onChange, options);
  part.addEventListener('dragover', (event) => event.preventDefault(), options);
  part.addEventListener('drop', onDrop, options);
  return () => {
    holding.abort();
    for (const [target, event] of held) target.dispatchEvent(event);
  };
}
