import { Tabs, type TabList } from '../workbench/Tabs';
import { EndpointList } from './EndpointList';
import { OperationList } from './OperationList';
import { SourceList } from './SourceList';

const PARTS: TabList = {
  Sources: () => Promise.resolve(SourceList),
  Schemas: () => Promise.resolve(OperationList),
  Endpoints: () => Promise.resolve(EndpointList),
};

/** Where the app's data comes from: the code that asks for it, the API's schemas, and the requests that were seen. */
export function DataView() {
  return <Tabs label="Kinds of data" tabs={PARTS} minor />;
}
