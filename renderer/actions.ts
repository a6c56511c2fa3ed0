// What buttons and keys do. Each takes the card as it was drawn, so a click reaches the gate that was on screen.
import { isWorking, needsYou } from '../shared/attention';
import type { Answer, Card, GateRef } from '../shared/card';
import type { Request } from '../shared/ipc';
import type { Verb } from '../shared/ipc-names';
import { messageOf, plural } from '../shared/text';
import { groupOf } from './agents/rows';
import { call, type Arguments } from './bridge';
import { withComments } from './review/comments';
import { get, noteKey, set, setDraft } from './store';

export const toast = (text: string, failed = false): void => set({ toast: { text, failed } });

/** An earlier refusal is out of date once something that the operator did after it has worked. */
async function clearingRefusal<T>(work: Promise<T>): Promise<T> {
  const earlier = get().toast;
  const result = await work;
  if (earlier?.failed && get().toast === earlier) set({ toast: null });
  return result;
}

/** Calls a verb and shows its refusal, or the sentence that it answers with. Resolves to whether it worked. */
export async function act<V extends Verb>(verb: V, ...request: Arguments<V>): Promise<boolean> {
  try {
    const reply: unknown = await clearingRefusal(call(verb, ...request));
    if (typeof reply === 'string') toast(reply);
    return true;
  } catch (error) {
    toast(messageOf(error), true);
    return false;
  }
}

export const refOf = ({ id, gate }: Card): GateRef => ({ agentId: id, gateId: gate?.id ?? '', hash: gate?.hash ?? '' });

/** The box is emptied only once its text has gone, and only if nothing was typed meanwhile. */
async function withNote({ id }: Card, send: (note: string) => Promise<unknown>): Promise<void> {
  const note = get().drafts[noteKey(id)] ?? '';
  await send(note);
  if (note && get().drafts[noteKey(id)] === note) setDraft(noteKey(id), '');
}

const orToast = (sending: Promise<void>): void =>
  void clearingRefusal(sending).catch((error: unknown) => toast(messageOf(error), true));

export const answer = (card: Card, choice: Answer): void =>
  orToast(
    withNote(card, async (typed) => {
      const { note, onSent } = withComments(card.id, typed);
      await call('answer', { ...refOf(card), answer: choice, note });
      onSent(choice !== 'send-back' && choice !== 'redo');
    }),
  );

type RequestAnswer = Pick<Request<'answerRequest'>, 'allow' | 'choices' | 'grant'>;

/** A note that stands in as an answer is not sent a second time. */
export const sendAnswer = (card: Card, requestId: string, given: RequestAnswer): Promise<void> =>
  withNote(card, (note) =>
    call('answerRequest', {
      agentId: card.id,
      requestId,
      ...given,
      note: given.choices?.includes(note.trim()) ? '' : note,
    }),
  );

export const answerRequest = (card: Card, requestId: string, given: RequestAnswer): void =>
  orToast(sendAnswer(card, requestId, given));

/** An agent that has put a question or a plan reads nothing else until that is answered, so the text is its answer. */
export function sendMessage(card: Card): Promise<void> {
  const open = card.requests.find(({ asks, answerable }) => answerable && asks !== 'permission');
  const text = get().drafts[noteKey(card.id)]?.trim();
  if (!open || !text) return withNote(card, (note) => call('sendMessage', { agentId: card.id, text: note }));
  return sendAnswer(card, open.id, open.asks === 'plan' ? { allow: false } : { allow: true, choices: [text] });
}

/** Opens the agent in the pane, ready for typing. */
export function reply({ id }: Card): void {
  set({ view: 'agents', selectedId: id, paneOnly: true });
  focusWhenDrawn('#note');
}

/** The code has keys of its own, so there the focus goes into it. */
export function focusPane(): void {
  set({ view: 'agents', paneOnly: true });
  focusWhenDrawn('#output:not(.Code), #output .diff-files, #output:has(.code-review > .nothing)');
}

export function focusSearch(): void {
  set({ paneOnly: false, wide: false });
  focusWhenDrawn('#search');
}

/** It may be drawn only once React has caught up, or once its code has loaded. */
function focusWhenDrawn(selector: string, framesLeft = 60): void {
  queueMicrotask(() => {
    const element = document.querySelector<HTMLElement>(selector);
    if (element?.checkVisibility()) element.focus();
    else if (framesLeft) requestAnimationFrame(() => focusWhenDrawn(selector, framesLeft - 1));
  });
}

/** Runs `spend` once it is settled who pays, asking the operator the first time that both could. */
export async function oncePayerIsKnown(spend: () => void, lookAgain = true): Promise<void> {
  if (lookAgain || !get().app?.payer) await act('refreshPayer');
  if (get().app?.payer?.kind === 'ask') set({ dialog: { kind: 'payer', onChosen: spend } });
  else spend();
}

export function ask(card: Card, kind: 'review' | 'research', text = '', file: string | null = null): void {
  void oncePayerIsKnown(() => void act('ask', { ...refOf(card), kind, ask: text, file }), false);
}

export const openAsk = (card: Card, job: 'review' | 'research'): void => set({ dialog: { kind: 'ask', job, card } });

export const confirm = (title: string, text: string, label: string, onConfirm: () => void): void =>
  set({ dialog: { kind: 'confirm', title, text, label, onConfirm } });

export function stop(card: Card): void {
  confirm(
    `Stop ${card.id}?`,
    'Its tool calls are denied from now on. Continue sets it going again.',
    'Stop agent',
    () =>
      card.gate && !card.gate.sent
        ? answer(card, 'stop')
        : orToast(withNote(card, (note) => call('stop', { agentId: card.id, note }))),
  );
}

/** Null if there is nothing to lose. */
export function dismissWarning(card: Card): string | null {
  if (card.gate && card.connected) return 'It is at a gate. With its card gone, it is told to stop.';
  if (card.gate) return 'It is at a gate. With its card gone, it gets no decision.';
  const mayBeWorking = card.connected && (needsYou(card) || isWorking(card));
  return mayBeWorking ? 'It has not finished. With its card gone its run ends, and its next step is refused.' : null;
}

export function dismiss(card: Card): void {
  const send = (): void => void act('dismiss', { agentId: card.id, gateId: card.gate?.id ?? null });
  const warning = dismissWarning(card);
  if (warning) confirm(`Dismiss ${card.id}?`, warning, 'Remove card', send);
  else send();
}

export function resend(card: Card): void {
  const text =
    'Check its terminal first. If it did get the first one and is at work, a second could open its next gate.';
  confirm(`Send it to ${card.id} again?`, text, 'Send again', () => void act('resend', refOf(card)));
}

export const continueAgent = (agentId: string): void =>
  void oncePayerIsKnown(() => set({ dialog: { kind: 'continue', agentId } }));

export function clearDone(): void {
  const done = [...get().cards.values()].filter((card) => groupOf(card) === 'done' && card.canDismiss);
  if (!done.length) return toast('No agent has finished.');
  async function clear(): Promise<void> {
    // One that has been reopened meanwhile stays.
    const isDone = (id: string): boolean => [get().cards.get(id)].some((card) => card && groupOf(card) === 'done');
    for (const { id } of done) if (isDone(id) && !(await act('dismiss', { agentId: id, gateId: null }))) break;
    set(({ cleared }) => ({ cleared: cleared + 1 }));
  }
  const text = 'Their cards go. Outputs and history stay, and approved code can still be merged under Missions.';
  confirm(`Clear ${plural(done.length, 'finished agent')}?`, text, 'Clear', () => void clear());
}
