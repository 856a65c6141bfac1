import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { addStyles } from '../styles';
import css from '../styles/commands.css';
import { Keys } from './Keys';
import { offered } from './offered';

addStyles(css);

export function KeysSheet() {
  const view = useView();
  const [commands] = useState(() => offered(view).filter(({ keys }) => keys));
  const groups = [...new Set(commands.map(({ group }) => group))];
  return (
    <>
      <div class="at-keys" data-many={commands.length > 10}>
        {groups.map((name) => (
          <div key={name}>
            <h3>{name}</h3>
            <dl>
              {commands
                .filter(({ group }) => group === name)
                .map(({ title, keys = '' }) => (
                  <div key={title}>
                    <dt>{title}</dt>
                    <dd>
                      <Keys keys={keys} />
                    </dd>
                  </div>
                ))}
            </dl>
          </div>
        ))}
      </div>
      <p class="at-hint">Each page, and an open task, adds its own keys here.</p>
    </>
  );
}
