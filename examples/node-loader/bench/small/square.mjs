/** @param {number} value */
export const square = (value) => value * value;
