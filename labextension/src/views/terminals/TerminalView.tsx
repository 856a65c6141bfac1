import { useLayoutEffect, useState } from 'preact/hooks';
import { NewTerminalDialog } from '../agents/NewTerminalDialog';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Loading } from '../common/controls';
import { Menu } from '../common/Menu';
import { hasEnded } from '../state/terminals';
import { TerminalColumn } from './TerminalColumn';
import { standingOf } from './words';

const RELIST_MS = 3000;

/** One terminal at a time, for a notebook: the one that it was given, or else the newest that runs. */
export function TerminalView() {
  const { client, place, root, workspace } = useView();
  const { terminals } = workspace;
  const [chosen, setChosen] = useState({ id: place?.peek().terminal, focus: false });
  const [isMaking, setMaking] = useState(false);
  useLayoutEffect(() => {
    if (!client.indirect) return;
    // Such a client hears none of the server's own events.
    let timer = 0;
    const relist = async (): Promise<void> => {
      if (!timer || (!document.hidden && root.clientWidth)) await terminals.reload();
      if (timer >= 0) timer = window.setTimeout(() => void relist(), RELIST_MS);
    };
    void relist();
    return () => {
      clearTimeout(timer);
      timer = -1;
    };
  }, []);

  const all = terminals.all.value;
  const newest = all?.filter(({ lifecycleState }) => lifecycleState === 'running').at(-1);
  // Once shown it stays, when it ends and when a newer one starts.
  useLayoutEffect(() => void (!chosen.id && newest && setChosen({ id: newest.terminalId, focus: false })), [newest]);
  if (!all && !terminals.error.value) return <Loading>Loading the terminals…</Loading>;
  if (!all)
    return (
      <div class="at-pad">
        <Failure error={terminals.error.value} title="No terminals" retry={() => void terminals.reload()} />
      </div>
    );

  const terminal = terminals.get(chosen.id);
  const show = (id: string): void => setChosen({ id, focus: true });
  const choices = [...all.filter((one) => !hasEnded(one)), ...all.filter(hasEnded)].map((one) => ({
    label: `${one.tentacleName} (${standingOf(one).label.toLowerCase()})`,
    checked: one === terminal,
    run: () => show(one.terminalId),
  }));
  const make = (): void => setMaking(true);
  return (
    <>
      {terminal ? (
        <TerminalColumn key={terminal.terminalId} terminal={terminal} focus={chosen.focus}>
          <Menu
            label="Switch terminal"
            icon="down"
            groups={[choices, [{ label: 'New terminal…', icon: 'plus', run: make }]]}
          />
        </TerminalColumn>
      ) : (
        <EmptyState icon="log" title={chosen.id ? `There is no terminal ${chosen.id}` : 'No terminal is running'}>
          <p>Start a coding agent or a shell in this project. It goes on when you close the notebook.</p>
          <div class="at-buttons">
            <Button icon="plus" kind="primary" onClick={make}>
              New terminal
            </Button>
            {all.length > 0 && (
              <Menu label="Switch terminal" icon="down" groups={[choices]}>
                Show another
              </Menu>
            )}
          </div>
        </EmptyState>
      )}
      {isMaking && <NewTerminalDialog onCreated={show} onClose={() => setMaking(false)} />}
    </>
  );
}
