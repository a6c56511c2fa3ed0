import { useEffect, useState, type ComponentType } from 'react';
import { flushSync } from 'react-dom';

/** A component whose code loads when it is first drawn. Unlike React.lazy, it is not held back by Suspense's 300 ms throttle. */
export function lazily<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: { Component: ComponentType<Props> } | null = null;
  return function Lazily(props) {
    const [found, setFound] = useState(loaded);
    useEffect(() => {
      // At once, or a box could take keys before it listens to the store, and lose them.
      if (!found) void load().then((Component) => flushSync(() => setFound((loaded = { Component }))));
    }, [found]);
    return found && <found.Component {...props} />;
  };
}
