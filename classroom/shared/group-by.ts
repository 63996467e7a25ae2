/** Lists each item under each of its keys. An item with no key is left out. */
export function groupBy<Item, Key>(items: Item[], keysOf: (item: Item) => Key[]): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items)
    for (const key of keysOf(item))
      if (groups.has(key)) groups.get(key)?.push(item);
      else groups.set(key, [item]);
  return groups;
}
