/** The workbench's pages, in the order of its navigation. Each but Annotate loads when it is first opened. */
import type { ComponentType } from 'preact';
import { ACTIVITY_TABS } from '../activity/tabs';
import type { IconName } from '../common/icons';
import type { TabList } from './Tabs';

export interface Page {
  label: string;
  icon: IconName;
  load?: () => Promise<ComponentType>;
  /** In place of `load`: the page shows Annotate's app, beside a pane with these tabs. */
  tabs?: TabList;
  /** It begins the navigation's group of this name. */
  begins?: string;
}

export const PAGES = {
  annotate: {
    label: 'Annotate',
    icon: 'pin',
    begins: 'Review',
  },
  design: {
    label: 'Design',
    icon: 'blocks',
    begins: 'Your app',
    tabs: {
      Tokens: async () => (await import('../tokens/TokensView')).TokensView,
      Inspector: async () => (await import('../inspector/InspectorView')).InspectorView,
      Components: async () => (await import('../components/ComponentsView')).ComponentsView,
      Session: async () => (await import('../session/SessionPanel')).SessionPanel,
    },
  },
  wireframe: {
    label: 'Wireframe',
    icon: 'layout',
    load: async () => (await import('../wireframe/WireframeView')).WireframeView,
  },
  audit: {
    label: 'Audit',
    icon: 'gauge',
    tabs: {
      Accessibility: async () => (await import('../a11y/A11yView')).A11yView,
      Errors: async () => (await import('../errors/ErrorsView')).ErrorsView,
      Performance: async () => (await import('../performance/PerformanceView')).PerformanceView,
      Data: async () => (await import('../data/DataView')).DataView,
    },
  },
  agents: {
    label: 'Agents',
    icon: 'graph',
    begins: 'Parallel work',
    load: async () => (await import('../agents/AgentsView')).AgentsView,
  },
  deck: { label: 'Deck', icon: 'octopus', load: async () => (await import('../deck/DeckView')).DeckView },
  prompts: {
    label: 'Prompts',
    icon: 'prompt',
    load: async () => (await import('../prompts/PromptsView')).PromptsView,
  },
  activity: {
    label: 'Activity',
    icon: 'chart',
    begins: 'Insights',
    load: async () => (await import('../activity/ActivityView')).ActivityView,
  },
  conversations: {
    label: 'Conversations',
    icon: 'message',
    load: async () => (await import('../conversations/ConversationsView')).ConversationsView,
  },
  monitor: {
    label: 'Monitor',
    icon: 'network',
    load: async () => (await import('../monitor/MonitorView')).MonitorView,
  },
  init: {
    label: 'Set up',
    icon: 'palette',
    begins: 'Project',
    load: async () => (await import('../init/InitView')).InitView,
  },
  settings: {
    label: 'Settings',
    icon: 'settings',
    load: async () => (await import('../settings/SettingsView')).SettingsView,
  },
} satisfies Record<string, Page>;

export type PageName = keyof typeof PAGES;

export const PAGE_NAMES = Object.keys(PAGES) as PageName[];

export function isPage(name: string | undefined): name is PageName {
  return name !== undefined && Object.hasOwn(PAGES, name);
}

export function tabsOf(name: PageName): TabList | undefined {
  return (PAGES[name] as Page).tabs;
}

/** The tabs that commands and the address can name: those beside the app, or a whole page's own. */
export function namedTabsOf(name: PageName): TabList | undefined {
  return name === 'activity' ? ACTIVITY_TABS : tabsOf(name);
}

export const GROUPS: { label: string; names: PageName[] }[] = [];
for (const name of PAGE_NAMES) {
  const { begins }: Page = PAGES[name];
  if (begins) GROUPS.push({ label: begins, names: [] });
  GROUPS.at(-1)?.names.push(name);
}
