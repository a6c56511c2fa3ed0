import type { Point } from '../../shared/diff/views';
import { spelledOut } from './line-text';

export function PointText({ point: { text, undermines, kind } }: { point: Point }) {
  return (
    <span className={undermines || kind === 'secret' ? 'bad' : 'warning'}>
      <span aria-hidden>{undermines || kind === 'secret' ? '▲' : '●'}</span> {spelledOut(text)}
      {undermines && ' A passing check may not mean much.'}
    </span>
  );
}
