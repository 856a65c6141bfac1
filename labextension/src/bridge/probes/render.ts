/** Draws one item of the palette in the app's page. It runs the component, so it is only for a frame that nobody sees. */
import { domToForeignObjectSvg } from 'modern-screenshot';
import { copiedProperties, RESOURCE_TIMEOUT_MS, serialize } from '../capture';
import type { Kit } from '../kit';
import { backdrop } from '../page';
import { frameworkOfPage, MOUNTS, type Mounted } from '../render/frameworks';
import { loadComponent, type Wanted } from '../render/modules';
import { buildElement, buildLayout } from '../render/plain';
import type { Props } from '../render/samples';

export type Drawable =
  | { kind: 'element'; tag: string }
  | { kind: 'layout' }
  | ({ kind: 'component' } & Omit<Wanted, 'framework'> & Partial<Wanted>);

const LARGEST_SIDE = 2000;
const WIDEST_INLINE = 640;
/** A rule's own height would be too little to take hold of. */
const LEAST_HEIGHT = 12;

async function mount(
  item: Drawable,
  props: Props,
  holder: HTMLElement,
  fail: (error: unknown) => void,
): Promise<Mounted> {
  if (item.kind !== 'component') {
    holder.append(item.kind === 'layout' ? buildLayout(props) : buildElement(item.tag, props));
    return { unmount: () => holder.replaceChildren(), isInApp: true };
  }
  const framework = item.framework ?? frameworkOfPage();
  if (!framework) throw new Error('Only React, Vue and Svelte components can be drawn.');
  return MOUNTS[framework](await loadComponent({ ...item, framework }), props, holder, fail);
}

/** The holder shrinks around a button or an icon, and lends its width to whatever would fill a column. */
function fit(holder: HTMLElement): void {
  const children = [...holder.children];
  const fills = children.some((child) => !/^(inline|none|table)/.test(getComputedStyle(child).display));
  if (!fills) holder.style.cssText += `;display:flex;align-items:start;max-width:${WIDEST_INLINE}px;width:max-content`;
  // A block is the component's own box, without the room that it keeps around itself.
  if (children.length === 1) (children[0] as HTMLElement).style.margin = '0';
}

export function start(kit: Kit) {
  let ready: Promise<void> | undefined;
  return {
    async draw(item: Drawable, props: Props, width: number) {
      await (ready ??= kit.quiet(() => document.body.innerText !== ''));
      const holder = document.createElement('div');
      // Containment keeps what the component fixes to the window inside the holder.
      holder.style.cssText = `position:absolute;inset:0 auto auto 0;margin:0;padding:0;contain:layout;width:${width}px`;
      document.body.append(holder);
      const failures: unknown[] = [];
      let mounted: Mounted | undefined;
      try {
        mounted = await mount(item, props, holder, (error) => failures.push(error));
        // Its effects may draw more.
        await new Promise((resolve) => setTimeout(resolve, item.kind === 'component' ? 30 : 0));
        if (failures.length) throw failures[0];
        if (!holder.offsetHeight) await kit.quiet(() => true);
        fit(holder);
        const box = holder.getBoundingClientRect();
        const [w = 0, drawn = 0] = [box.width, box.height].map((side) => Math.min(Math.ceil(side), LARGEST_SIDE));
        if (!w || !drawn) throw new Error('It draws nothing in its own place with these props.');
        const h = Math.max(drawn, LEAST_HEIGHT);
        Object.assign(holder.style, { background: backdrop(), alignContent: 'center' });
        const svg = await domToForeignObjectSvg(holder, {
          width: w,
          height: h,
          timeout: RESOURCE_TIMEOUT_MS,
          includeStyleProperties: copiedProperties(),
        });
        return { svg: serialize(svg), w, h, isInApp: mounted.isInApp };
      } finally {
        mounted?.unmount();
        holder.remove();
      }
    },
  };
}
