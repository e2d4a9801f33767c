/** A software adapter takes seconds to compile each number of parts, so `npm test` takes some and `test:all` all. */
export const EVERY_K = Boolean(process.env.CC_EVERY_K);

export const among = (usual) => (parts) => EVERY_K || usual.includes(parts);
