import { contrast } from '../../bridge/colors';

interface Props {
  text: string;
  background: string;
  /** What the tooltip calls the two. */
  names?: [string, string];
}

const GRADES = [
  { from: 7, label: 'AAA', tone: 'success', meaning: 'Enough for any text' },
  { from: 4.5, label: 'AA', tone: 'success', meaning: 'Enough for any text' },
  { from: 3, label: 'Large', tone: 'attention', meaning: 'Enough only for large text and icons' },
  { from: 0, label: 'Low', tone: 'danger', meaning: 'Too low for text' },
];

/** A badge with WCAG's ratio. It is cut, not rounded, so that 4.49 never reads as a pass. */
export function Contrast({ text, background, names = [text, background] }: Props) {
  const ratio = contrast(text, background);
  const grade = ratio && GRADES.find(({ from }) => ratio >= from);
  if (!grade) return null;
  const shown = (Math.floor(ratio * 10 + 1e-6) / 10).toFixed(1);
  return (
    <span
      class="at-badge at-contrast"
      data-tone={grade.tone}
      title={`${names.join(' on ')} has a contrast of ${shown}:1. ${grade.meaning}.`}
    >
      {shown} {grade.label}
    </span>
  );
}
