import { createContext, use, type ButtonHTMLAttributes } from 'react';
import { isArmed, useArmed } from '../arming';

type Props = Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'onClick'> & { agentId: string; onPress(): void };

/** Names the place that buttons stand in, if that can move. A card's move says nothing of the pane's buttons. */
export const Place = createContext('');

/** A button that acts on an agent. It takes neither the second click of a double click, nor one just after it changed. */
export function DecideButton({ agentId, onPress, ...rest }: Props) {
  const place = use(Place);
  const armed = [useArmed(agentId), useArmed(place)].every(Boolean);
  return (
    <button
      {...rest}
      aria-disabled={!armed || undefined}
      onClick={({ detail }) => detail <= 1 && isArmed(agentId) && isArmed(place) && onPress()}
    />
  );
}
