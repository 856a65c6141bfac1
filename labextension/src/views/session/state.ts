/** The wireframe and the design session, shared by all the views of one project. */
import { computed } from '@preact/signals';
import type { Client, Input } from '../../api/client';
import type { AppliedBatch, DesignSession, SessionEntry, Wireframe, WireframeCanvas } from '../../api/generated';
import { useView, type View } from '../common/context';
import type { Workspace } from '../state/workspace';
import { SharedDocument } from './shared';

class Wireframes extends SharedDocument<Wireframe> {
  canvas(route: string): WireframeCanvas | undefined {
    return this.doc.value?.routes.find((one) => one.route === route)?.canvas ?? undefined;
  }

  /** Returning undefined removes the route's sketch. */
  change(route: string, edit: (canvas: WireframeCanvas | undefined) => WireframeCanvas | undefined): void {
    this.update((doc) => {
      const old = doc.routes.find((one) => one.route === route);
      const canvas = edit(old?.canvas ?? undefined);
      if (canvas === (old?.canvas ?? undefined)) return doc;
      const changed = { route, instances: [], ...old, canvas, updatedAt: Date.now() };
      const routes = old ? doc.routes.map((one) => (one === old ? changed : one)) : [...doc.routes, changed];
      return { ...doc, routes: routes.filter((one) => one !== changed || canvas || one.instances.length) };
    });
  }
}

export class Session extends SharedDocument<DesignSession> {
  readonly entries = computed(() => this.doc.value?.entries ?? []);

  change(edit: (entries: SessionEntry[]) => SessionEntry[]): void {
    this.update((doc) => {
      const entries = edit(doc.entries);
      return entries === doc.entries ? doc : { ...doc, entries };
    });
  }
}

class Design {
  readonly wireframes: Wireframes;
  readonly session: Session;

  constructor(
    private readonly client: Client,
    workspace: Workspace,
  ) {
    this.wireframes = new Wireframes({
      event: 'wireframe:updated',
      get: () => client.call('wireframes.get', {}),
      put: (doc) => client.call('wireframes.put', doc),
    });
    this.session = new Session({
      event: 'session:updated',
      get: () => client.call('design_session.get', {}),
      put: (doc) => client.call('design_session.put', doc),
    });
    workspace.listen((event) => [this.wireframes, this.session].forEach((shared) => shared.hear(event)));
  }

  /** Makes one task of the route's sketch and the waiting edits. */
  apply(input: Input<'design_session.apply'>): Promise<AppliedBatch> {
    return this.onServer(() => this.client.call('design_session.apply', input));
  }

  /** For an operation that reads and changes both documents. */
  async onServer<Result>(work: () => Promise<Result>): Promise<Result> {
    await Promise.all([this.wireframes.saved(), this.session.saved()]);
    const result = await work();
    await Promise.allSettled([this.wireframes.refresh(), this.session.refresh()]);
    return result;
  }
}

const designs = new WeakMap<Workspace, Design>();

export function designOf({ client, workspace }: Pick<View, 'client' | 'workspace'>): Design {
  const design = designs.get(workspace) ?? new Design(client, workspace);
  designs.set(workspace, design);
  return design;
}

export function useDesign(): Design {
  return designOf(useView());
}
