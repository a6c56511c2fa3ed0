// The MCP server that a driven program starts. It only passes bytes to and from the driver, which has the tools.
import net from 'node:net';

const driver = net.connect(process.argv[2] ?? '');
process.stdin.pipe(driver).pipe(process.stdout);
driver.once('close', () => process.exit());
