/** The bundler puts the compiled module's bytes here. */
declare module "pairsieve.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

/** And the package's version here. */
declare const VERSION: string;
