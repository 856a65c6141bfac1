/** Compares a token's value with what the page computes. */
import { channelsOf, rgbaOf } from '../colors';
import { USES, type Setting } from './model';

export const VARIABLE = /var\(\s*(--[^\s,)]+)\s*\)/g;

/** The same for two ways of writing one value. */
export function canonical({ category }: Pick<Setting, 'category'>, value: string): string {
  const rgba = category === 'colors' ? rgbaOf(value) : undefined;
  return rgba?.map((part) => part.toFixed(2)).join() ?? value.replace(/["'\s]|\b0(?=\.)/g, '').toLowerCase();
}

/** `value` as a declaration would use it. `like` says whether it is bare channels. */
export function usable({ category }: Setting, value: string, like = value): string {
  const notation = category === 'colors' && channelsOf(like);
  return notation ? `${notation}(${value})` : value;
}

/** What `value` comes to inside `scope`. */
export function computedIn(scope: Element, setting: Setting, value: string): string {
  const { property } = USES[setting.category];
  const trial = document.createElement('annotask-trial');
  trial.style.cssText = 'display: none !important; transition: none !important';
  trial.style.setProperty(property, value, 'important');
  if (!trial.style.getPropertyValue(property)) return value;
  scope.append(trial);
  const computed = getComputedStyle(trial).getPropertyValue(property);
  trial.remove();
  return computed;
}

export function variableIn(scope: Element, name: string): string {
  return getComputedStyle(scope).getPropertyValue(name).trim();
}

/** Whether the setting's variable has its `after` value, in a notation that the variable's users can take. */
export function hasValue(scope: Element, setting: Setting): boolean {
  const { cssVar, after } = setting;
  const written = variableIn(scope, cssVar ?? '');
  if (!written || written === after) return Boolean(written);
  const [found, wanted] = [usable(setting, written, after), usable(setting, after)].map((value) =>
    canonical(setting, computedIn(scope, setting, value)),
  );
  const isBare = (value: string): boolean => usable(setting, value) !== value;
  return found === wanted && (isBare(written) === isBare(after) || after.includes('var('));
}
