import type { CommitPlan, FilePlan } from '../../api/generated';
import { Button, Dialog, Failure } from '../common/controls';
import type { Action } from '../common/hooks';

const ACTIONS = { create: 'Creates', replace: 'Replaces', keep: 'Keeps' };
const TONES = { added: 'success', changed: 'attention', removed: 'danger' };

function FileChanges({ file: { path, action, changes } }: { file: FilePlan }) {
  const isWhole = action === 'replace' && path.endsWith('.md');
  return (
    <section class="at-stack" aria-label={path}>
      <div>
        <strong>{ACTIONS[action]}</strong> <code>{path}</code>
      </div>
      {action === 'replace' && !changes.length && (
        <p class="at-hint">{isWhole ? 'All of its text gives way to the draft.' : 'No token or theme changes.'}</p>
      )}
      {action === 'replace' && changes.length > 0 && (
        <ul class="at-card at-init-changes">
          {changes.map(({ kind, what, before, after }, index) => (
            <li key={index}>
              <span class="at-badge" data-tone={TONES[kind]}>
                {kind}
              </span>
              <div>
                {what}
                {before && <del>{before}</del>}
                {after && <ins>{after}</ins>}
              </div>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

interface Props {
  plan: CommitPlan;
  saving: Action;
  onSave: () => void;
  onClose: () => void;
}

export function Overwrites({ plan, saving, onSave, onClose }: Props) {
  return (
    <Dialog title="Replace what is saved?" onClose={onClose}>
      <div class="at-init-plan">
        <div>
          {plan.files.map((file) => (
            <FileChanges key={file.path} file={file} />
          ))}
        </div>
        <Failure error={saving.error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Back</Button>
          <Button kind="primary" busy={saving.busy} onClick={onSave}>
            Replace
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
