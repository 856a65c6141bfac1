import { Tabs } from '../workbench/Tabs';
import { ACTIVITY_TABS } from './tabs';

/** What the agents did and cost. */
export function ActivityView() {
  return <Tabs label="Activity" tabs={ACTIVITY_TABS} />;
}
