import type { Signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

const NEAR_END_PX = 24;

/** Keeps `scroller` at the end of its one child while `following`, which the reader turns off by scrolling up. */
export function useFollowing(scroller: RefObject<HTMLElement | null>, following: Signal<boolean>): void {
  useLayoutEffect(() => {
    const node = scroller.current;
    if (!node?.firstElementChild) return;
    let top = node.scrollTop;
    // Text that grows also moves the end away. Only a move upwards is the reader's.
    const notePlace = (): void => {
      if (node.scrollHeight - node.clientHeight - node.scrollTop < NEAR_END_PX) following.value = true;
      else if (node.scrollTop < top) following.value = false;
      top = node.scrollTop;
    };
    const toEnd = (): void => {
      node.scrollTop = node.scrollHeight;
      top = node.scrollTop;
    };
    const sizes = new ResizeObserver(() => {
      if (!node.clientHeight) return;
      notePlace();
      if (following.peek()) toEnd();
    });
    // What the reader unfolds must stay under the pointer.
    const onClick = ({ target }: Event): void => {
      if (!(target as Element).closest('summary')) return;
      following.value = false;
      sizes.unobserve(node);
      sizes.observe(node);
    };
    sizes.observe(node);
    sizes.observe(node.firstElementChild);
    node.addEventListener('scroll', notePlace, { passive: true });
    node.addEventListener('click', onClick);
    const unsubscribe = following.subscribe((on) => on && toEnd());
    return () => {
      sizes.disconnect();
      node.removeEventListener('scroll', notePlace);
      node.removeEventListener('click', onClick);
      unsubscribe();
    };
  }, [scroller, following]);
}
