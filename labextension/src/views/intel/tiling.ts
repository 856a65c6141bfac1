import type { FileEdits } from '../../api/generated';

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Tile {
  file: FileEdits;
  box: Box;
}

export interface Folder {
  /** Empty for the project's own. */
  path: string;
  box: Box;
  hasHeading: boolean;
  tiles: Tile[];
}

export const HEADING_HEIGHT = 20;
const GAP = 2;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Divides `box` by weight, the heaviest first. A strip grows for as long as that makes its boxes more square. */
function divide<Item>(items: Item[], weigh: (item: Item) => number, box: Box): [Item, Box][] {
  const scale = (box.width * box.height) / sum(items.map(weigh));
  const waiting = items.map((item) => ({ item, area: weigh(item) * scale })).sort((a, b) => b.area - a.area);
  const placed: [Item, Box][] = [];
  let { left, top, width, height } = box;
  while (waiting.length) {
    const isColumn = width >= height;
    const side = Math.max(isColumn ? height : width, Number.EPSILON);
    const areas = (count: number): number[] => waiting.slice(0, count).map(({ area }) => area);
    const narrowest = (count: number): number => {
      const square = (sum(areas(count)) / side) ** 2;
      return Math.max(...areas(count).map((area) => Math.max(square / area, area / square)));
    };
    let count = 1;
    while (count < waiting.length && narrowest(count + 1) <= narrowest(count)) count++;
    const depth = sum(areas(count)) / side;
    let along = 0;
    for (const { item, area } of waiting.splice(0, count)) {
      const length = depth ? area / depth : 0;
      placed.push([
        item,
        isColumn
          ? { left, top: top + along, width: depth, height: length }
          : { left: left + along, top, width: length, height: depth },
      ]);
      along += length;
    }
    if (isColumn) [left, width] = [left + depth, width - depth];
    else [top, height] = [top + depth, height - depth];
  }
  return placed;
}

/** A box for each folder, and within it one for each file, in proportion to their edits. */
export function tile(files: FileEdits[], width: number, height: number): Folder[] {
  const folders = new Map<string, FileEdits[]>();
  for (const file of files) folders.set(folderOf(file.path), [...(folders.get(folderOf(file.path)) ?? []), file]);
  const editsIn = ([, own]: [string, FileEdits[]]): number => sum(own.map(({ edits }) => edits));
  return divide([...folders], editsIn, { left: 0, top: 0, width, height }).map(([[path, own], outer]) => {
    const box = {
      left: outer.left + GAP,
      top: outer.top + GAP,
      width: Math.max(outer.width - 2 * GAP, 1),
      height: Math.max(outer.height - 2 * GAP, 1),
    };
    const hasHeading = box.height > 2.2 * HEADING_HEIGHT && box.width > 2 * HEADING_HEIGHT;
    const heading = hasHeading ? HEADING_HEIGHT : 0;
    const body = { ...box, top: box.top + heading, height: box.height - heading };
    const tiles = divide(own, ({ edits }) => edits, body).map(([file, box]) => ({ file, box }));
    return { path, box, hasHeading, tiles };
  });
}
