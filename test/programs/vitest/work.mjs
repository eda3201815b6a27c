// Five kinds of work. The benchmark raises SORTS by a fifth.
const SORTS = 5;

const numbers = Array.from({ length: 200 }, (_, i) => (i * 7919) % 1009);
const text = JSON.stringify(numbers.map((id) => ({ id, name: `item ${id}` })));

/** @type {Record<string, () => unknown>} */
export const work = {
  sort: () => Array.from({ length: SORTS }, () => numbers.slice().sort((a, b) => a - b)),
  parse: () => JSON.parse(text),
  match: () => text.match(/item \d+/g),
  count: () => new Map(numbers.map((id) => [id, id % 7])).size,
  join: () => numbers.map((id) => id.toString(16)).join(","),
};
