/** A software adapter takes seconds to compile each number of parts. `npm test` takes some, and `test:all` every test. */
export const ALL_TESTS = Boolean(process.env.CC_ALL_TESTS);

export const among = (usual) => (parts) => ALL_TESTS || usual.includes(parts);
