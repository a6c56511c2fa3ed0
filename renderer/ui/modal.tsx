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

/** Cancel comes before the main button, so that a stray Enter in a plain confirmation cancels. */
export function Modal({ title, children, onClose, submit, onSubmit, cancel = 'Cancel', disabled, error, wide }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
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
    <dialog
      ref={ref}
      className={wide ? 'roomy' : undefined}
      aria-labelledby={titleId}
      onCancel={(event) => (event.preventDefault(), onClose())}
      onKeyDown={onKeyDown}
    >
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
