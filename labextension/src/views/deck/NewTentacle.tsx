import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, Dialog, Failure, Form, TextArea } from '../common/controls';
import { useAction, useDraft } from '../common/hooks';
import { ColorChoice, COLORS } from './parts';

interface Props {
  /** How many there are, so that each starts with another colour. */
  count: number;
  onMade: (id: string) => void;
  onClose: () => void;
}

export function NewTentacle({ count, onMade, onClose }: Props) {
  const { client } = useView();
  const action = useAction();
  const [name, setName] = useDraft('deck:name');
  const [description, setDescription] = useDraft('deck:description');
  const colors = Object.values(COLORS);
  const [color, setColor] = useState(colors[count % colors.length] ?? COLORS.Gold);
  const first = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => first.current?.focus(), []);
  const create = (): void =>
    action.run(async () => {
      const { tentacleId } = await client.call('deck.create', { name, description, color });
      setName(undefined);
      setDescription(undefined);
      onMade(tentacleId);
      onClose();
    });
  return (
    <Dialog title="New tentacle" onClose={onClose}>
      <Form class="at-stack at-deck-form" label="New tentacle" onSubmit={create}>
        <label class="at-field">
          <span>Name</span>
          <input
            ref={first}
            class="at-input"
            required
            placeholder="checkout"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <label class="at-field">
          <span>What it covers</span>
          <TextArea
            label="What it covers"
            placeholder="The cart, payment and receipts"
            value={description}
            onChange={setDescription}
          />
        </label>
        <ColorChoice value={color} onChange={setColor} />
        <Failure error={action.error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" submit busy={action.busy}>
            Create
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
