// Loads `lifescope.js` from the folder that this script came from.

// A classic script cannot use `import.meta`, and a module has no `currentScript`. A relative import would do for both,
// but for a classic script from another site, the browser does not know what it is relative to.
const { currentScript } = document;
const address =
  currentScript instanceof HTMLScriptElement ? new URL("lifescope.js", currentScript.src).href : "./lifescope.js";

/** Resolves once `<lifescope-viewer>` is defined. */
export function loadViewerScript(): Promise<unknown> {
  return import(address);
}
