/** The properties that the inspector offers, by section. */
import type { Reading } from '../../bridge/inspect/model';
import type { Category } from '../tokens/spec';

export interface Field {
  property: string;
  label: string;
  options?: string[];
  /** Options that also get a button. */
  usual?: string[];
  tokens?: Category;
  /** It takes a whole row. */
  wide?: boolean;
  /** Without it, the field always shows. */
  when?: (reading: Reading) => boolean;
}

const isFlex = ({ styles }: Reading): boolean => Boolean(styles.display?.endsWith('flex'));
const isGrid = ({ styles }: Reading): boolean => Boolean(styles.display?.endsWith('grid'));
const arranges = (reading: Reading): boolean => isFlex(reading) || isGrid(reading);
const isPlaced = ({ styles }: Reading): boolean => styles.position !== 'static';
const isItemOf = (display: RegExp) => (reading: Reading) => display.test(reading.parentDisplay);
const words = (list: string): string[] => list.split(' ');
const ALIGNMENTS = words('normal start center end stretch baseline');

export const SECTIONS: Record<string, Field[]> = {
  Colour: [
    { property: 'color', label: 'Text colour', tokens: 'colors', wide: true },
    { property: 'background-color', label: 'Background', tokens: 'colors', wide: true },
    { property: 'opacity', label: 'Opacity' },
  ],
  Type: [
    { property: 'font-family', label: 'Font', tokens: 'typography.families', wide: true },
    { property: 'font-size', label: 'Font size', tokens: 'typography.scale' },
    { property: 'font-weight', label: 'Weight' },
    { property: 'line-height', label: 'Line height' },
    { property: 'letter-spacing', label: 'Tracking' },
    { property: 'text-align', label: 'Text align', options: words('start center end justify') },
    { property: 'text-transform', label: 'Case', options: words('none uppercase lowercase capitalize') },
  ],
  Layout: [
    {
      property: 'display',
      label: 'Display',
      options: words('block inline inline-block flex inline-flex grid inline-grid none'),
      usual: words('block flex grid none'),
      wide: true,
    },
    { property: 'position', label: 'Position', options: words('static relative absolute fixed sticky') },
    {
      property: 'flex-direction',
      label: 'Direction',
      options: words('row column row-reverse column-reverse'),
      when: isFlex,
    },
    { property: 'flex-wrap', label: 'Wrap', options: words('nowrap wrap wrap-reverse'), when: isFlex },
    { property: 'grid-template-columns', label: 'Columns', wide: true, when: isGrid },
    { property: 'grid-template-rows', label: 'Rows', wide: true, when: isGrid },
    {
      property: 'justify-content',
      label: 'Justify',
      options: words('normal start center end space-between space-around space-evenly'),
      when: isFlex,
    },
    { property: 'justify-items', label: 'Justify', options: ALIGNMENTS, when: isGrid },
    { property: 'align-items', label: 'Align', options: ALIGNMENTS, when: arranges },
    { property: 'gap', label: 'Gap', tokens: 'spacing', when: arranges },
    { property: 'align-self', label: 'Align self', options: ['auto', ...ALIGNMENTS], when: isItemOf(/flex|grid/) },
    { property: 'flex-grow', label: 'Grow', when: isItemOf(/flex/) },
    { property: 'grid-column', label: 'Column', when: isItemOf(/grid/) },
    { property: 'top', label: 'Top', when: isPlaced },
    { property: 'right', label: 'Right', when: isPlaced },
    { property: 'bottom', label: 'Bottom', when: isPlaced },
    { property: 'left', label: 'Left', when: isPlaced },
    { property: 'z-index', label: 'Z-index', when: isPlaced },
  ],
  Size: [
    { property: 'width', label: 'Width' },
    { property: 'height', label: 'Height' },
    { property: 'min-width', label: 'Min width' },
    { property: 'min-height', label: 'Min height' },
    { property: 'max-width', label: 'Max width' },
    { property: 'max-height', label: 'Max height' },
    { property: 'overflow', label: 'Overflow', options: words('visible hidden auto scroll') },
  ],
  Border: [
    { property: 'border-color', label: 'Line colour', tokens: 'colors', wide: true },
    { property: 'border-style', label: 'Line style', options: words('none solid dashed dotted') },
    { property: 'border-radius', label: 'Radius', tokens: 'borders.radius' },
    { property: 'box-shadow', label: 'Shadow', wide: true },
  ],
};
