import { useState } from 'preact/hooks';
import { Button } from '../../parts/button.js';

const PAGE = 50;

/** The items to show, and a button for more if there are any. */
export function usePaged<Item>(items: Item[]) {
  const [count, setCount] = useState(PAGE);
  const more = items.length > count && <Button onClick={() => setCount(count + PAGE)}>Show more</Button>;
  return [items.slice(0, count), more] as const;
}
