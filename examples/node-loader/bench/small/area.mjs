import { square } from "./square.mjs";

/** @param {number} radius */
export const area = (radius) => Math.PI * square(radius);
