import { useEffect, useRef, useState, type ReactNode } from 'react';

interface Props {
  /** In pixels, until it has been drawn. */
  estimate: number;
  /** Draws it wherever it is, as for the cursor. */
  keep?: boolean;
  children(): ReactNode;
}

/** Draws its content only near the visible part of its list. The browser's scroll anchoring takes up a wrong estimate. */
export function Near({ estimate, keep = false, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  const [measured, setMeasured] = useState<{ estimate: number; height: number } | null>(null);
  const isDrawn = near || keep;
  useEffect(() => {
    if (!box.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting = false, boundingClientRect } = entries.at(-1) ?? {};
        setNear(isIntersecting);
        if (boundingClientRect?.height) setMeasured({ estimate, height: boundingClientRect.height });
      },
      { root: box.current.closest('[data-scrolls]'), rootMargin: '500px' },
    );
    observer.observe(box.current);
    return () => observer.disconnect();
  }, [estimate]);
  const height = measured?.estimate === estimate ? measured.height : estimate;
  return (
    <div ref={box} className={isDrawn ? undefined : 'undrawn'} style={isDrawn ? undefined : { height }}>
      {isDrawn && children()}
    </div>
  );
}
