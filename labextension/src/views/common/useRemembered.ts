import { useState } from 'preact/hooks';
import { memorise, recall } from '../state/remembered';

/** Like `useState`, for a choice that is still there after a reload. The value must be JSON. */
export function useRemembered<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => JSON.parse(recall(key) ?? JSON.stringify(initial)) as Value);
  const set = (next: Value): void => {
    memorise(key, JSON.stringify(next));
    setValue(next);
  };
  return [value, set];
}
