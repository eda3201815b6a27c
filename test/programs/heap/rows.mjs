/** @type {unknown} */
export let kept;

function load() {
  for (let i = 0; i < 5000; i++) kept = new Array(1000);
}

/** Small enough to be inlined. */
function parseRow() {
  kept = new Array(100);
}

load();
for (let i = 10 * Number(process.env.EXTRA); i > 0; i--) parseRow();
