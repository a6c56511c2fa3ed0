import type { Point } from '../../shared/diff/views';
import { spelledOut } from './line-text';

export const isGrave = ({ undermines, kind }: Point): boolean => undermines || kind === 'secret';

export function PointText({ point }: { point: Point }) {
  return (
    <span className={isGrave(point) ? 'bad' : 'warning'}>
      <span aria-hidden>{isGrave(point) ? '▲' : '●'}</span> {spelledOut(point.text)}
      {point.undermines && ' A passing check may not mean much.'}
    </span>
  );
}
