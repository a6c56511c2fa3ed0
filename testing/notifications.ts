/** Returns a function that lists the desktop notifications sent since, as "title | body". */
export function watchNotifications(desktop) {
  let log = '';
  desktop.run('dunstctl', 'close-all');
  desktop.start('dbus-monitor', "type='method_call',member='Notify'").stdout.on('data', (chunk) => (log += chunk));
  return () =>
    log
      .split('member=Notify')
      .slice(1)
      .map((call) =>
        [...call.matchAll(/string "(.*)"/g)]
          .slice(2, 4)
          .map(([, text]) => text)
          .join(' | '),
      );
}
