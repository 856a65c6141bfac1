/** Where a capture is cut. Copying an element costs about a millisecond, and a picture may have 4 MiB. */
export const HEIGHT_LIMIT = 8000;
export const ELEMENT_LIMIT = 2500;
export const BLOCK_LIMIT = 300;
