/** The sound of an agent that has finished its turn. */
import { useSignalEffect } from '@preact/signals';
import { useRef } from 'preact/hooks';
import { useView } from '../common/context';
import type { Chosen } from '../state/preferences';

export type Sound = Chosen['terminalCompletionSound'];

/** Each note is a pitch in hertz, and its start and length in seconds. */
export const SOUNDS: Record<Sound, { label: string; wave: OscillatorType; notes: [number, number, number][] }> = {
  'soft-chime': {
    label: 'Soft chime',
    wave: 'sine',
    notes: [
      [659, 0, 0.35],
      [988, 0.12, 0.5],
    ],
  },
  'retro-beep': { label: 'Retro beep', wave: 'square', notes: [[740, 0, 0.15]] },
  'double-beep': {
    label: 'Double beep',
    wave: 'triangle',
    notes: [
      [880, 0, 0.1],
      [880, 0.16, 0.1],
    ],
  },
  bell: {
    label: 'Bell',
    wave: 'sine',
    notes: [
      [1047, 0, 1.1],
      [2637, 0, 0.4],
    ],
  },
  pop: { label: 'Pop', wave: 'sine', notes: [[392, 0, 0.08]] },
  silent: { label: 'Silent', wave: 'sine', notes: [] },
};

export function play(sound: Sound): void {
  const { wave, notes } = SOUNDS[sound];
  // Until the page has been used, a browser would hold the sound back and play it at the wrong time.
  if (notes.length === 0 || navigator.userActivation?.hasBeenActive === false) return;
  const audio = new AudioContext();
  let sounding = notes.length;
  for (const [frequency, start, length] of notes) {
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const volume = new GainNode(audio);
    const at = audio.currentTime + start;
    volume.gain.setValueAtTime(0.08, at).exponentialRampToValueAtTime(0.001, at + length);
    tone.connect(volume).connect(audio.destination);
    tone.onended = () => --sounding || void audio.close();
    tone.start(at);
    tone.stop(at + length);
  }
}

/** The terminal that you are typing in makes none. */
export function useCompletionSound(): void {
  const { preferences, terminals } = useView().workspace;
  const working = useRef(new Set<string>());
  useSignalEffect(() => {
    const all = terminals.all.value ?? [];
    const inUse = terminals.screens
      .peek()
      .find(({ element }) => document.hasFocus() && element.matches(':focus-within'));
    const idle = all.filter((one) => one.agentRuntimeState === 'idle' && one.terminalId !== inUse?.terminalId);
    if (idle.some(({ terminalId }) => working.current.has(terminalId)))
      play(preferences.now.peek().terminalCompletionSound);
    working.current = new Set(all.filter((one) => one.agentRuntimeState === 'processing').map((one) => one.terminalId));
  });
}
