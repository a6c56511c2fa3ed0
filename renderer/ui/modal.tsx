import { useId, useLayoutEffect, useRef, type FormEvent, type KeyboardEvent, type ReactNode } from 'react';

interface Props {
  title: string;
  children: ReactNode;
  onClose(): void;
  submit?: string;
  onSubmit?(): void;
  cancel?: string;
  disabled?: boolean;
  error?: string | null;
  wide?: boolean;
}

/** Props that keep a dialog open, and in front, for as long as it is drawn. */
export function useModal(onClose: () => void) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return { ref, onCancel: (event: FormEvent) => (event.preventDefault(), onClose()) };
}

/** Cancel comes before the main button, so that a stray Enter in a plain confirmation cancels. */
export function Modal({ title, children, onClose, submit, onSubmit, cancel = 'Cancel', disabled, error, wide }: Props) {
  const modal = useModal(onClose);
  const titleId = useId();
  const send = (event: FormEvent | KeyboardEvent): void => {
    event.preventDefault();
    if (!disabled) onSubmit?.();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // The window's shortcuts must not see this key once the dialog has closed.
    event.stopPropagation();
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat) send(event);
  };
  return (
    <dialog {...modal} className={wide ? 'roomy' : undefined} aria-labelledby={titleId} onKeyDown={onKeyDown}>
      <form onSubmit={send}>
        <h2 id={titleId}>{title}</h2>
        {children}
        {error && (
          <p className="bad lines" role="alert">
            {error}
          </p>
        )}
        <div className="buttons end">
          <button type="button" onClick={onClose}>
            {cancel}
          </button>
          {submit && (
            <button className="primary" disabled={disabled}>
              {submit}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}
