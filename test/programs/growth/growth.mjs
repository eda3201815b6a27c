// `small` takes a tenth of the time, times the argument.
let sink = 1;

/** @param {number} steps */
function hot(steps) {
  for (let i = 0; i < steps; i++) sink = (sink * 31 + 7) % 65521;
}

/** @param {number} steps */
function small(steps) {
  for (let i = 0; i < steps; i++) sink = (sink * 33 + 5) % 65521;
}

for (let round = 0; round < 20; round++) {
  hot(900000);
  small(130000 * Number(process.argv[2]));
}
