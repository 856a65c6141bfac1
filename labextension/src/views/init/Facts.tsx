import type { ComponentChildren } from 'preact';
import type { Spec, Theme } from '../tokens/spec';

function switchOf({ selector }: Theme): string {
  const { kind, host = '', name, value, media = '' } = selector ?? {};
  if (kind === 'class') return `${host}.${name}`;
  if (kind === 'attribute') return `${host}[${name}${value ? `="${value}"` : ''}]`;
  return kind === 'media' ? media : '';
}

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return children ? (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  ) : null;
}

const listed = (items: unknown): string => (Array.isArray(items) ? items.join(', ') : '');

/** All that a spec holds besides its tokens. With `onFramework`, another framework can be made the main one. */
export function Facts({ spec, onFramework }: { spec: Spec; onFramework?: (framework: Spec['framework']) => void }) {
  const { framework, themes } = spec;
  const others = framework?.others ?? [];
  const promote = (name: string): void =>
    onFramework?.({
      name,
      version: '',
      styling: framework?.styling,
      others: [framework?.name ?? '', ...others.filter((other) => other !== name)],
    });
  return (
    <dl class="at-card at-init-facts">
      <Fact name="Framework">
        <span>
          <strong>{framework?.name ?? 'None recognised'}</strong> {framework?.version}
        </span>
        {framework?.sourceFile && <span class="at-hint">from {framework.sourceFile}</span>}
      </Fact>
      <Fact name="Also uses">
        {others.length > 0 &&
          others.map((name) => (
            <span key={name}>
              {name}{' '}
              {onFramework && (
                <button
                  type="button"
                  class="at-link"
                  aria-label={`Make ${name} the main framework`}
                  onClick={() => promote(name)}
                >
                  <small>make it the main one</small>
                </button>
              )}
            </span>
          ))}
      </Fact>
      <Fact name="Styling">{listed(framework?.styling)}</Fact>
      <Fact name="Themes">
        {themes.length > 1 &&
          themes.map((theme) => (
            <span key={theme.id} class="at-init-theme">
              {theme.name ?? theme.id} {switchOf(theme) && <code class="at-hint">{switchOf(theme)}</code>}
            </span>
          ))}
      </Fact>
      <Fact name="Components">{spec.components?.library}</Fact>
      <Fact name="Icons">{spec.icons?.library}</Fact>
      <Fact name="Font weights">{listed(spec.typography.weights)}</Fact>
      <Fact name="Breakpoints">
        {listed(Object.entries(spec.breakpoints ?? {}).map(([name, at]) => (name === at ? at : `${name} ${at}`)))}
      </Fact>
    </dl>
  );
}
