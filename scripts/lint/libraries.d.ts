// The libraries that the examples measure, which are installed only where those run.
declare module "@csstools/css-calc";
declare module "date-fns";
declare module "import-in-the-middle";
declare module "import-in-the-middle/register-hooks.mjs";
declare module "ms";
declare module "postcss";
declare module "postcss-calc";
declare module "postcss-calc/reduce";
