import { Tabs } from '../workbench/Tabs';
import { USAGE_TABS } from './tabs';

/** The part of Activity that `UsagePanel` shows. */
export function UsageTabs() {
  return <Tabs label="Usage" tabs={USAGE_TABS} />;
}
