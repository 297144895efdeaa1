/** Options for a test that only `npm test -- --all` runs, in a file whose other tests always do. */
export const LONG = { tags: ['long'] };
