/** Apart from the views, since the navigation names these tabs before any of them has loaded. */
import type { TabList } from '../workbench/Tabs';

export const USAGE_TABS: TabList = {
  Tokens: async () => (await import('./HeatmapView')).HeatmapView,
  Runs: async () => (await import('../usage/UsageView')).UsageView,
};

export const ACTIVITY_TABS: TabList = {
  ...USAGE_TABS,
  Limits: async () => (await import('../limits/LimitsView')).LimitsView,
  'Code intel': async () => (await import('../intel/IntelView')).IntelView,
  GitHub: async () => (await import('../github/GitHubView')).GitHubView,
};
