import { Tabs, type TabList } from '../workbench/Tabs';
import { USAGE_TABS } from './UsageTabs';

export const TABS: TabList = {
  ...USAGE_TABS,
  Limits: async () => (await import('../limits/LimitsView')).LimitsView,
  GitHub: async () => (await import('../github/GitHubView')).GitHubView,
};

/** What the agents did and cost. */
export function ActivityView() {
  return <Tabs label="Activity" tabs={TABS} />;
}
