/** The palette's HTML elements and layouts. They are built in the app's page, so that its styles apply. */

export type Props = Record<string, unknown>;

export interface Sample {
  name: string;
  tag: string;
  hint?: string;
  /** `text` and `items` are an element's content and the rest its attributes. A layout's are its CSS. */
  props: Props;
}

export const ELEMENTS: Sample[] = [
  { name: 'Heading', tag: 'h1', props: { text: 'Heading' } },
  { name: 'Subheading', tag: 'h2', props: { text: 'Subheading' } },
  { name: 'Paragraph', tag: 'p', props: { text: 'A sentence or two of text go here.' } },
  { name: 'Button', tag: 'button', props: { text: 'Button' } },
  { name: 'Link', tag: 'a', props: { text: 'Link', href: '#' } },
  { name: 'Text field', tag: 'input', props: { type: 'text', placeholder: 'Type here' } },
  { name: 'Text area', tag: 'textarea', props: { placeholder: 'Type here', rows: 3 } },
  { name: 'Checkbox', tag: 'input', props: { type: 'checkbox', checked: true } },
  { name: 'Dropdown', tag: 'select', props: { items: 'First, Second, Third' } },
  { name: 'List', tag: 'ul', props: { items: 'First, Second, Third' } },
  { name: 'Table', tag: 'table', props: { items: 'Name, Date, Total' } },
  { name: 'Image', tag: 'img', props: { alt: 'Image' } },
  { name: 'Divider', tag: 'hr', props: {} },
];

function layout(name: string, hint: string, cells: number, css: Props): Sample {
  return { name, tag: 'div', hint, props: { ...css, gap: '16px', cells } };
}

export const LAYOUTS: Sample[] = [
  layout('Row', 'flex', 3, { display: 'flex', 'justify-content': 'flex-start' }),
  layout('Stack', 'flex', 3, { display: 'flex', 'flex-direction': 'column' }),
  layout('Two columns', 'grid', 2, { display: 'grid', 'grid-template-columns': '1fr 1fr' }),
  layout('Three columns', 'grid', 3, { display: 'grid', 'grid-template-columns': '1fr 1fr 1fr' }),
  layout('Sidebar', 'grid', 2, { display: 'grid', 'grid-template-columns': '120px 1fr' }),
  layout('Card grid', 'grid', 6, { display: 'grid', 'grid-template-columns': 'repeat(auto-fill, minmax(120px, 1fr))' }),
];
