// A small service: GET /report/N sorts and sums up a customer's orders.
import { createServer } from "node:http";
import { parseArgs } from "node:util";

const ORDERS = 10000;

/** @param {number} customer */
function report(customer) {
  const amounts = new Float64Array(ORDERS);
  for (let i = 0, state = customer; i < ORDERS; i++) amounts[i] = (state = (state * 48271) % 2147483647) % 100000;
  amounts.sort();
  return { customer, median: amounts[ORDERS / 2], largest: amounts[ORDERS - 1] };
}

const { values } = parseArgs({ options: { port: { type: "string", default: "8000" } } });
createServer((request, response) => {
  const customer = Number(request.url?.match(/^\/report\/(\d+)$/)?.[1]);
  response.statusCode = customer ? 200 : 404;
  response.end(customer ? `${JSON.stringify(report(customer))}\n` : "");
}).listen(Number(values.port), "127.0.0.1");
