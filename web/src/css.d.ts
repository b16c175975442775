// Tells TypeScript that importing a style sheet gives its text, as bundle.js has esbuild do.
declare module "*.css" {
  const text: string;
  export default text;
}
