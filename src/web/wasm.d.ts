/** The compiled library. `build` writes it into a module, which loads alike in Node and in a browser. */
export const base64: string;
