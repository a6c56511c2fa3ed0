import type { KeyboardEvent } from 'react';
import type { Card, PaneContent } from '../../shared/card';
import { codeOf, hasFailure } from '../agents/evidence-marks';

export type Tab = 'Summary' | 'Code' | 'Checks' | 'Files' | 'Changes' | 'Research' | 'Activity' | 'Rules' | 'Earlier';

/** What matters most: a failed check, then code, then the output. */
export function firstTab({ gate, canReopen }: Card, { work }: PaneContent): Tab {
  if (!gate) return canReopen && 'output' in work ? 'Summary' : 'Activity';
  if (hasFailure(gate)) return 'Checks';
  if (gate.code === 'reading' || codeOf(gate)) return 'Code';
  return gate.checks.some(({ state }) => state !== 'passed') ? 'Checks' : 'Summary';
}

export function TabList({ tabs, tab, onChoose }: { tabs: Tab[]; tab: Tab; onChoose(tab: Tab): void }) {
  function onKeyDown({ key, currentTarget }: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = currentTarget.children[(tabs.indexOf(tab) + step + tabs.length) % tabs.length] as HTMLElement;
    next.focus();
    next.click();
  }
  return (
    <div className="tabs" role="tablist" aria-label="Content" onKeyDown={onKeyDown}>
      {tabs.map((name) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === tab}
          tabIndex={name === tab ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
