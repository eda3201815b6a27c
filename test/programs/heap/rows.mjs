/** @type {unknown} */
export let kept;

function load() {
  for (let i = 0; i < 5000; i++) kept = new Array(1000);
}

function parseRow() {
  for (let i = Number(process.env.EXTRA); i > 0; i--) kept = new Array(1000);
}

load();
parseRow();
