import { Tabs, type TabList } from '../workbench/Tabs';

export const USAGE_TABS: TabList = {
  Runs: async () => (await import('../usage/UsageView')).UsageView,
};

/** The part of Activity that `UsagePanel` shows. */
export function UsageTabs() {
  return <Tabs label="Usage" tabs={USAGE_TABS} />;
}
